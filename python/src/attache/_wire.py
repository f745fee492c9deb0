"""The JSON of the HTTP API, as types. Names are the API's own."""

from typing import Any, Literal, NotRequired, Required, TypedDict

REF_PREFIX = "attachment:"
READ_TOOL_NAME = "read_attachment"

Format = Literal["anthropic", "bedrock-converse", "openai-responses", "openai-chat", "gemini", "ollama"]
As = Literal["native", "text", "preview", "page_images", "frames", "provider_file", "note"]
Kind = Literal["image", "pdf", "office", "text", "audio", "video", "other"]

# A part or a message in a provider's own shape, whose types are in that provider's SDK.
Native = Any


class Notice(TypedDict):
    code: str
    message: str


class Token(TypedDict):
    token: str
    expires_at: str


class TokenOptions(TypedDict, total=False):
    conversation: str
    ttl_seconds: int
    library: bool
    max_file_mb: int
    stored_mb: int
    kinds: list[Kind]


class UploadOptions(TypedDict, total=False):
    conversation: str
    model: str
    fallbacks: list[str]
    encoding: str
    retain_days: int
    library: bool
    request_id: str


# "as" and "in" are keywords, which the class syntax cannot name.
Delivery = TypedDict(
    "Delivery",
    {
        "as": As,
        "tokens": int,
        "coverage": NotRequired[str],
        "reason": NotRequired[str],
        "reason_code": NotRequired[str],
    },
)
_Place = TypedDict("_Place", {"in": Literal["message", "tool_result", "after_tool_result"]}, total=False)


class Attachment(TypedDict, total=False):
    """The record of one file. A chat history keeps its `ref`."""

    id: Required[str]
    ref: Required[str]
    status: Required[Literal["pending", "ready", "rejected"]]
    name: Required[str]
    size: Required[int]
    sha256: str
    kind: Kind
    mime: str
    summary: str
    library: bool
    pages: int
    pages_without_text: list[int]
    sheets: list[str]
    sheet_count: int
    lines: int
    encoding: str
    width: int
    height: int
    resized: bool
    seconds: float
    warnings: list[Notice]
    error: Notice
    working: list[str]
    download_url: str
    preview_url: str
    thumbnail_url: str
    text_url: str
    delivery: Delivery


class Page(TypedDict):
    attachments: list[Attachment]
    next: NotRequired[str]


class Stored(TypedDict):
    files: int
    bytes: int


class Limits(TypedDict, total=False):
    context_tokens: int
    request_bytes: int
    images: int
    image_bytes: int
    image_pixels: int
    documents: int
    document_bytes: int
    pages: int
    audio_files: int
    video_files: int


class Model(TypedDict):
    """What one model can be given."""

    name: str
    format: Format
    known: bool
    accepted_media: list[dict[str, Any]]
    limits: Limits
    read_tool: Native
    instructions: str
    warnings: NotRequired[list[Notice]]


class InlineFile(TypedDict):
    """A file whose bytes a history holds."""

    data: bytes
    media_type: str
    name: str | None


class Ref(_Place, total=False):
    """One mention of a file: by its `id`, or as a `file` for the client to upload."""

    id: Required[str]
    turn: Required[int]
    owner: str
    read: dict[str, Any]
    file: InlineFile


class Budget(TypedDict, total=False):
    tokens: int
    bytes: int


class ExpandOptions(TypedDict, total=False):
    format: Format
    fallbacks: list[str]
    budget: Budget
    limits: Limits
    rest_tokens: int
    vision: bool
    citations: bool
    detail: Literal["auto", "high"]
    degrade: Literal["text"]
    strict: bool
    read_tool: bool
    mode: Literal["eager", "on_demand"]
    delivery: Literal["inline", "linked"]
    on_outage: Literal["fail", "notes"]


class Item(Delivery):
    id: str
    parts: list[Native]


class Insert(TypedDict):
    after_turn: int
    messages: list[Native]


class Prefix(TypedDict):
    turn: int
    hash: str


class Usage(TypedDict):
    tokens: int
    bytes: int
    by_kind: dict[Kind, int]
    max_tokens: int
    max_bytes: int


class Expansion(TypedDict):
    """What a model gets of each reference, in order."""

    format: Format
    items: list[Item]
    inserts: list[Insert]
    prefixes: list[Prefix]
    usage: Usage
    warnings: NotRequired[list[Notice]]
    num_ctx: NotRequired[int]
    request_fields: NotRequired[Native]
    tool_choice: NotRequired[Native]
