"""How each provider's API writes messages."""

import base64
from collections.abc import Callable
from dataclasses import dataclass

from ._wire import Format, Native


@dataclass(frozen=True)
class Result:
    """One tool's result."""

    call_id: str | None
    name: str | None
    parts: list[Native]


def text_part(format: Format, text: str) -> Native:
    match format:
        case "anthropic" | "openai-chat":
            return {"type": "text", "text": text}
        case "openai-responses":
            return {"type": "input_text", "text": text}
        case "bedrock-converse" | "gemini":
            return {"text": text}
        case "ollama":
            return {"content": text}


def parts_of(format: Format, content: Native) -> list[Native]:
    """Providers refuse a blank text part, so a blank text gives none."""
    if isinstance(content, list):
        return content
    return [text_part(format, content)] if content and content.strip() else []


def with_files(format: Format, message: Native, files: list[Native]) -> Native:
    """Puts files before a message's content."""
    if format == "ollama":
        return {**message, **_flatten([*files, message])}
    if not files and format not in ("gemini", "bedrock-converse"):
        return message
    own = parts_of(format, message.get("parts", message.get("content")))
    # Providers want a message's tool results before anything else in it.
    at = max((n + 1 for n, part in enumerate(own) if _is_tool_result(part)), default=0)
    parts = [*own[:at], *files, *own[at:]]
    if format != "gemini":
        return {**message, "content": parts}
    role = message.get("role")
    return {**without(message, "content"), "role": "model" if role == "assistant" else role, "parts": parts}


def result_messages(format: Format, results: list[Result]) -> list[Native]:
    """The messages for one turn's tool results."""
    written = [_result(format, result) for result in results]
    if format in ("anthropic", "bedrock-converse", "gemini"):
        return [{"role": "user", "parts" if format == "gemini" else "content": written}]
    return written


def _result(format: Format, result: Result) -> Native:
    call, parts = result.call_id, result.parts
    match format:
        case "anthropic":
            return _given(type="tool_result", tool_use_id=call, content=parts)
        case "bedrock-converse":
            return {"toolResult": _given(toolUseId=call, content=parts)}
        case "openai-responses":
            return _given(type="function_call_output", call_id=call, output=parts or "")
        case "openai-chat":
            return _given(role="tool", tool_call_id=call, content=join_texts(parts))
        case "gemini":
            media = [part for part in parts if "text" not in part]
            response = {"output": join_texts(parts)}
            return {
                "functionResponse": _given(id=call, name=result.name, response=response, parts=media or None)
            }
        case "ollama":
            return _given(role="tool", tool_name=result.name, tool_call_id=call, **_flatten(parts))


def without_thinking(format: Format, reply: Native) -> Native | None:
    """Drops only Claude's thinking. Other models need their thinking back even if the files changed."""
    match format, reply:
        case "anthropic", {"content": list()}:
            return _dropping(reply, lambda part: part.get("type") in ("thinking", "redacted_thinking"))
        case "bedrock-converse", _:
            return _dropping(reply, lambda part: "reasoningContent" in part)
        # OpenRouter puts the thinking in a field beside the content.
        case "openai-chat", {"reasoning_details": [{"format": str(maker)}, *_]} if maker.startswith(
            "anthropic"
        ):
            return without(reply, "reasoning_details", "reasoning")
    return reply


def with_bytes(part: Native) -> Native:
    """boto3 and google-genai take media as bytes, and encode them themselves."""
    match part:
        case {"inlineData": {"data": str(data)} as blob}:
            return {**part, "inlineData": {**blob, "data": base64.b64decode(data)}}
    for kind, block in part.items():
        match block:
            case {"source": {"bytes": str(data)}}:
                return {**part, kind: {**block, "source": {"bytes": base64.b64decode(data)}}}
    return part


def has_results(message: Native) -> bool:
    """Whether a message carries tool results, in any provider's shape."""
    if message.get("role") == "tool" or message.get("type") == "function_call_output":
        return True
    parts = message.get("parts", message.get("content"))
    return isinstance(parts, list) and any(map(_is_tool_result, parts))


def join_texts(parts: list[Native], key: str = "text") -> str:
    return "\n\n".join(part[key] for part in parts if part.get(key))


def without(message: Native, *keys: str) -> Native:
    return {key: value for key, value in message.items() if key not in keys}


def _is_tool_result(part: Native) -> bool:
    keys = ("toolResult", "functionResponse", "function_response")
    return isinstance(part, dict) and (part.get("type") == "tool_result" or any(map(part.get, keys)))


def _flatten(parts: list[Native]) -> dict[str, Native]:
    """An Ollama message has one text and one list of images."""
    images = [image for part in parts for image in part.get("images") or []]
    return _given(content=join_texts(parts, "content"), images=images or None)


def _dropping(reply: Native, is_thinking: Callable[[Native], bool]) -> Native | None:
    content = [part for part in reply["content"] if not is_thinking(part)]
    return {**reply, "content": content} if content else None


def _given(**fields: Native) -> dict[str, Native]:
    return {name: value for name, value in fields.items() if value is not None}
