"""The notes that a client writes itself, where the service could not."""

from ._dialects import text_part
from ._wire import Expansion, Format, Item, Ref

OUTAGE = "The attachment service cannot be reached."


def note(format: Format, file: str, reason: str) -> Item:
    text = f"[A file is not included here. {reason} Do not guess what it holds.]"
    return {
        "id": file,
        "as": "note",
        "tokens": len(text) // 4,
        "reason": reason,
        "parts": [text_part(format, text)],
    }


def only_notes(format: Format, refs: list[Ref]) -> Expansion:
    """What a model gets while the service is down. With no refs, this is an empty expansion."""
    items = [note(format, ref["id"], OUTAGE) for ref in refs]
    tokens = sum(item["tokens"] for item in items)
    expansion: Expansion = {
        "format": format,
        "items": items,
        "inserts": [],
        "prefixes": [],
        "usage": {"tokens": tokens, "bytes": 0, "by_kind": {}, "max_tokens": 0, "max_bytes": 0},
    }
    if refs:
        # A distinct hash drops thinking that was based on the files, and later the thinking from this
        # outage.
        expansion["prefixes"] = [{"turn": refs[0]["turn"], "hash": "outage"}]
        expansion["warnings"] = [{"code": "outage", "message": OUTAGE}]
    return expansion
