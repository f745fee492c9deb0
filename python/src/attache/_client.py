"""The client for asyncio, which holds the logic of both clients."""

import hashlib
import json
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self, Unpack

from ._api import Api
from ._blobs import expand_whole, keys_of
from ._cache import Cache
from ._content import name_of
from ._errors import AttacheError
from ._history import History, OwnerOf
from ._notes import note, only_notes
from ._runtime import Asyncio, Runtime
from ._turns import hash_before
from ._upload import File, OnProgress, upload
from ._wire import (
    REF_PREFIX,
    Attachment,
    ExpandOptions,
    Expansion,
    Format,
    Model,
    Native,
    Page,
    Ref,
    Stored,
    Token,
    TokenOptions,
    UploadOptions,
)

CACHE_SIZE = 128_000_000
_UPLOADS_AT_ONCE = 3


@dataclass(frozen=True)
class Prompt:
    """A history, written for one model."""

    messages: list[Native]
    """What the provider's SDK calls `messages`, `input` or `contents`."""
    prefix_hash: str
    """Store it with the reply, so that its thinking is kept for as long as the model would accept it."""
    expansion: Expansion
    """What the model gets of each file, and why."""


class Service:
    """What all the users of one client share."""

    def __init__(self, runtime: type[Runtime], url: str | None, api_key: str | None, cache_size: int) -> None:
        self.url = url or os.environ.get("ATTACHE_URL", "")
        self.api_key = api_key or os.environ.get("ATTACHE_API_KEY", "")
        if not self.url.startswith(("http://", "https://")) or not self.api_key:
            raise ValueError("Attache needs an HTTP url and an api_key, or ATTACHE_URL and ATTACHE_API_KEY.")
        self.runtime = runtime()
        self.cache = Cache(cache_size)
        self.unfinished: dict[str, str] = {}


