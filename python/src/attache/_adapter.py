"""What the adapters for pydantic-ai and LangChain share."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ._blocking import User
from ._client import AsyncUser
from ._errors import AttacheError
from ._notes import only_notes
from ._runtime import T, Work, finish
from ._wire import ExpandOptions, Expansion, Format, Model, Native, Ref

# What a stored history keeps as a read's result. Each request gets the real result in its place.
READ_RESULT = "Attaché gives the model this read's result with each request. It is not stored here."
PREFIX_KEY = "attache_prefix_hash"
# Ollama's default context size. Ollama silently drops whatever does not fit.
_OLLAMA_CONTEXT = 4096


class AdapterOptions(ExpandOptions, total=False):
    owner_of: Callable[[str], str | None]
    on_expand: Callable[[Expansion], None]
    inline_files: bool


@dataclass(frozen=True)
class ReadTool:
    description: str
    parameters: dict[str, Any]
    instructions: str


class Adapter:
    def __init__(self, user: User | AsyncUser, conversation: str, options: AdapterOptions) -> None:
        self._blocks = isinstance(user, User)
        self._user = user._user if isinstance(user, User) else user
        self._conversation = conversation
        self._owner_of = options.pop("owner_of", None)
        self._on_expand = options.pop("on_expand", None)
        self.inline_files = options.pop("inline_files", True)
        self.reads = options.pop("read_tool", True)
        self._options: ExpandOptions = options

    def run(self, work: Work[T]) -> T:
        if not self._blocks:
            work.close()
            raise TypeError("A blocking call needs a user of Attache, not of AsyncAttache.")
        return finish(work)

    async def arun(self, work: Work[T]) -> T:
        return await (asyncio.to_thread(finish, work) if self._blocks else work)

    async def read_tool(self, model: str) -> ReadTool | None:
        if not self.reads:
            return None
        try:
            described: Model = await self._user.model(model, vision=self._options.get("vision", False))
        except AttacheError as error:
            if error.may_pass and self._options.get("on_outage") == "notes":
                return None
            raise
        tool = described["read_tool"]
        tool = tool.get("function") or tool.get("toolSpec") or tool.get("functionDeclarations", [tool])[0]
        schema = tool.get("parameters") or tool.get("parametersJsonSchema") or tool.get("input_schema")
        return ReadTool(tool["description"], schema or tool["inputSchema"]["json"], described["instructions"])

    async def expand(self, refs: list[Ref], model: str, format: Format, rest_tokens: int) -> Expansion:
        if not refs:
            return only_notes(format, [])
        for ref in refs:
            named = "read" not in ref and "file" not in ref
            if self._owner_of and named and (owner := self._owner_of(ref["id"])):
                ref["owner"] = owner
        # Not every framework can send citations, and without them Converse reads only a PDF's text.
        options: ExpandOptions = {"citations": False, "format": format, **self._options}
        options["read_tool"] = self.reads
        if model.startswith("ollama/"):
            options["limits"] = {"context_tokens": _OLLAMA_CONTEXT, **options.get("limits", {})}
        options["rest_tokens"] = options.get("rest_tokens", 0) + rest_tokens
        expansion = await self._user.expand(refs, model=model, conversation=self._conversation, **options)
        if self._on_expand:
            self._on_expand(expansion)
        return expansion


def format_of(model: object, formats: dict[str, Format]) -> Format:
    """Matches class names, so that no provider's package need be installed."""
    known = (formats[kind.__name__] for kind in type(model).__mro__ if kind.__name__ in formats)
    # Any framework can carry this format, since it has no media in tool results.
    return next(known, "openai-chat")


def insert_parts(message: Native) -> list[Native]:
    parts = message.get("parts", message.get("content"))
    return [{"type": "text", "text": parts}] if isinstance(parts, str) else list(parts)


def is_reply(message: Native) -> bool:
    return message["role"] in ("assistant", "model")
