"""Attachments for a pydantic-ai agent."""

import copy
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, Self, Unpack

from pydantic_ai import FunctionToolset, RunContext, Tool
from pydantic_ai.capabilities import AbstractCapability
from pydantic_ai.messages import (
    BinaryContent,
    DocumentUrl,
    FileUrl,
    ModelMessage,
    ModelRequest,
    ModelResponse,
    TextPart,
    ThinkingPart,
    ToolCallPart,
    ToolReturnPart,
    UserPromptPart,
)
from pydantic_ai.models import ModelRequestContext
from pydantic_ai.models.wrapper import WrapperModel

from ._adapter import PREFIX_KEY, READ_RESULT, Adapter, AdapterOptions, format_of, insert_parts, is_reply
from ._blocking import User
from ._client import AsyncUser
from ._content import content_of
from ._turns import Dealer, hash_before, read_ref, tokens_of
from ._wire import READ_TOOL_NAME, REF_PREFIX, Expansion, Format, Native, Ref

__all__ = ["Attachments", "attachment"]

_FORMATS: dict[str, Format] = {
    "AnthropicModel": "anthropic",
    "BedrockConverseModel": "bedrock-converse",
    "GoogleModel": "gemini",
    "OpenAIResponsesModel": "openai-responses",
}
# The providers that the service knows by another name.
_HOSTS = {"google": "gemini", "google-gla": "gemini", "google-cloud": "vertex", "google-vertex": "vertex"}


def attachment(ref: str) -> DocumentUrl:
    """Stands for a file of any kind, in a prompt or in what a tool returns."""
    return DocumentUrl(REF_PREFIX + ref.removeprefix(REF_PREFIX), media_type="application/octet-stream")


