"""What the history helper and the frameworks' adapters all need to know about turns."""

import re
from collections.abc import Mapping
from typing import Any

from ._errors import parse_object
from ._wire import Expansion, Native, Ref

# The values of these keys are counted by the service, or never reach the model.
_UNCOUNTED = ("attachments", "prefix_hash", "signature")
_BASE64 = re.compile(r"(data:[^,]{0,100},)?[\w+/=]{1000}", re.ASCII)
# A word costs a token for every four letters, and any other visible character costs one.
_PIECE = re.compile(r"[A-Z]?[a-z]+|\n+|\S")
# The estimate for inline media that is not an attachment, whose length says nothing about its cost.
_MEDIA_TOKENS = 1600


def read_ref(arguments: object, turn: int) -> Ref:
    """The reference that answers a read_attachment call.

    The model wrote the arguments, so whatever they are must reach the service and become a note.
    """
    if isinstance(arguments, str):
        arguments = parse_object(arguments)
    read = dict(arguments) if isinstance(arguments, Mapping) else {}
    file = read.pop("id", "")
    return {"id": file if isinstance(file, str) else "", "turn": turn, "in": "tool_result", "read": read}


def hash_before(expansion: Expansion, turn: int) -> str:
    """The hash of all the parts that come before a turn; empty when there are none."""
    return next((prefix["hash"] for prefix in reversed(expansion["prefixes"]) if prefix["turn"] < turn), "")


class Dealer:
    """Hands out an expansion's parts and inserts, once each and in order."""

    def __init__(self, expansion: Expansion) -> None:
        self._items = iter(expansion["items"])
        self._inserts = list(expansion["inserts"])

    def parts(self, references: int = 1) -> list[Native]:
        return [part for _ in range(references) for part in next(self._items)["parts"]]

    def inserts_by(self, turn: int) -> list[Native]:
        messages: list[Native] = []
        while self._inserts and self._inserts[0]["after_turn"] <= turn:
            messages += self._inserts.pop(0)["messages"]
        return messages


def tokens_of(value: Any) -> int:
    """Estimates the tokens of messages or tools. The estimate is on the high side for prose."""
    match value:
        case str() if not _BASE64.match(value):
            return sum((len(piece) + 3) // 4 for piece in _PIECE.findall(value))
        case str() | bytes():
            return _MEDIA_TOKENS
        case Mapping():
            return 1 + sum(1 + tokens_of(inner) for key, inner in value.items() if key not in _UNCOUNTED)
        case list() | tuple():
            return 1 + sum(1 + tokens_of(inner) for inner in value)
    return 1