class AsyncUser:
    """Everything that a backend can do for one end user. A method that takes an id takes a reference too."""

    def __init__(self, service: Service, id: str) -> None:
        self._service = service
        self._api = Api(service.runtime, service.url, service.api_key, id)

    async def token(self, **options: Unpack[TokenOptions]) -> Token:
        """Mints a token that this user's browser may hold."""
        token: Token = await self._api.call("POST", "tokens", body=options)
        return token

    async def upload(
        self,
        file: File,
        name: str | None = None,
        *,
        on_progress: OnProgress | None = None,
        **options: Unpack[UploadOptions],
    ) -> Attachment:
        """Stores bytes, the file at a path, or all of a seekable file, and waits until it is ready.

        A file that is refused or cancelled is deleted. After any other failure, the same
        call resumes the upload. With a `request_id`, another process can resume it too.
        """
        return await upload(self._api, self._service.unfinished, file, name, on_progress, options)

    async def get(self, id: str, *, model: str | None = None, wait: int = 0) -> Attachment:
        """Gets a file's record, with fresh URLs. With `model`, the record has `delivery`."""
        query = {"model": model, "wait": wait}
        record: Attachment = await self._api.call("GET", "attachments", _bare(id), query=query)
        return record

    async def delete(self, id: str) -> None:
        """Deletes a file; one that is already gone is no error."""
        try:
            await self._api.call("DELETE", "attachments", _bare(id))
        except AttacheError as error:
            if error.code != "not_found":
                raise

    async def attach(
        self, conversation: str, ids: Iterable[str], *, message: str | None = None, owner: str | None = None
    ) -> list[Attachment]:
        """Attaches files to a conversation, and checks the limits on their number."""
        body = {"ids": [_bare(id) for id in ids], "message": message, "owner": owner}
        if not body["ids"]:
            return []
        page: Page = await self._api.call("POST", "conversations", conversation, "attachments", body=body)
        return page["attachments"]

    async def attachments(self, conversation: str) -> list[Attachment]:
        """Lists all the files of a conversation, with fresh URLs."""
        records: list[Attachment] = []
        query = {"next": None}
        while True:
            page = await self._api.call("GET", "conversations", conversation, "attachments", query=query)
            records += page["attachments"]
            if not page.get("next"):
                return records
            query = {"next": page["next"]}

    async def files(
        self, *, unsent: bool = False, library: bool = False, limit: int = 0, next: str | None = None
    ) -> Page:
        """Lists one page of the user's files, newest first. `next` comes from the previous page."""
        query = {"unsent": unsent, "library": library, "limit": limit, "next": next}
        page: Page = await self._api.call("GET", "attachments", query=query)
        return page

    async def usage(self) -> Stored:
        """Says how much the user has stored."""
        stored: Stored = await self._api.call("GET", "user")
        return stored

    async def model(
        self, name: str, *, fallbacks: Sequence[str] = (), format: Format | None = None, vision: bool = False
    ) -> Model:
        """Says what a model can be given. The answer is cached, so it outlasts an outage."""
        query = {"name": name, "fallbacks": ",".join(fallbacks), "format": format, "vision": vision}
        key = f"model {json.dumps(query)}"
        if (answer := self._service.cache.get(key)) is None:
            answer = json.dumps(await self._api.call("GET", "model", query=query))
            self._service.cache.put(key, answer)
        model: Model = json.loads(answer)
        return model

    async def expand(
        self, refs: Iterable[Ref], *, model: str, conversation: str, **options: Unpack[ExpandOptions]
    ) -> Expansion:
        """Turns references into parts for one model, downloading only what is new."""
        mentioned = list(refs)
        on_outage = options.pop("on_outage", "fail")
        request = {"model": model, "conversation": conversation, "delivery": "linked", **options}
        if on_outage == "fail":
            return await self._expand(mentioned, request)
        format = options.get("format") or (await self.model(model))["format"]
        try:
            return await self._expand(mentioned, request)
        except AttacheError as error:
            if not error.may_pass:
                raise
            return only_notes(format, mentioned)

    async def messages(
        self,
        history: Iterable[Any],
        *,
        model: str,
        conversation: str,
        owner_of: OwnerOf | None = None,
        inline_files: bool = True,
        **options: Unpack[ExpandOptions],
    ) -> Prompt:
        """Turns a stored history into the messages to send to one model, and leaves it as it is.

        The history's own size is added to `rest_tokens`.
        """
        stored = History(history, inline_files)
        if refs := stored.refs(owner_of):
            options["rest_tokens"] = options.get("rest_tokens", 0) + stored.tokens()
            expansion = await self.expand(refs, model=model, conversation=conversation, **options)
        else:
            # A chat without files should neither wait for the service nor fail with it.
            expansion = only_notes(options.get("format") or (await self.model(model))["format"], [])
        return Prompt(stored.assemble(expansion), hash_before(expansion, len(stored.messages)), expansion)

    async def delete_conversation(self, conversation: str) -> None:
        """Deletes a conversation's files, of every owner, except those in other chats or in a library."""
        await self._api.call("DELETE", "conversations", conversation)

    async def erase(self) -> None:
        """Erases all that this user has."""
        await self._api.call("DELETE", "user")
        self._service.cache.forget_all(keys_of(self._api.user))

    async def _expand(self, refs: list[Ref], request: dict[str, Any]) -> Expansion:
        sent = [ref.copy() for ref in refs]
        refusals: dict[int, str] = {}

        async def store(index: int) -> None:
            file = sent[index].pop("file")
            name, conversation = name_of(file), request["conversation"]
            # This id is the same in every process, so a file is uploaded only once for each chat.
            identity = f"{conversation}\n{name}\n{hashlib.sha256(file['data']).hexdigest()}"
            request_id = hashlib.sha256(identity.encode()).hexdigest()[:32]
            try:
                record = await self.upload(
                    file["data"], name, conversation=conversation, request_id=request_id
                )
                sent[index]["id"] = record["id"]
            except AttacheError as error:
                if not error.blames_file or request.get("strict"):
                    raise
                refusals[index] = error.message

        inline = [index for index, ref in enumerate(sent) if "file" in ref]
        await self._api.runtime.map(store, inline, _UPLOADS_AT_ONCE)
        expansion = await expand_whole(self._api, self._service.cache, {**request, "refs": sent})
        for index, reason in refusals.items():
            expansion["items"][index] = note(expansion["format"], "", reason)
        return expansion


class AsyncAttache:
    """A backend's client for asyncio. Create one and reuse it: it keeps connections and cached downloads.

    `url` and `api_key` default to ATTACHE_URL and ATTACHE_API_KEY. `cache_size` is in characters.
    """

    def __init__(
        self, url: str | None = None, api_key: str | None = None, *, cache_size: int = CACHE_SIZE
    ) -> None:
        self._service = Service(Asyncio, url, api_key, cache_size)

    def user(self, id: str) -> AsyncUser:
        """Acts for one end user, by your own id for them. This makes no call."""
        return AsyncUser(self._service, id)

    async def aclose(self) -> None:
        await self._service.runtime.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()


def _bare(id: str) -> str:
    return id.removeprefix(REF_PREFIX)
