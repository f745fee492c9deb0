"""Creates a file's record, uploads its bytes, and waits until it is `ready`."""

import hashlib
import io
import json
import os
import random
import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, BinaryIO

from ._api import RETRIES, Api
from ._errors import AttacheError
from ._wire import Attachment, UploadOptions

File = bytes | str | os.PathLike[str] | BinaryIO
OnProgress = Callable[[int, int], None]

# A larger file goes in parts.
_LARGEST_PLAIN = 32_000_000
_PARTS_AT_ONCE = 3
_RETRIES_IN_PARTS = 15
# The timeout applies to each chunk, so a slow connection is not mistaken for a dead one.
_CHUNK = 256 * 1024
# Each wait is short, since it occupies a Lambda instance that processing may need.
_WAIT_SECONDS = 2
_PROCESSING_PATIENCE = 15 * 60
_ALREADY_STORED = 412


async def upload(
    api: Api,
    unfinished: dict[str, str],
    file: File,
    name: str | None,
    on_progress: OnProgress | None,
    options: UploadOptions,
) -> Attachment:
    """`unfinished` keeps the request id of each upload that a later call could resume."""
    with ExitStack() as opened:
        if isinstance(file, str | os.PathLike):
            file = opened.enter_context(Path(file).open("rb"))  # noqa: ASYNC230
        source = _Source(io.BytesIO(file) if isinstance(file, bytes) else file)
        name = name or source.name
        if not name:
            raise TypeError("This file has no name: pass one.")
        sha256 = await api.runtime.compute(source.sha256)
        identity = json.dumps([api.user, name, sha256, options], sort_keys=True)
        request_id = options.get("request_id") or unfinished.pop(identity, None) or secrets.token_hex(16)
        body = {**options, "name": name, "size": source.size, "sha256": sha256, "request_id": request_id}
        if source.size > _LARGEST_PLAIN:
            body["resumable"] = True
        transfer = _Transfer(api, source, body, on_progress)
        try:
            return await transfer.run()
        except BaseException as error:
            passing = isinstance(error, AttacheError) and not error.blames_file
            if isinstance(error, AttacheError) and (passing or "request_id" in options):
                error.id = transfer.id
            if "request_id" in options:
                raise  # the caller chose the id, and can resume or delete the upload
            if passing:
                unfinished[identity] = request_id
            else:
                # If this fails too, the service prunes the file as unsent.
                with suppress(AttacheError):
                    await transfer.discard()
            raise


class _Source:
    """A whole file, which several threads may read."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._lock = threading.Lock()
        self.size = file.seek(0, os.SEEK_END)
        path = getattr(file, "name", None)
        self.name = Path(path).name if isinstance(path, str) else None

    def read(self, offset: int, size: int) -> bytes:
        with self._lock:
            self._file.seek(offset)
            data = self._file.read(size)
        if len(data) < size:
            raise AttacheError("unreadable", "The file was changed while it was read.")
        return data

    def sha256(self) -> str:
        digest = hashlib.sha256()
        for offset in range(0, self.size, _CHUNK):
            digest.update(self.read(offset, min(_CHUNK, self.size - offset)))
        return digest.hexdigest()


class _Transfer:
    def __init__(
        self, api: Api, source: _Source, body: dict[str, Any], on_progress: OnProgress | None
    ) -> None:
        self.id = ""
        self._api = api
        self._source = source
        self._body = body
        self._on_progress = on_progress
        self._loaded = 0
        self._counting = threading.Lock()

    async def run(self) -> Attachment:
        created = await self._announce(RETRIES)
        if created.get("error", {}).get("code") == "upload_missing":
            await self.discard()  # an earlier try, which the service has given up
            created = await self._announce(RETRIES)
        if created.get("part_size"):
            await self._send_in_parts()
        elif created.get("upload"):
            await self._send_whole(created["upload"])
        self._count(self._source.size - self._loaded)
        if created["status"] == "ready" and "model" not in self._body:
            record: Attachment = created
            return record
        return await self._ready()

    async def discard(self) -> None:
        if self.id:
            await self._api.call("DELETE", "attachments", self.id)

    async def _announce(self, retries: int) -> Any:
        created = await self._api.call("POST", "attachments", body=self._body, retries=retries)
        self.id = created["id"]
        return created

    async def _send_whole(self, first: dict[str, Any]) -> None:
        targets = [first]

        async def send() -> None:
            # Creating the record again renews the URL, or shows that the bytes did arrive.
            target = targets.pop() if targets else (await self._announce(0)).get("upload")
            if target:
                self._loaded = 0
                await self._put({**target, "offset": 0, "size": self._source.size})

        await self._api.retry(send)

    async def _send_in_parts(self) -> None:
        """Sends the missing parts until none is left. The retries are reset whenever a part has arrived."""
        fewest = float("inf")

        async def send_missing() -> None:
            nonlocal fewest
            parts = (await self._api.call("POST", "attachments", self.id, "parts", retries=0))["parts"]
            progressed, fewest = len(parts) < fewest, len(parts)
            self._loaded = self._source.size - sum(part["size"] for part in parts)
            try:
                await self._api.runtime.map(self._put, parts, _PARTS_AT_ONCE)
            except AttacheError as error:
                if not (progressed and error.may_pass):
                    raise
            if not progressed:
                raise AttacheError("network", "The upload was not stored.")

        while fewest:
            await self._api.retry(send_missing, _RETRIES_IN_PARTS)

    async def _put(self, target: dict[str, Any]) -> None:
        data = await self._api.runtime.compute(lambda: self._source.read(target["offset"], target["size"]))
        headers = {name.lower(): value for name, value in target["headers"].items()}
        headers["content-length"] = str(len(data))
        try:
            await self._api.send(target.get("method", "PUT"), target["url"], headers, self._chunks(data))
        except AttacheError as error:
            if error.status is None:
                raise
            if error.status != _ALREADY_STORED:
                # Any refusal may be temporary: S3 answers 400 to a slow upload, and 403 to an expired URL.
                message = f"The upload was refused with HTTP {error.status}."
                raise AttacheError("network", message, error.status) from error

    def _chunks(self, data: bytes) -> Iterator[bytes]:
        for offset in range(0, len(data), _CHUNK):
            chunk = data[offset : offset + _CHUNK]
            yield chunk
            self._count(len(chunk))

    def _count(self, sent: int) -> None:
        with self._counting:
            self._loaded += sent
            if self._on_progress:
                self._on_progress(self._loaded, self._source.size)

    async def _ready(self) -> Attachment:
        fallbacks = ",".join(self._body.get("fallbacks") or ())
        query = {"wait": _WAIT_SECONDS, "model": self._body.get("model"), "fallbacks": fallbacks}
        began = time.monotonic()
        while (waited := time.monotonic() - began) < _PROCESSING_PATIENCE:
            record: Attachment = await self._api.call("GET", "attachments", self.id, query=query)
            if "error" in record:
                raise AttacheError(record["error"]["code"], record["error"]["message"])
            if record["status"] == "ready":
                return record
            # The time for which the service held the call counts towards the interval.
            next_call = began + waited + min(0.5 + waited / 8, 3) * random.uniform(0.5, 1)
            await self._api.runtime.sleep(max(next_call - time.monotonic(), 0))
        raise AttacheError("not_ready", "The file took too long to prepare.")
