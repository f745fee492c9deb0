"""Attachments for a LangChain agent."""

from collections.abc import Awaitable, Callable, Iterator, Sequence
from typing import Any, Unpack

from langchain.agents.middleware import AgentMiddleware, ModelRequest, ModelResponse
from langchain_core.messages import AIMessage, AnyMessage, HumanMessage, SystemMessage, ToolMessage
from langchain_core.tools import BaseTool, StructuredTool

from ._adapter import (
    PREFIX_KEY,
    READ_RESULT,
    Adapter,
    AdapterOptions,
    ReadTool,
    format_of,
    insert_parts,
    is_reply,
)
from ._blocking import User
from ._client import AsyncUser
from ._content import Media, content_of, inline_file_of, media_at
from ._dialects import join_texts
from ._turns import Dealer, hash_before, read_ref, tokens_of
from ._wire import READ_TOOL_NAME, REF_PREFIX, Expansion, Format, Native, Ref

__all__ = ["Attachments", "attachment"]

# ChatOpenAI takes parts of the chat format for both of OpenAI's APIs.
_FORMATS: dict[str, Format] = {
    "ChatAnthropic": "anthropic",
    "ChatBedrockConverse": "bedrock-converse",
    "ChatGoogleGenerativeAI": "gemini",
}
_THINKING = ("thinking", "redacted_thinking", "reasoning_content", "reasoning")


def attachment(ref: str) -> dict[str, Any]:
    """The content block that stands for a file of any kind, in a user's message or a tool's result."""
    return {"type": "file", "url": REF_PREFIX + ref.removeprefix(REF_PREFIX)}


class Attachments(AgentMiddleware[Any, Any, Any]):
    """Expands a history's attachments for each request, and gives the model the read tool.

    It changes only the request, so the agent's state keeps references.
    """

    def __init__(
        self, user: User | AsyncUser, conversation: str, *, model: str, **options: Unpack[AdapterOptions]
    ) -> None:
        """`model` is the agent's model as the service names it: host/model."""
        self._adapter = Adapter(user, conversation, options)
        self._model = model
        # The agent runs this stub tool, while the model is shown the service's definition.
        read = StructuredTool(name=READ_TOOL_NAME, args_schema={}, func=lambda **_: READ_RESULT)
        self.tools = [read] if self._adapter.reads else []

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse[Any]]
    ) -> ModelResponse[Any]:
        expanded, prefix_hash = self._adapter.run(self._expand(request))
        return _stamped(handler(expanded), prefix_hash)

    async def awrap_model_call(
        self,
        request: ModelRequest[Any],
        handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]],
    ) -> ModelResponse[Any]:
        expanded, prefix_hash = await self._adapter.arun(self._expand(request))
        return _stamped(await handler(expanded), prefix_hash)

    async def _expand(self, request: ModelRequest[Any]) -> tuple[ModelRequest[Any], str]:
        request = request.override(
            tools=[t for t in request.tools if getattr(t, "name", "") != READ_TOOL_NAME]
        )
        if tool := await self._adapter.read_tool(self._model):
            request = _with_read_tool(request, tool)
        history = _History(request.messages, self._adapter.inline_files)
        tools = [[t.description, t.args] if isinstance(t, BaseTool) else t for t in request.tools]
        rest = history.tokens() + tokens_of([request.system_prompt, tools])
        format = format_of(request.model, _FORMATS)
        expansion = await self._adapter.expand(history.refs(), self._model, format, rest)
        request = request.override(messages=list(history.rewrite(expansion)))
        if expansion.get("tool_choice"):
            request = request.override(tool_choice=READ_TOOL_NAME)
        return request, hash_before(expansion, len(history.messages))


def _with_read_tool(request: ModelRequest[Any], tool: ReadTool) -> ModelRequest[Any]:
    function = {"name": READ_TOOL_NAME, "description": tool.description, "parameters": tool.parameters}
    own = request.system_message.content if request.system_message else ""
    system = f"{own}\n\n{tool.instructions}".lstrip() if isinstance(own, str) else [*own, tool.instructions]
    tools = [*request.tools, {"type": "function", "function": function}]
    return request.override(tools=tools, system_message=SystemMessage(system))


def _stamped(response: ModelResponse[Any], prefix_hash: str) -> ModelResponse[Any]:
    for message in response.result:
        message.response_metadata[PREFIX_KEY] = prefix_hash
    return response


