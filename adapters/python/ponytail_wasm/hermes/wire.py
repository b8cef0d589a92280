"""Adds text to the system prompt of a request, which Hermes has already put in its provider's format."""

from typing import Any


def add_to_system(request: dict[str, Any], api_mode: str, text: str) -> None:
    """Nested values are replaced, never changed, as Hermes's history may share them."""
    if api_mode == "codex_responses":
        request["instructions"] = _joined(request.get("instructions"), text)
    elif api_mode == "anthropic_messages":
        request["system"] = _joined(request.get("system"), text)
    elif api_mode == "bedrock_converse":
        request["system"] = [*(request.get("system") or []), {"text": text}]
    else:
        messages = request["messages"]
        has_system = bool(messages) and messages[0].get("role") in ("system", "developer")
        head = messages[0] if has_system else {"role": "system"}
        request["messages"] = [{**head, "content": _joined(head.get("content"), text)}, *messages[has_system:]]


def _joined(content: Any, text: str) -> Any:
    if isinstance(content, list):
        return [*content, {"type": "text", "text": text}]
    return f"{content}\n\n{text}" if content else text
