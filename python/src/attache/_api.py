"""The service's HTTP API, as one user."""

import json
import random
import time
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import quote, urlencode

import httpx

from ._errors import AttacheError, problem
from ._runtime import Body, Runtime, T, Work

RETRIES = 5
_FIRST_PAUSE = 0.2
_LONGEST_PAUSE = 30


class Api:
    def __init__(self, runtime: Runtime, url: str, api_key: str, user: str) -> None:
        # If None were accepted, everyone without an id would share one user's files.
        if not isinstance(user, str) or not user:
            raise TypeError("A user's id must be a string.")
        self.runtime = runtime
        self.user = user
        self._url = url.rstrip("/")
        self._headers = {
            "Authorization": f"Bearer {api_key}",
            "Attache-User-Encoded": quote(user, safe=""),
            "Content-Type": "application/json",
        }

    async def call(
        self,
        method: str,
        *path: str,
        query: Mapping[str, object] | None = None,
        body: Mapping[str, object] | None = None,
        retries: int = RETRIES,
    ) -> Any:
        """Gives the answer's JSON, if it has any. Every call is safe to repeat."""
        url = f"{self._url}/v1/{'/'.join(map(_segment, path))}"
        given = {name: "true" if value is True else value for name, value in (query or {}).items() if value}
        if given:
            url += "?" + urlencode(given)
        content = None
        if body is not None:
            content = json.dumps({name: value for name, value in body.items() if value is not None}).encode()
        answer = await self.retry(lambda: self.send(method, url, self._headers, content), retries)
        return json.loads(answer) if answer else None

    async def send(self, method: str, url: str, headers: dict[str, str], body: Body = None) -> bytes:
        """Makes one request, with no credentials but those in `headers`."""
        try:
            response = await self.runtime.send(method, url, headers, body)
        except httpx.RequestError as cause:
            raise AttacheError("network", "The connection to the attachment service failed.") from cause
        if not response.is_success:
            raise problem(response.status_code, response.content, response.headers.get("Retry-After", ""))
        return response.content

    async def retry(self, step: Callable[[], Work[T]], retries: int = RETRIES) -> T:
        """Runs a step until it works, fails for good, or has been tried enough."""
        began, failures, waits = time.monotonic(), 0, 0
        while True:
            try:
                return await step()
            except AttacheError as error:
                if time.monotonic() - began < error.patience:
                    waits = min(waits + 1, 5)
                elif error.may_pass and not error.patience and failures < retries:
                    failures += 1
                else:
                    raise
                backoff = _FIRST_PAUSE * 2 ** (max(failures, waits) - 1) * random.uniform(0.5, 1)
                await self.runtime.sleep(min(max(backoff, error.retry_after), _LONGEST_PAUSE))


def _segment(value: str) -> str:
    # A URL parser resolves "." and "..", so the call would reach another endpoint.
    if not isinstance(value, str) or value in ("", ".", ".."):
        raise ValueError(f"{value!r} cannot be an id.")
    return quote(value, safe="")