class Attachments(AbstractCapability[Any]):
    """Expands a history's attachments for each request, and gives the model the read tool.

    Unlike ProcessHistory, which replaces the stored history, this changes only
    the request, so the history keeps references.
    """

    def __init__(
        self,
        user: User | AsyncUser,
        conversation: str,
        *,
        model: str | None = None,
        **options: Unpack[AdapterOptions],
    ) -> None:
        """`model` is host/model. By default it is derived from the agent's model."""
        super().__init__()
        self._adapter = Adapter(user, conversation, options)
        self._model = model
        self._prefix_hash = ""

    async def for_run(self, ctx: RunContext[Any]) -> Self:
        return copy.copy(self)  # runs may overlap, and each has a prefix of its own

    def get_instructions(self) -> Any:
        async def instructions(ctx: RunContext[Any]) -> str | None:
            tool = await self._adapter.arun(self._adapter.read_tool(self._name_of(ctx.model)))
            return tool.instructions if tool else None

        return instructions

    def get_toolset(self) -> Any:
        async def toolset(ctx: RunContext[Any]) -> FunctionToolset[Any] | None:
            tool = await self._adapter.arun(self._adapter.read_tool(self._name_of(ctx.model)))
            if not tool:
                return None
            # OpenAI allows no optional arguments in a strict tool.
            read = Tool.from_schema(_read, READ_TOOL_NAME, tool.description, tool.parameters, strict=False)
            return FunctionToolset([read])

        return toolset

    async def prepare_model_request(
        self, ctx: RunContext[Any], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        model, messages = request_context.model, request_context.messages
        while isinstance(model, WrapperModel):
            model = model.wrapped
        history = _History(messages, self._adapter.inline_files)
        tools = request_context.model_request_parameters.function_tools
        rest = history.tokens() + tokens_of(
            [[tool.description, tool.parameters_json_schema] for tool in tools]
        )
        work = self._adapter.expand(history.refs(), self._name_of(model), format_of(model, _FORMATS), rest)
        expansion = await self._adapter.arun(work)
        self._prefix_hash = hash_before(expansion, len(messages))
        request_context.messages = list(history.rewrite(expansion))
        if expansion.get("tool_choice"):
            settings = request_context.model_settings or {}
            request_context.model_settings = {**settings, "tool_choice": [READ_TOOL_NAME]}
        return request_context

    async def after_model_request(
        self, ctx: RunContext[Any], *, request_context: ModelRequestContext, response: ModelResponse
    ) -> ModelResponse:
        response.metadata = {**(response.metadata or {}), PREFIX_KEY: self._prefix_hash}
        return response

    def _name_of(self, model: Any) -> str:
        return self._model or f"{_HOSTS.get(model.system, model.system)}/{model.model_name}"


async def _read(**_: object) -> str:
    return READ_RESULT


class _History:
    def __init__(self, messages: Sequence[ModelMessage], inline_files: bool) -> None:
        self._messages = messages
        self._inline_files = inline_files

    def tokens(self) -> int:
        said = [getattr(p, "content", getattr(p, "args", None)) for m in self._messages for p in m.parts]
        return tokens_of([said, getattr(self._messages[-1], "instructions", None)])

    def refs(self) -> list[Ref]:
        """Lists the references in the order in which `rewrite` meets them."""
        refs: list[Ref] = []
        arguments: dict[str, object] = {}
        after_results = False
        for turn, message in enumerate(self._messages):
            after_results = after_results and isinstance(message, ModelRequest)
            for part in message.parts:
                if isinstance(part, ToolCallPart):
                    arguments[part.tool_call_id] = part.args
                after_results = after_results or isinstance(part, ToolReturnPart)
                if isinstance(part, ToolReturnPart) and part.tool_name == READ_TOOL_NAME:
                    refs.append(read_ref(arguments.get(part.tool_call_id), turn))
                    continue
                for ref in (ref for _, ref in self._items_of(part, turn) if ref):
                    if after_results:
                        ref["in"] = "tool_result" if isinstance(part, ToolReturnPart) else "after_tool_result"
                    refs.append(ref)
        return refs

    def rewrite(self, expansion: Expansion) -> Iterator[ModelMessage]:
        dealer = Dealer(expansion)
        for turn, message in enumerate(self._messages):
            written: ModelMessage
            if isinstance(message, ModelRequest):
                parts = (self._resolve(part, dealer) for part in message.parts)
                written = replace(message, parts=[part for part in parts if part is not None])
            else:
                written = _without_stale_thinking(message, hash_before(expansion, turn))
            if written.parts or not message.parts:
                yield written
            for insert in dealer.inserts_by(turn):
                content = _converted(insert_parts(insert))
                if is_reply(insert):
                    yield ModelResponse([TextPart(text) for text in content])
                else:
                    yield ModelRequest([UserPromptPart(content)])

    def _resolve(self, part: Any, dealer: Dealer) -> Any:
        if isinstance(part, ToolReturnPart) and part.tool_name == READ_TOOL_NAME:
            content = _converted(dealer.parts())
        elif any(ref for _, ref in self._items_of(part)):
            resolved = (_converted(dealer.parts()) if ref else [item] for item, ref in self._items_of(part))
            content = [item for items in resolved for item in items]
        else:
            return part
        # A list of texts would reach the model as its JSON.
        if isinstance(part, ToolReturnPart) and all(isinstance(item, str) for item in content):
            return replace(part, content="\n\n".join(content))
        return replace(part, content=content) if content else None

    def _items_of(self, part: object, turn: int = 0) -> Iterator[tuple[Any, Ref | None]]:
        """Each item of a part's content, with its reference if it is a file."""
        if not isinstance(part, UserPromptPart | ToolReturnPart):
            return
        for item in part.content if isinstance(part.content, list | tuple) else [part.content]:
            ref: Ref | None = None
            if isinstance(item, FileUrl) and item.url.startswith(REF_PREFIX):
                ref = {"id": item.url, "turn": turn}
            elif isinstance(item, BinaryContent) and self._inline_files and isinstance(part, UserPromptPart):
                ref = Ref(
                    id="", turn=turn, file={"data": item.data, "media_type": item.media_type, "name": None}
                )
            yield item, ref


def _converted(parts: list[Native]) -> list[Any]:
    items: list[Any] = []
    for content in map(content_of, parts):
        if isinstance(content, str):
            items.append(content)
        elif file := content.inline():
            metadata = {"detail": content.detail} if content.detail else None
            items.append(BinaryContent(file["data"], media_type=content.media_type, vendor_metadata=metadata))
        else:
            items.append(DocumentUrl(str(content.url), media_type=content.media_type))
    return items


def _without_stale_thinking(reply: ModelResponse, prefix_hash: str) -> ModelResponse:
    by_claude = reply.provider_name in ("anthropic", "bedrock") or "claude" in (reply.model_name or "")
    if not by_claude or (reply.metadata or {}).get(PREFIX_KEY, "") == prefix_hash:
        return reply
    return replace(reply, parts=[part for part in reply.parts if not isinstance(part, ThinkingPart)])
