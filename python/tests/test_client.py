import asyncio
import base64
import hashlib
import inspect
import json

import pytest
from support import CLAUDE, JPEG, PHOTO, REPORT, THINKING, holds_media

from attache import AsyncAttache, AsyncUser, Attache, AttacheError, User, _api

BROKEN = PHOTO.read_bytes()[:100]


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(_api, "_FIRST_PAUSE", 0.001)


class Awaited:
    """Lets one test drive the async client too."""

    def __init__(self, runner, user):
        self._runner, self._user = runner, user

    def __getattr__(self, name):
        return lambda *args, **kwargs: self._runner.run(getattr(self._user, name)(*args, **kwargs))


@pytest.fixture(params=["blocking", "async"])
def user(request, relay, user_id):
    if request.param == "blocking":
        with Attache(relay.url) as client:
            yield client.user(user_id)
        return
    with asyncio.Runner() as runner:
        client = AsyncAttache(relay.url)
        yield Awaited(runner, client.user(user_id))
        runner.run(client.aclose())


def test_both_clients_have_every_method():
    def methods(kind):
        return {name: inspect.signature(f) for name, f in vars(kind).items() if not name.startswith("_")}

    assert methods(User) == methods(AsyncUser)


def test_a_file_from_upload_to_deletion(user):
    progress = []
    record = user.upload(PHOTO, on_progress=lambda *counts: progress.append(counts))
    assert (record["name"], record["status"]) == ("photo.jpg", "ready")
    assert progress[-1] == (record["size"], record["size"])
    assert user.get(record["ref"], model=CLAUDE["model"])["delivery"]["as"] == "native"
    assert len(user.files(unsent=True)["attachments"]) == user.usage()["files"] == 1
    assert user.token(conversation="c/1")["token"]

    user.attach("c/1", [record["ref"]])
    assert [held["id"] for held in user.attachments("c/1")] == [record["id"]]
    user.delete_conversation("c/1")
    user.delete(record["id"])
    with pytest.raises(AttacheError, match="not_found"):
        user.get(record["id"])
    user.upload(b"Notes", "n.txt")
    user.erase()
    assert user.files()["attachments"] == []


def test_a_refused_file_is_not_left_behind(user):
    with pytest.raises(AttacheError) as refusal:
        user.upload(BROKEN, "broken.jpg")
    assert refusal.value.blames_file
    assert user.files()["attachments"] == []


def test_ids_that_would_change_the_call_are_refused(user):
    with pytest.raises(ValueError, match="cannot be an id"):
        user.delete_conversation("..")
    with pytest.raises(TypeError), Attache() as client:
        client.user(None)


def test_lost_answers_store_nothing_twice(user, relay):
    lose = {"POST", "PUT"}
    relay.meddle = lambda call: call.method in lose and (lose.remove(call.method) or "drop")
    user.upload(b"Once", "once.txt")
    assert (len(user.files()["attachments"]), relay.count("PUT"), lose) == (1, 1, set())


def test_a_large_upload_goes_on_from_what_has_arrived(user, relay):
    large = b"\0" * 33_000_000
    relay.meddle = lambda call: (
        "refuse" if relay.count("PUT") > 3 and call.method == "POST" else drop_fourth(call)
    )

    def drop_fourth(call):
        return "refuse" if call.method == "PUT" and relay.count("PUT") > 3 else None

    with pytest.MonkeyPatch.context() as patch, pytest.raises(AttacheError) as failure:
        patch.setattr(_api, "_LONGEST_PAUSE", 0.001)
        user.upload(large, "large.bin")
    relay.meddle = lambda call: None
    progress = []
    record = user.upload(large, "large.bin", on_progress=lambda loaded, _: progress.append(loaded))
    assert (record["id"], record["sha256"]) == (failure.value.id, hashlib.sha256(large).hexdigest())
    assert progress[0] > 1_000_000


def test_a_large_file_that_the_user_has_is_not_sent_again(user, relay):
    large = b"\0" * 33_000_000
    user.upload(large, "large.bin")
    puts = relay.count("PUT")
    assert user.upload(large, "again.bin")["status"] == "ready"
    assert relay.count("PUT") == puts


