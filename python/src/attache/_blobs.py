"""Linked delivery: an expansion's large values are downloaded separately, and cached."""

import base64
import hashlib
import json
from typing import Any

from ._api import Api
from ._cache import Cache
from ._errors import AttacheError
from ._wire import Expansion

_DOWNLOADS_AT_ONCE = 8


def keys_of(user: str) -> str:
    """The start of a user's cache keys. The quotes keep it from being the start of another user's."""
    return json.dumps(user)


async def expand_whole(api: Api, cache: Cache, request: dict[str, Any]) -> Expansion:
    """Asks for an expansion, and puts back the values that were left out.

    If some downloads are refused or damaged, it asks again with their hashes in `verify`. The service
    then sends a note for each file that it has lost.
    """
    verified: set[str] = set()

    async def load(blob: dict[str, Any]) -> str | None:
        # The key includes the user. Otherwise a fast response would reveal that another user has the file.
        key = f"{keys_of(api.user)} {blob['encoding']} {blob['sha256']}"
        sound = blob["sha256"] in verified
        if (value := cache.get(key)) is None:
            try:
                value = await api.retry(lambda: _download(api, blob, sound))
            except AttacheError as error:
                if sound or error.may_pass:
                    raise
                return None
            cache.put(key, value)
        return value

    while True:
        answer = await api.call("POST", "expand", body={**request, "verify": sorted(verified) or None})
        if "result_url" in answer:
            answer = await _fetch_stored(api, answer["result_url"])
        blobs = answer.pop("blobs", [])
        loaded = list(zip(blobs, await api.runtime.map(load, blobs, _DOWNLOADS_AT_ONCE), strict=True))
        if doubted := {blob["sha256"] for blob, value in loaded if value is None}:
            verified |= doubted
            continue
        for blob, value in loaded:
            for pointer in blob["pointers"]:
                _append(answer, pointer, f"{value}{blob.get('suffix', '')}")
        expansion: Expansion = answer
        return expansion


async def _fetch_stored(api: Api, url: str) -> Any:
    return json.loads(await api.retry(lambda: api.send("GET", url, {})))


async def _download(api: Api, blob: dict[str, Any], sound: bool) -> str:
    data = await api.send("GET", blob["url"], {})
    if hashlib.sha256(data).hexdigest() != blob["sha256"]:
        # Once the service has verified the blob, a wrong hash is the network's fault.
        raise AttacheError("network" if sound else "damaged", "A download does not match its hash.")
    return (base64.b64encode(data) if blob["encoding"] == "base64" else data).decode()


def _append(node: Any, pointer: str, value: str) -> None:
    """Appends to the string at a JSON pointer (RFC 6901)."""
    *path, last = (key.replace("~1", "/").replace("~0", "~") for key in pointer.split("/")[1:])
    for key in path:
        node = node[int(key) if isinstance(node, list) else key]
    node[int(last) if isinstance(node, list) else last] += value
