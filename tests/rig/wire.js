// A model's reply, `{ id, text, call, tokens }`, in each provider's format: a whole body and a list of stream events.

function anthropic({ id, text, call, tokens }) {
  const usage = { input_tokens: tokens, output_tokens: 1 };
  const message = { id: `msg_${id}`, type: "message", role: "assistant", model: "mock", content: [], usage };
  const stop_reason = call ? "tool_use" : "end_turn";
  const block = call ? { type: "tool_use", id: `toolu_${id}`, name: call.name, input: {} } : { type: "text", text: "" };
  const delta = call
    ? { type: "input_json_delta", partial_json: JSON.stringify(call.input) }
    : { type: "text_delta", text };
  return {
    whole: { ...message, stop_reason, content: [{ type: "text", text }] },
    events: [
      { type: "message_start", message },
      { type: "content_block_start", index: 0, content_block: block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason }, usage },
      { type: "message_stop" },
    ],
  };
}

function responses({ id, text, call, tokens }) {
  const item = call
    ? {
        type: "function_call",
        call_id: `call_${id}`,
        name: call.name,
        namespace: call.namespace,
        arguments: JSON.stringify(call.input),
      }
    : { type: "message", id: `msg_${id}`, role: "assistant", content: [{ type: "output_text", text }] };
  const response = { id: `resp_${id}`, usage: { input_tokens: tokens, output_tokens: 1, total_tokens: tokens + 1 } };
  return {
    events: [
      { type: "response.created", response: { id: response.id } },
      { type: "response.output_item.done", item },
      { type: "response.completed", response },
    ],
  };
}

function chat({ id, text, call, tokens }) {
  const tool = call && {
    index: 0,
    id: `call_${id}`,
    type: "function",
    function: { name: call.name, arguments: JSON.stringify(call.input) },
  };
  const message = { role: "assistant", ...(tool ? { tool_calls: [tool] } : { content: text }) };
  const finish_reason = call ? "tool_calls" : "stop";
  const usage = { prompt_tokens: tokens, completion_tokens: 1, total_tokens: tokens + 1 };
  const chunk = { id: `chat_${id}`, created: 1, model: "mock", object: "chat.completion.chunk" };
  return {
    whole: { ...chunk, object: "chat.completion", choices: [{ index: 0, message, finish_reason }], usage },
    events: [
      { ...chunk, choices: [{ index: 0, delta: message, finish_reason: null }] },
      { ...chunk, choices: [{ index: 0, delta: {}, finish_reason }], usage },
      "[DONE]",
    ],
  };
}

function gemini({ text, call, tokens }) {
  const part = call ? { functionCall: { name: call.name, args: call.input } } : { text };
  const whole = {
    candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }],
    usageMetadata: { promptTokenCount: tokens, candidatesTokenCount: 1, totalTokenCount: tokens + 1 },
  };
  return { whole, events: [whole] };
}

export const formatOf = (path) =>
  [
    [/\/messages$/, anthropic],
    [/\/responses$/, responses],
    [/\/chat\/completions$/, chat],
    [/generateContent$/i, gemini],
  ].find(([pattern]) => pattern.test(path))?.[1];