def test_an_uploads_delivery_allows_for_the_fallbacks(user):
    both = {"model": CLAUDE["model"], "fallbacks": ["ollama/llama3.1"]}
    record = user.upload(REPORT, **both)
    (item,) = user.expand([{"id": record["id"], "turn": 0}], conversation="c", **both)["items"]
    assert record["delivery"]["as"] == item["as"] == "text"


def test_downloads_are_cached_and_carry_no_key(user, relay):
    refs = [{"id": user.upload(PHOTO)["ref"], "turn": 0}]
    linked = [user.expand(refs, **CLAUDE)["items"] for _ in range(2)]
    assert linked == [user.expand(refs, **CLAUDE, delivery="inline")["items"]] * 2
    assert relay.count("GET") == 1
    assert all(("Authorization" in call.headers) == call.path.startswith("/v1/") for call in relay.calls)


def test_erasing_a_user_drops_their_cached_downloads(user, relay):
    for _ in range(2):
        user.expand([{"id": user.upload(PHOTO)["ref"], "turn": 0}], **CLAUDE)
        user.erase()
    assert sum(call.method == "GET" and not call.path.startswith("/v1/") for call in relay.calls) == 2


def test_a_lost_object_becomes_a_note(user, user_id, data):
    words = f"soon gone {user_id}\n".encode()
    refs = [{"id": user.upload(words * 300, "lost.txt")["ref"], "turn": 0}]
    for path in (data / "objects").rglob("*"):
        if path.is_file() and path.stat().st_size < 100_000 and words in (stored := path.read_bytes()):
            path.write_bytes(stored[::-1])
    assert "no longer stored" in user.expand(refs, **CLAUDE)["items"][0]["reason"]


def inline(data):
    source = {"type": "base64", "media_type": "image/jpeg", "data": base64.b64encode(data).decode()}
    return {"type": "image", "source": source}


def test_inline_files_are_uploaded_once_and_keep_their_place(user, relay, user_id):
    before, after = ({"type": "text", "text": text} for text in ("This:", "And this:"))
    marker = {"cache_control": {"type": "ephemeral"}}
    broken = inline(BROKEN)
    history = [{"role": "user", "content": [before, inline(PHOTO.read_bytes()) | marker, after, broken]}]
    prompt = user.messages(history, **CLAUDE)
    photo, refused = prompt.expansion["items"]
    *lead, last = photo["parts"]
    assert prompt.messages[0]["content"] == [before, *lead, last | marker, after, *refused["parts"]]
    assert (photo["as"], refused["as"]) == ("native", "note")
    assert refused["reason"] in refused["parts"][0]["text"]

    with Attache(relay.url) as restarted:
        assert restarted.user(user_id).messages(history, **CLAUDE) == prompt
    assert relay.count("PUT") == 2
    assert user.messages(history, **CLAUDE, inline_files=False).messages == history


def test_an_inline_file_may_repeat_and_outlives_its_record(user):
    history = [{"role": "user", "content": [inline(PHOTO.read_bytes())] * 2}]
    for _ in range(2):
        assert holds_media(user.messages(history, **CLAUDE).messages, JPEG)
        [record] = user.files()["attachments"]
        user.delete(record["id"])


def test_an_outage_fails_the_turn_unless_notes_are_chosen(user, relay):
    history = [{"role": "user", "content": "Hi", "attachments": [user.upload(PHOTO)["ref"]]}]
    prompt = user.messages(history, **CLAUDE, on_outage="notes")
    assert holds_media(prompt.messages, JPEG)
    history.append({"role": "assistant", "content": [THINKING], "prefix_hash": prompt.prefix_hash})

    relay.meddle = lambda call: "refuse"
    with pytest.raises(AttacheError):
        user.messages(history, **CLAUDE)
    prompt = user.messages(history, **CLAUDE, on_outage="notes")
    assert [warning["code"] for warning in prompt.expansion["warnings"]] == ["outage"]
    assert "cannot be reached" in json.dumps(prompt.messages)
    assert len(prompt.messages) == 1  # the thinking was made from the photo
    plain = [{"role": "user", "content": "No files"}]
    assert user.messages(plain, **CLAUDE).messages == plain


def test_a_wrong_key_is_no_outage():
    with Attache(api_key="wrong" * 10) as client, pytest.raises(AttacheError) as refusal:
        client.user("u").expand([{"id": "x", "turn": 0}], **CLAUDE, format="anthropic", on_outage="notes")
    assert refusal.value.status == 401
