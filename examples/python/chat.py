"""A small chat backend with attachments, on the Anthropic API. Standard library only.

    ATTACHE_URL=http://127.0.0.1:8787 ATTACHE_API_KEY=... ANTHROPIC_API_KEY=... python3 chat.py

POST /token gives a browser what it needs to upload. POST /chat takes
{"conversation", "text", "attachments": [ids]} and answers {"reply", "files"}.
"""

import json
import os
import time
import urllib.error
import urllib.parse
import urllib.request
from http.server import BaseHTTPRequestHandler, HTTPServer

ATTACHE_URL = os.environ["ATTACHE_URL"].rstrip("/")
ANTHROPIC_URL = os.environ.get("ANTHROPIC_BASE_URL", "https://api.anthropic.com")
MODEL = os.environ.get("MODEL", "claude-sonnet-4-6")
USER = "demo"  # a real app uses the id of the signed-in user

histories = {}  # a real app has a database


def fetch(url, body=None, headers=None):
    """GET, or POST body as JSON. Waits and tries again while the answer says Retry-After."""
    data = None if body is None else json.dumps(body).encode()
    request = urllib.request.Request(url, data, {"Content-Type": "application/json", **(headers or {})})
    deadline = time.monotonic() + 120
    while True:
        try:
            with urllib.request.urlopen(request, timeout=120) as response:
                return json.load(response)
        except urllib.error.HTTPError as error:
            wait = error.headers.get("Retry-After", "")
            if not wait.isdigit() or time.monotonic() > deadline:
                raise RuntimeError(f"{error.code}: {error.read().decode()}") from None
            time.sleep(int(wait))


def attache(path, body=None):
    headers = {
        "Authorization": "Bearer " + os.environ["ATTACHE_API_KEY"],
        "Attache-User-Encoded": urllib.parse.quote(USER),
    }
    answer = fetch(ATTACHE_URL + path, body, headers)
    # A large answer is stored, and fetched without the key.
    return fetch(answer["result_url"]) if "result_url" in answer else answer


def expand(conversation, history):
    """Returns the messages to send, and the expansion that they came from."""
    refs = [{**ref, "turn": turn} for turn, message in enumerate(history) for ref in message.get("refs", [])]
    expansion = attache(
        "/v1/expand",
        {"model": "anthropic/" + MODEL, "conversation": conversation, "refs": refs, "read_tool": True},
    )
    items = iter(expansion["items"])
    current = {None} | {prefix["hash"] for prefix in expansion["prefixes"]}

    messages = []
    for turn, message in enumerate(history):
        parts = [next(items)["parts"] for _ in message.get("refs", [])]
        if "calls" in message:
            content = [
                {"type": "tool_result", "tool_use_id": call, "content": result}
                for call, result in zip(message["calls"], parts)
            ]
        else:
            content = [part for file in parts for part in file] + message["content"]
        # Claude rejects thinking that was made before an earlier part changed.
        if message.get("prefix") not in current:
            content = [block for block in content if block["type"] not in ("thinking", "redacted_thinking")]
        messages.append({"role": message["role"], "content": content})
        for insert in expansion["inserts"]:
            if insert["after_turn"] == turn:
                messages += insert["messages"]
    return messages, expansion


def read_ref(arguments):
    """The reference that answers a call of read_attachment."""
    read = {name: value for name, value in arguments.items() if name != "id"}
    return {"id": str(arguments.get("id", "")), "in": "tool_result", "read": read}


def chat(conversation, text="", attachments=()):
    model = attache("/v1/model?" + urllib.parse.urlencode({"name": "anthropic/" + MODEL}))
    # The history holds references, never a file's bytes.
    question = {
        "role": "user",
        "refs": [{"id": file} for file in attachments],
        "content": [{"type": "text", "text": text}] if text.strip() else [],
    }
    history = [*histories.get(conversation, []), question]
    for _ in range(10):
        messages, expansion = expand(conversation, history)
        request = {
            "model": MODEL,
            "max_tokens": 4096,
            "system": model["instructions"],
            "tools": [model["read_tool"]],
            "messages": messages,
        }
        headers = {"X-Api-Key": os.environ["ANTHROPIC_API_KEY"], "Anthropic-Version": "2023-06-01"}
        content = fetch(ANTHROPIC_URL + "/v1/messages", request, headers)["content"]
        prefix = expansion["prefixes"][-1]["hash"] if expansion["prefixes"] else None
        history.append({"role": "assistant", "content": content, "prefix": prefix})

        calls = [block for block in content if block["type"] == "tool_use"]
        if not calls:
            histories[conversation] = history
            return {
                "reply": "".join(block.get("text", "") for block in content),
                # This lets the page tell the user what the model saw.
                "files": [{k: v for k, v in item.items() if k != "parts"} for item in expansion["items"]],
            }
        history.append(
            {"role": "user", "calls": [call["id"] for call in calls], "refs": [read_ref(call["input"]) for call in calls]}
        )
    raise RuntimeError("the model kept reading")


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        if self.headers.get("Sec-Fetch-Site") == "cross-site":
            return self.send_error(403)
        try:
            if self.path == "/token":
                answer = attache("/v1/tokens", {})
            elif self.path == "/chat":
                answer = chat(**json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            else:
                return self.send_error(404)
        except (TypeError, ValueError):
            return self.send_error(400, "want a conversation, and text or attachments")
        except (OSError, RuntimeError) as error:
            self.log_error("%s", error)
            return self.send_error(502, "something went wrong; see the backend's log")
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(answer).encode())


if __name__ == "__main__":
    server = HTTPServer(("127.0.0.1", int(os.environ.get("PORT", "8080"))), Handler)
    print(f"listening on http://127.0.0.1:{server.server_port}", flush=True)
    server.serve_forever()