class _History:
    def __init__(self, messages: Sequence[AnyMessage], inline_files: bool) -> None:
        self.messages = messages
        self._reads: dict[int, object] = {}
        self._blocks: list[list[tuple[Any, Ref | None]]] = []
        calls: dict[str | None, Any] = {}
        for turn, message in enumerate(messages):
            if isinstance(message, AIMessage):
                calls = {call["id"]: call for call in message.tool_calls if call["name"] == READ_TOOL_NAME}
            elif isinstance(message, ToolMessage) and message.tool_call_id in calls:
                self._reads[turn] = calls[message.tool_call_id]["args"]
            takes_files = isinstance(message, HumanMessage | ToolMessage) and turn not in self._reads
            inline = inline_files and isinstance(message, HumanMessage)
            blocks = message.content if isinstance(message.content, list) else [message.content]
            self._blocks.append([(b, _ref_of(b, turn, inline) if takes_files else None) for b in blocks])

    def tokens(self) -> int:
        said = [block for blocks in self._blocks for block, ref in blocks if not ref]
        return tokens_of(
            [said, [message.tool_calls for message in self.messages if isinstance(message, AIMessage)]]
        )

    def refs(self) -> list[Ref]:
        refs = []
        after_results = False
        for turn, message in enumerate(self.messages):
            is_result = isinstance(message, ToolMessage)
            after_results = is_result or (after_results and isinstance(message, HumanMessage))
            if turn in self._reads:
                refs.append(read_ref(self._reads[turn], turn))
            for ref in (ref for _, ref in self._blocks[turn] if ref):
                if after_results:
                    ref["in"] = "tool_result" if is_result else "after_tool_result"
                refs.append(ref)
        return refs

    def rewrite(self, expansion: Expansion) -> Iterator[AnyMessage]:
        dealer, format = Dealer(expansion), expansion["format"]
        for turn, message in enumerate(self.messages):
            if isinstance(message, AIMessage):
                yield from _without_stale_thinking(message, hash_before(expansion, turn))
            elif turn in self._reads:
                yield from _with_content(message, _converted(dealer.parts(), format))
            elif any(ref for _, ref in self._blocks[turn]):
                lists = (_converted(dealer.parts(), format) if ref else [b] for b, ref in self._blocks[turn])
                yield from _with_content(message, [block for blocks in lists for block in blocks])
            else:
                yield message
            # Nothing may come between the results of parallel calls.
            if not any(
                isinstance(following, ToolMessage) for following in self.messages[turn + 1 : turn + 2]
            ):
                for insert in dealer.inserts_by(turn):
                    content = _converted(insert_parts(insert), format)
                    yield AIMessage(content) if is_reply(insert) else HumanMessage(content)


def _ref_of(block: Any, turn: int, inline_files: bool) -> Ref | None:
    media = None
    match block:
        case {"type": "file" | "image" | "audio" | "video", "url": str(url)}:
            if url.startswith(REF_PREFIX):
                return {"id": url, "turn": turn}
            media = media_at(url)
        case {"base64": str(data)} | {"source_type": "base64", "data": str(data)}:
            name = block.get("filename") or block.get("extras", {}).get("filename")
            media = Media(block.get("mime_type", ""), data, name=name)
    file = inline_files and (media.inline() if media else inline_file_of(block))
    return {"id": "", "turn": turn, "file": file} if file else None


def _with_content(message: AnyMessage, blocks: list[Any]) -> Iterator[AnyMessage]:
    only_text = all(isinstance(block, dict) and block.get("type") == "text" for block in blocks)
    if isinstance(message, ToolMessage) and only_text:
        yield message.model_copy(update={"content": join_texts(blocks)})
    elif blocks:
        yield message.model_copy(update={"content": blocks})


def _converted(parts: list[Native], format: Format) -> list[Any]:
    # LangChain passes these providers' own parts on as they are.
    if format in ("anthropic", "openai-chat"):
        return parts
    return [_standard_block(content_of(part)) for part in parts]


def _standard_block(content: str | Media) -> dict[str, Any]:
    if isinstance(content, str):
        return {"type": "text", "text": content}
    if content.url:
        return {"type": "media", "file_uri": content.url, "mime_type": content.media_type}
    kind = content.media_type.partition("/")[0]
    block = {"type": kind, "base64": content.data, "mime_type": content.media_type}
    return block if kind in ("image", "audio", "video") else {**block, "type": "file", "name": content.name}


def _without_stale_thinking(reply: AIMessage, prefix_hash: str) -> Iterator[AIMessage]:
    by_claude = reply.response_metadata.get("model_provider", "anthropic") in (
        "anthropic",
        "bedrock_converse",
    )
    if (
        not by_claude
        or isinstance(reply.content, str)
        or reply.response_metadata.get(PREFIX_KEY, "") == prefix_hash
    ):
        yield reply
        return
    content = [
        block for block in reply.content if isinstance(block, str) or block.get("type") not in _THINKING
    ]
    if content or reply.tool_calls:
        yield reply.model_copy(update={"content": content})
