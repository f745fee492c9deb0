"""Failures, and which of them are worth another try."""

import json
from typing import Any

_LASTING_CODES = ("quota_exceeded", "disabled")
# The service answers not_ready about one file for 15 minutes at most.
_NOT_READY_PATIENCE = 16 * 60
# A gateway that throttles for longer is not just busy.
_THROTTLE_PATIENCE = 3 * 60


class AttacheError(Exception):
    """A call that failed, or a file that was refused.

    Branch on `code`, which is the service's error code, or `network` when there was no answer.
    `message` is suitable for showing to a person. `id` names the record that a failed upload left behind.
    """

    def __init__(self, code: str, message: str, status: int | None = None, retry_after: float = 0) -> None:
        super().__init__(code, message, status, retry_after)
        self.code = code
        self.message = message
        self.status = status
        self.retry_after = retry_after
        self.id: str | None = None

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"

    @property
    def may_pass(self) -> bool:
        """Whether the failure is temporary, such as an outage, so that a retry may succeed."""
        passing = self.code == "network" or self.status in (408, 429) or (self.status or 0) >= 500
        return passing and self.code not in _LASTING_CODES

    @property
    def blames_file(self) -> bool:
        """Whether a failed upload was refused, and did not merely fail to arrive."""
        return not (self.may_pass or self.status == 401 or self.code in ("not_ready", "http_error"))

    @property
    def patience(self) -> int:
        """For how many seconds to keep retrying this failure without using up a retry."""
        if self.code != "not_ready":
            return 0
        return _NOT_READY_PATIENCE if self.status == 409 else _THROTTLE_PATIENCE


def problem(status: int, body: str | bytes, retry_after: str = "") -> AttacheError:
    """Reads a refusal: an RFC 9457 problem, unless a gateway or the bucket answered."""
    fields = parse_object(body)
    # API Gateway's own throttle, and its answer when Lambda has no concurrency free.
    throttled = status == 429 or (status == 503 and fields.get("message") == "Service Unavailable")
    return AttacheError(
        str(fields.get("code") or ("not_ready" if throttled else "http_error")),
        str(fields.get("detail") or f"The attachment service answered HTTP {status}."),
        status,
        int(retry_after) if retry_after.isdecimal() else fields.get("retry_after", 0),
    )


def parse_object(text: str | bytes) -> dict[str, Any]:
    """Reads a JSON object. Anything else counts as an empty one."""
    try:
        value = json.loads(text)
    except ValueError:
        return {}
    return value if isinstance(value, dict) else {}
