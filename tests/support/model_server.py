"""A loopback server that streams queued replies in the wire formats of Anthropic, OpenAI, Google and Ollama."""

import json
import threading
import time
import uuid
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Reply:
    text: str = ""
    ending: str = "stop"
    """Or "cut", "hang", "length", "refusal", or "error" for an error inside the stream."""
    status: int = 200
    code: str | None = None
    param: str | None = None
    headers: dict = field(default_factory=lambda: {"retry-after": "0"})
    calls: tuple = ()
    """Tool calls: names and arguments. Ours are named as each CLI names them, unless the name starts with "!"."""
    thought: str = ""
    counted: bool = True
    """Chat Completions only: whether it reports usage."""


def calling(name, text="", **arguments):
    return Reply(text, calls=((name, arguments),))


class ModelServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.replies = []
        self.requests = []
        self.is_ollama = False
        self.caches = {}
        self.caches_ever = {}
        self.cache_log = []
        self.refuses_caches = False
        self.hung_up = threading.Event()
        self.closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def queue(self, *replies):
        """The last one repeats. A function is called for its reply when its turn comes."""
        self.replies = [Reply(reply) if isinstance(reply, str) else reply for reply in replies]

    def sent(self, index=None):
        """Request bodies as JSON text, to search in."""
        return json.dumps(
            [request["body"] for request in self.requests]
            if index is None
            else self.requests[index]["body"]
        )


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        found = self.server.is_ollama and self.path in ("/api/ps", "/api/tags")
        self._json({"models": [{"name": "tiny:1b"}]} if found else {}, 200 if found else 404)

    def do_DELETE(self):
        name = "cachedContents/" + self.path.rpartition("/")[2]
        self.server.cache_log.append(("delete", name))
        self.server.caches.pop(name, None)
        self._json({})

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        path = self.path.partition("?")[0]
        server = self.server
        if path.endswith("/cachedContents"):
            return self._make_cache(body)
        if path.endswith(("count_tokens", "countTokens")):
            return self._json({"input_tokens": 100, "totalTokens": 100})
        server.requests.append(
            {"path": path, "headers": dict(self.headers), "body": body, "time": time.monotonic()}
        )
        if "cachedContent" in body and body["cachedContent"] not in server.caches:
            return self._refuse(Reply("CachedContent not found (or permission denied)", status=403))
        reply = server.replies.pop(0) if len(server.replies) > 1 else server.replies[0]
        reply = reply() if callable(reply) else reply
        if reply.status != 200:
            return self._refuse(reply)
        wire = {
            "messages": _anthropic,
            "responses": _responses,
            "completions": _chat,
            "chat": _ollama,
        }
        with suppress(ConnectionError):
            self._stream(wire.get(path.rpartition("/")[2], _gemini), reply)
        return None

    def _stream(self, frames, reply):
        self._start(200, "text/event-stream")
        for frame in frames([reply.text[n : n + 7] for n in range(0, len(reply.text), 7)], reply):
            data = json.dumps(frame, ensure_ascii=False)
            name = f"event: {frame['type']}\n" if "type" in frame else ""
            self.wfile.write(
                (f"{data}\n" if frames is _ollama else f"{name}data: {data}\n\n").encode()
            )
        self.connection.settimeout(0.05)
        while reply.ending == "hang" and not self.server.closing.is_set():
            with suppress(TimeoutError), suppress(ConnectionError):
                self.connection.recv(1)
                self.server.hung_up.set()
                return

    def _make_cache(self, body):
        if self.server.refuses_caches:
            return self._refuse(Reply("Cached content is too small", status=400))
        name = f"cachedContents/c{len(self.server.cache_log)}"
        self.server.caches[name] = self.server.caches_ever[name] = body
        self.server.cache_log.append(("create", name))
        return self._json({"name": name, "usageMetadata": {"totalTokenCount": 5000}})

    def _refuse(self, reply):
        code = (
            reply.status if "/models/" in self.path or "cachedContents" in self.path else reply.code
        )
        error = {
            "message": reply.text,
            "type": reply.code or "error",
            "code": code,
            "param": reply.param,
        }
        self._json({"type": "error", "error": error}, reply.status, reply.headers)

    def _json(self, value, status=200, headers=None):
        self._start(status, "application/json", headers)
        self.wfile.write(json.dumps(value).encode())

    def _start(self, status, content_type, headers=None):
        self.send_response(status)
        for name, value in {"content-type": content_type, **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()


def _id():
    return uuid.uuid4().hex[:12]


def _named(name, prefix):
    return name[1:] if name.startswith("!") else prefix + name


def _anthropic(chunks, reply):
    usage = {
        "input_tokens": 10,
        "cache_creation_input_tokens": 30,
        "cache_read_input_tokens": 60,
        "output_tokens": 1,
    }
    message = {
        "id": f"msg_{_id()}",
        "type": "message",
        "role": "assistant",
        "model": "m",
        "content": [],
        "usage": usage,
    }
    yield {"type": "message_start", "message": message}
    blocks = [
        (
            {"type": "thinking", "thinking": "", "signature": "s"},
            "thinking_delta",
            "thinking",
            [reply.thought],
        )
    ] * bool(reply.thought)
    blocks += [({"type": "text", "text": ""}, "text_delta", "text", chunks)] * bool(chunks)
    for name, arguments in reply.calls:
        use = {
            "type": "tool_use",
            "id": f"toolu_{_id()}",
            "name": _named(name, "mcp__review__"),
            "input": {},
        }
        blocks.append((use, "input_json_delta", "partial_json", [json.dumps(arguments)]))
    for index, (block, kind, key, parts) in enumerate(blocks):
        yield {"type": "content_block_start", "index": index, "content_block": block}
        yield from (
            {"type": "content_block_delta", "index": index, "delta": {"type": kind, key: part}}
            for part in parts
        )
        if reply.ending not in ("cut", "hang", "error"):
            yield {"type": "content_block_stop", "index": index}
    if reply.ending == "error":
        yield {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}
    elif reply.ending not in ("cut", "hang"):
        reason = {"stop": "tool_use" if reply.calls else "end_turn", "length": "max_tokens"}.get(
            reply.ending, "refusal"
        )
        yield {
            "type": "message_delta",
            "delta": {"stop_reason": reason},
            "usage": {"output_tokens": 7},
        }
        yield {"type": "message_stop"}


def _responses(chunks, reply):
    usage = {
        "input_tokens": 100,
        "input_tokens_details": {"cached_tokens": 60},
        "output_tokens": 7,
        "total_tokens": 107,
    }
    response = {
        "id": f"resp_{_id()}",
        "object": "response",
        "status": "completed",
        "output": [],
        "usage": usage,
    }
    yield {"type": "response.created", "response": response | {"status": "in_progress"}}
    if reply.thought:
        yield {"type": "response.reasoning_summary_text.delta", "delta": reply.thought}
    message = {"type": "message", "id": f"msg_{_id()}", "role": "assistant", "content": []}
    if chunks:
        yield {"type": "response.output_item.added", "item": message}
        yield from (
            {"type": "response.output_text.delta", "item_id": message["id"], "delta": chunk}
            for chunk in chunks
        )
    if chunks and reply.ending == "stop":
        yield {
            "type": "response.output_item.done",
            "item": message | {"content": [{"type": "output_text", "text": reply.text}]},
        }
    for name, arguments in reply.calls:
        # Codex calls every tool from a script.
        script = f"text(await tools.{_named(name, 'mcp__review__')}({json.dumps(arguments.get('raw', arguments))}))"
        call = {
            "type": "custom_tool_call",
            "id": f"ctc_{_id()}",
            "call_id": f"call_{_id()}",
            "name": "exec",
            "input": script,
        }
        yield {"type": "response.output_item.done", "item": call}
    if reply.ending == "stop":
        yield {"type": "response.completed", "response": response}
    elif reply.ending in ("length", "refusal"):
        reason = "max_output_tokens" if reply.ending == "length" else "content_filter"
        yield {
            "type": "response.incomplete",
            "response": response
            | {"status": "incomplete", "incomplete_details": {"reason": reason}},
        }
    elif reply.ending == "error":
        details = {"status": "failed", "error": {"code": "server_error", "message": "Overloaded"}}
        yield {"type": "response.failed", "response": response | details}


def _chat(chunks, reply):
    if reply.thought:
        yield {
            "choices": [
                {"index": 0, "delta": {"reasoning_content": reply.thought}, "finish_reason": None}
            ]
        }
    for chunk in chunks:
        yield {"choices": [{"index": 0, "delta": {"content": chunk}, "finish_reason": None}]}
    if reply.ending == "error":
        yield {"error": {"message": "Overloaded"}}
    elif reply.ending not in ("cut", "hang"):
        yield {
            "choices": [
                {
                    "index": 0,
                    "delta": {},
                    "finish_reason": reply.ending.replace("refusal", "content_filter"),
                }
            ]
        }
        usage = {
            "prompt_tokens": 100,
            "completion_tokens": 7,
            "prompt_tokens_details": {"cached_tokens": 60},
        }
        yield {"choices": [], "usage": usage if reply.counted else None}


def _gemini(chunks, reply):
    parts = [{"text": reply.thought, "thought": True}] * bool(reply.thought) + [
        {"text": chunk} for chunk in chunks
    ]
    parts += [
        {"functionCall": {"name": _named(name, "mcp_review_"), "args": arguments}}
        for name, arguments in reply.calls
    ]
    for part in parts:
        yield {"candidates": [{"content": {"role": "model", "parts": [part]}}]}
    if reply.ending == "error":
        yield {"error": {"code": 503, "message": "Overloaded", "status": "UNAVAILABLE"}}
    elif reply.ending not in ("cut", "hang"):
        reason = {"stop": "STOP", "length": "MAX_TOKENS", "refusal": "SAFETY"}[reply.ending]
        counts = {
            "promptTokenCount": 100,
            "cachedContentTokenCount": 60,
            "candidatesTokenCount": 5,
            "thoughtsTokenCount": 2,
        }
        last = {"content": {"role": "model", "parts": [{"text": ""}]}, "finishReason": reason}
        yield {"candidates": [last], "usageMetadata": counts | {"totalTokenCount": 107}}


def _ollama(chunks, reply):
    for message in [{"thinking": reply.thought}, *({"content": chunk} for chunk in chunks)]:
        yield {"message": message, "done": False}
    if reply.ending == "error":
        yield {"error": "Overloaded"}
    elif reply.ending not in ("cut", "hang"):
        yield {
            "message": {"content": ""},
            "done": True,
            "done_reason": reply.ending,
            "prompt_eval_count": 100,
            "eval_count": 7,
        }
