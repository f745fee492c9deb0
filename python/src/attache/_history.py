"""Turns a stored history into references, and their expansion into a provider's messages."""

import json
from collections.abc import Callable, Iterator, Mapping
from itertools import groupby
from typing import Any

from ._content import Media, inline_file_of
from ._dialects import (
    Result,
    has_results,
    parts_of,
    result_messages,
    with_bytes,
    with_files,
    without,
    without_thinking,
)
from ._turns import Dealer, hash_before, read_ref, tokens_of
from ._wire import Expansion, InlineFile, Native, Ref

Message = dict[str, Any]
OwnerOf = Callable[[str, Message], str | None]


class History:
    """A copy of a stored history: the caller may append to the original while a call is under way."""

    def __init__(self, messages: Native, inline_files: bool = True) -> None:
        self.messages: list[Message] = [_plain(message) for message in messages]
        if inline_files:
            self.messages = [_with_files_marked(message) for message in self.messages]

    def tokens(self) -> int:
        return tokens_of(self.messages)

    def refs(self, owner_of: OwnerOf | None = None) -> list[Ref]:
        """Text is never searched for references, so nothing that a user types can attach a file."""
        refs = []
        # Converse merges a user's messages into any tool results since the last reply.
        after_results = False
        for turn, group in self._turns():
            for message in group:
                after_results = has_results(message) or (after_results and message.get("role") == "user")
                for ref in _refs_of(message, turn):
                    if _is_result(message):
                        ref["in"] = "tool_result"
                    elif after_results:
                        ref["in"] = "after_tool_result"
                    # A read needs no owner, and its id came from the model, so it is not trusted.
                    named = "read" not in ref and "file" not in ref
                    if owner_of and named and (owner := owner_of(ref["id"], message)):
                        ref["owner"] = owner
                    refs.append(ref)
        return refs

    def assemble(self, expansion: Expansion) -> list[Native]:
        writer = _Writer(expansion)
        written: list[Native] = []
        for turn, group in self._turns():
            if _is_result(group[0]):
                written += result_messages(expansion["format"], [writer.result(m) for m in group])
            elif (message := writer.message(group[0], turn)) is not None:
                written.append(message)
            # The results of parallel calls may continue in the next message, in the provider's own shape.
            following = turn + len(group)
            if following == len(self.messages) or not has_results(self.messages[following]):
                written += writer.inserts_by(turn)
        return written

    def _turns(self) -> Iterator[tuple[int, list[Message]]]:
        """Consecutive tool results are one turn: nothing may come between them."""
        for are_results, run in groupby(enumerate(self.messages), lambda entry: _is_result(entry[1])):
            entries = list(run)
            if are_results:
                yield entries[0][0], [message for _, message in entries]
            else:
                yield from ((turn, [message]) for turn, message in entries)


class _Inline:
    """Stands in a message for a part that held a file."""

    def __init__(self, file: InlineFile, part: Native = None) -> None:
        self.file = file
        self.cache_control = part and part.get("cache_control")


class _Writer:
    def __init__(self, expansion: Expansion) -> None:
        self._expansion = expansion
        self._format = expansion["format"]
        self._dealer = Dealer(expansion)

    def result(self, message: Message) -> Result:
        content = message.get("content")
        text = content
        if not isinstance(content, str | None):
            text = json.dumps(content, ensure_ascii=False, separators=(",", ":"), default=str)
        parts = [*parts_of(self._format, text), *self._files_of(message)]
        return Result(message.get("call_id"), message.get("name"), parts)

    def message(self, message: Message, turn: int) -> Native | None:
        files = self._files_of(message)
        own = without(message, "attachments", "owner", "read", "prefix_hash")
        for key, parts in _part_lists(message):
            own[key] = [written for part in parts for written in self._resolve(part)]
            if key == "images":  # Ollama's parts are not entries of this list
                files += own.pop(key)
        written = with_files(self._format, own, files)
        if any(_refs_of(message, turn)) and not written.get("content", True) and not written.get("images"):
            return None  # its files have all moved to an insert
        stale = message.get("prefix_hash", "") != hash_before(self._expansion, turn)
        return (
            without_thinking(self._format, written) if stale and own.get("role") == "assistant" else written
        )

    def inserts_by(self, turn: int) -> list[Native]:
        return [
            {
                **message,
                **{key: [with_bytes(part) for part in parts] for key, parts in _content_lists(message)},
            }
            for message in self._dealer.inserts_by(turn)
        ]

    def _files_of(self, message: Message) -> list[Native]:
        references = len(message.get("attachments") or []) + _has_read(message)
        return [with_bytes(part) for part in self._dealer.parts(references)]

    def _resolve(self, part: Native) -> list[Native]:
        if not isinstance(part, _Inline):
            return [part]
        parts = [with_bytes(part) for part in self._dealer.parts()]
        if parts and part.cache_control:
            parts[-1] = {**parts[-1], "cache_control": part.cache_control}
        return parts


def _refs_of(message: Message, turn: int) -> Iterator[Ref]:
    ids = message.get("attachments") or []
    if not isinstance(ids, list | tuple) or not all(isinstance(file, str) for file in ids):
        raise TypeError(f"history[{turn}]: attachments must be a list of references.")
    if ids and message.get("role") != "user" and not _is_result(message):
        raise TypeError(f"history[{turn}]: files go on a user's message, or a tool's with call_id.")
    for file in ids:
        yield {"id": file, "turn": turn}
    if _has_read(message):
        read = read_ref(message["read"], turn)
        del read["in"]
        yield read
    for _, parts in _part_lists(message):
        yield from (Ref(id="", turn=turn, file=p.file) for p in parts if isinstance(p, _Inline))


def _has_read(message: Message) -> bool:
    return "read" in message and (message.get("role") == "user" or _is_result(message))


def _is_result(message: Message) -> bool:
    """Whether a message is a tool's result, and not already in OpenAI's or Ollama's shape."""
    return message.get("role") == "tool" and "tool_call_id" not in message and "tool_name" not in message


def _content_lists(message: Message) -> list[tuple[str, list[Native]]]:
    return [(key, message[key]) for key in ("content", "parts") if isinstance(message.get(key), list)]


def _part_lists(message: Message) -> list[tuple[str, list[Native]]]:
    """The lists of a user's message that may contain a file."""
    if message.get("role") != "user":
        return []
    images = message.get("images") or []
    marked = images and all(isinstance(image, _Inline) for image in images)
    return _content_lists(message) + ([("images", images)] if marked else [])


def _with_files_marked(message: Message) -> Message:
    if message.get("role") != "user":
        return message
    marked = {
        key: [_Inline(file, part) if (file := inline_file_of(part)) else part for part in parts]
        for key, parts in _content_lists(message)
    }
    # Ollama's SDK also takes the paths of images. This package reads no path, so it leaves those alone.
    images = [
        Media("", image).inline() if isinstance(image, bytes) or _is_base64(image) else None
        for image in message.get("images") or []
    ]
    if images and all(images):
        marked["images"] = [_Inline(image) for image in images if image]
    return message | marked


def _is_base64(image: object) -> bool:
    return isinstance(image, str) and "." not in image


def _plain(value: Any) -> Any:
    """Copies a message as dicts and lists, since a history may hold an SDK's own objects."""
    if hasattr(value, "model_dump"):
        unsent = getattr(value, "__api_exclude__", None)
        return value.model_dump(by_alias=True, exclude_none=True, exclude=unsent)
    if isinstance(value, Mapping):
        return {key: _plain(inner) for key, inner in value.items()}
    return [_plain(inner) for inner in value] if isinstance(value, list) else value
