"""Serves queued replies on the loopback address, in the format of the vendor that is called."""

import json
import re
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.model_server import vendor_rules, wire_formats
from tests.support.model_server.models import as_asked

_CHUNK_LENGTH = 7
_OUR_CLIENTS = re.compile(r"^Async(Anthropic|OpenAI)/Python|gl-python|^python-httpx")
# By the last part of a request's path. Gemini's ends in the model's name, so it is the default.
_WIRE_FORMATS = {
    "messages": wire_formats.anthropic_messages,
    "responses": wire_formats.openai_responses,
    "completions": wire_formats.chat_completions,
    "chat": wire_formats.ollama_chat,
}
_PING_SECONDS = 0.1
# What each vendor sends while its model thinks unseen. The others send an empty line.
_PINGS = {
    wire_formats.anthropic_messages: b'event: ping\ndata: {"type": "ping"}\n\n',
    wire_formats.openai_responses: b'event: keepalive\ndata: {"type": "keepalive"}\n\n',
    wire_formats.chat_completions: b": PROCESSING\n\n",
}


@dataclass
class Reply:
    """Describes one answer of the server. With a status other than 200, `text` is the error."""

    text: str = ""
    ending: str = "stop"
    """Or "cut", "hang", "length", "refusal", or "error" for an error inside the stream."""
    status: int = 200
    code: str | None = None
    param: str | None = None
    headers: dict = field(default_factory=lambda: {"retry-after": "0"})
    calls: tuple = ()
    """The name and the arguments of each tool call.

    A name gets the prefix that the CLI gives to DraftHouse's tools, unless it starts with "!".
    """
    thought: str = ""
    counted: bool = True
    """Chat Completions only: whether it reports usage."""
    pondering: float = 0
    """For how many seconds it sends nothing but signs of life, after its first frame."""
    needs_tokens: int = 0
    """How much room its thinking takes. With less, it ends at the limit with no text."""
    details: object = None
    """The `details` of an error, or those of Anthropic's refusal."""
    frames: tuple = ()
    """What to stream instead, for a server with a dialect of its own. Bytes go as they are."""


def calling(name, text="", **arguments):
    """Return a reply that calls one tool, after saying `text`."""
    return Reply(text, calls=((name, arguments),))


class ModelServer(ThreadingHTTPServer):
    """Answers as Anthropic, OpenAI, Google or Ollama would, and keeps every request.

    `caches` holds Gemini's live caches, `caches_ever` the deleted ones too, and `cache_log` each
    creation and deletion. `hung_up` is set when a client leaves a reply that hangs.

    It refuses a request of DraftHouse's own that the vendor would, and notes why in `complaints`.
    It also refuses any whose body has a key of `refusals` in it, with the reply under that key.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.replies = []
        self.requests = []
        self.complaints = []
        self.refusals = {}
        self.is_ollama = False
        self.busy_answers = 0
        self.ollama_model = {"name": "tiny:1b"}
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
        """Set the replies to give, in order. The last one repeats.

        A function is called for its reply when its turn comes.
        """
        self.replies = [Reply(reply) if isinstance(reply, str) else reply for reply in replies]

    def sent(self, index=None):
        """Return the body of one request, or of all of them, as JSON text to search in."""
        if index is None:
            return json.dumps([request["body"] for request in self.requests])
        return json.dumps(self.requests[index]["body"])


class _Handler(BaseHTTPRequestHandler):
    """Answers one HTTP request from the server's queue, or from its caches."""

    def log_message(self, *_):
        pass

    def do_GET(self):
        if self.server.busy_answers and self.path == "/api/ps":
            self.server.busy_answers -= 1
            self._json({"error": "busy"}, 503)
        elif self.server.is_ollama and self.path in ("/api/ps", "/api/tags"):
            self._json({"models": [self.server.ollama_model]})
        else:
            self._json({}, 404)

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
        wire_format = _WIRE_FORMATS.get(path.rpartition("/")[2], wire_formats.gemini_content)
        is_ours = _OUR_CLIENTS.search(self.headers.get("user-agent", "")) is not None
        if is_ours and (refusal := self._refusal_of(body, wire_format)):
            return self._refuse(refusal)
        reply = server.replies.pop(0) if len(server.replies) > 1 else server.replies[0]
        if callable(reply):
            reply = reply()
        if reply.status != 200:
            return self._refuse(reply)
        if is_ours:
            reply = as_asked(reply, body)
        with suppress(ConnectionError):
            self._stream(wire_format, reply, body)
        return None

    def _refusal_of(self, body, wire_format):
        rules = getattr(vendor_rules, wire_format.__name__)
        if complaint := next(filter(None, rules(body)), None):
            self.server.complaints.append(complaint)
            return Reply(complaint, status=400)
        for words, refusal in self.server.refusals.items():
            if words in json.dumps(body):
                return refusal
        return None

    def _stream(self, wire_format, reply, body):
        self._start(200, "text/event-stream")
        starts = range(0, len(reply.text), _CHUNK_LENGTH)
        chunks = [reply.text[start : start + _CHUNK_LENGTH] for start in starts]
        for number, frame in enumerate(reply.frames or wire_format(chunks, reply, body)):
            self.wfile.write(_encoded(frame, wire_format))
            if number == 0:
                self._ponder(wire_format, reply.pondering)
        if reply.ending == "hang":
            self._wait_for_hang_up()

    def _ponder(self, wire_format, seconds):
        until = time.monotonic() + seconds
        while time.monotonic() < until and not self.server.closing.wait(_PING_SECONDS):
            self.wfile.write(_PINGS.get(wire_format, b"\n"))

    def _wait_for_hang_up(self):
        self.connection.settimeout(0.05)
        while not self.server.closing.is_set():
            with suppress(TimeoutError), suppress(ConnectionError):
                self.connection.recv(1)
                self.server.hung_up.set()
                return

    def _make_cache(self, body):
        if self.server.refuses_caches:
            return self._refuse(Reply("Cached content is too small", status=400))
        name = f"cachedContents/c{len(self.server.cache_log)}"
        self.server.caches[name] = body
        self.server.caches_ever[name] = body
        self.server.cache_log.append(("create", name))
        return self._json({"name": name, "usageMetadata": {"totalTokenCount": 5000}})

    def _refuse(self, reply):
        is_gemini = "/models/" in self.path or "cachedContents" in self.path
        code = reply.status if is_gemini else reply.code
        error = {
            "message": reply.text,
            "type": reply.code or "error",
            "code": code,
            "param": reply.param,
        }
        if reply.details:
            error["details"] = reply.details
        self._json({"type": "error", "error": error}, reply.status, reply.headers)

    def _json(self, value, status=200, headers=None):
        self._start(status, "application/json", headers)
        self.wfile.write(json.dumps(value).encode())

    def _start(self, status, content_type, headers=None):
        self.send_response(status)
        for name, value in {"content-type": content_type, **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()


def _encoded(frame, wire_format):
    if isinstance(frame, bytes):
        return frame
    data = json.dumps(frame, ensure_ascii=False)
    if wire_format is wire_formats.ollama_chat:
        return f"{data}\n".encode()
    if "type" in frame:
        return f"event: {frame['type']}\ndata: {data}\n\n".encode()
    return f"data: {data}\n\n".encode()
