// A model on loopback that records each request and answers as the test has planned.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { formatOf } from "./wire.js";

/** The prompt that the model gives a subagent. */
export const CHILD = "CHILD-TASK";

const strings = (value) => (typeof value === "string" ? [value] : Object.values(value ?? {}).flatMap(strings));

class Request {
  constructor(headers, body) {
    Object.assign(this, { headers, body });
    this.messages = body.messages ?? body.input ?? body.contents;
    /** All that the model reads, apart from the tools' schemas. */
    this.text = strings([body.system, body.instructions, body.systemInstruction, this.messages]).join("\n");
    this.systemMessages =
      this.messages.filter(({ role }) => ["system", "developer"].includes(role)).length + (body.system ? 1 : 0);
    const groups = [...(body.tools ?? []), ...this.messages.flatMap((message) => message.tools ?? [])];
    this.tools = groups.flatMap(
      (group) =>
        group.tools?.map((tool) => ({ ...tool, namespace: group.name })) ??
        group.functionDeclarations ??
        group.function ??
        group,
    );
    const answered = this.messages.findLastIndex(
      ({ role, type }) => ["assistant", "model"].includes(role) || type === "function_call",
    );
    /** What has been added since the model last spoke. */
    this.news = strings(this.messages.slice(answered + 1)).join("\n");
  }

  count = (text) => this.text.split(text).length - 1;
}

export class Model {
  requests = [];
  #plans = [];

  static async start(t) {
    const model = new Model();
    const server = createServer((request, response) =>
      model.#answer(request, response).catch(() => response.destroy()),
    );
    await once(server.listen(0, "127.0.0.1"), "listening");
    t.after(() => server.close().closeAllConnections());
    model.url = `http://127.0.0.1:${server.address().port}`;
    return model;
  }

  /**
   * Plans the reply to the next request with tools whose news includes `word`. A reply may have `call: [name, input]`,
   * `text`, `tokens` (the reported usage) or `error`, or be a function of the request that gives one.
   */
  on(word, reply) {
    this.#plans.push({ word, reply });
    return word;
  }

  /** The reply to requests that no plan covers. */
  otherwise = (_request) => ({});

  /** The requests that `work` causes. */
  async during(work) {
    const before = this.requests.length;
    await work();
    return this.requests.slice(before);
  }

  /** The last request with tools that `work` causes. Titles and summaries have none. */
  async turn(work) {
    const request = (await this.during(work)).findLast(({ tools }) => tools.length > 0);
    assert.ok(request, "the model got no request");
    return request;
  }

  async #answer(incoming, response) {
    const raw = Buffer.concat(await incoming.toArray());
    const { pathname } = new URL(incoming.url, this.url);
    const json = (status, body) =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
    if (/count_?tokens/i.test(pathname)) return json(200, { input_tokens: 10, totalTokens: 10 });
    const format = formatOf(pathname);
    if (!format || incoming.method !== "POST") return json(404, {});

    const request = new Request(incoming.headers, JSON.parse(raw));
    const id = this.requests.push(request);
    const at = this.#plans.findIndex(({ word }) => request.tools.length > 0 && request.news.includes(word));
    const plan = at < 0 ? this.otherwise : this.#plans.splice(at, 1)[0].reply;
    const {
      text = "Done.",
      tokens = 10,
      call: [name, input] = [],
      error,
    } = typeof plan === "function" ? await plan(request) : plan;
    if (error) return json(400, { error: { type: "invalid_request_error", message: error } });

    const namespace = request.tools.find((tool) => tool.name === name)?.namespace;
    const { whole, events } = format({ id, text, tokens, call: name && { name, namespace, input } });
    if (!request.body.stream && !pathname.includes("stream")) return json(200, whole);
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of events) {
      response.write(
        `${event.type ? `event: ${event.type}\n` : ""}data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`,
      );
    }
    response.end();
  }
}

/** Asserts that a request holds the rules once, and that the last level it is given is `level`. */
export function assertRules({ text }, level) {
  const copies = text.split("Work as a lazy senior engineer").length - 1;
  const rows = [...text.matchAll(/\| \*\*(lite|full|ultra)\*\* \|/g)].map((match) => match[1]);
  assert.deepEqual({ copies, level: rows.at(-1) ?? "off" }, { copies: level === "off" ? 0 : 1, level });
}
