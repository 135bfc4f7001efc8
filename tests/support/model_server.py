"""A loopback server that streams queued replies in the wire formats of Anthropic, OpenAI and Ollama."""

import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Reply:
    text: str = ""
    ending: str = "stop"
    """Or "cut", "length", "refusal", or "error" for an error inside the stream."""
    status: int = 200


class ModelServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.replies = []
        self.requests = []
        self.is_ollama = False

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def queue(self, *replies):
        """The last one repeats."""
        self.replies = [Reply(reply) if isinstance(reply, str) else reply for reply in replies]


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        found = self.server.is_ollama and self.path == "/api/ps"
        self._start(200 if found else 404, "application/json")
        self.wfile.write(b'{"models": []}' if found else b"{}")

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.requests.append({"path": self.path, "headers": dict(self.headers), "body": body})
        replies = self.server.replies
        reply = replies.pop(0) if len(replies) > 1 else replies[0]
        if reply.status != 200:
            self._start(reply.status, "application/json")
            self.wfile.write(json.dumps({"error": {"message": reply.text, "type": "error"}}).encode())
            return
        wire = {"messages": _anthropic, "responses": _responses, "completions": _chat, "chat": _ollama}
        frames = wire[self.path.rpartition("/")[2]]
        self._start(200, "text/event-stream")
        for frame in frames([reply.text[n : n + 7] for n in range(0, len(reply.text), 7)], reply.ending):
            data = json.dumps(frame, ensure_ascii=False)
            name = f"event: {frame['type']}\n" if "type" in frame else ""
            self.wfile.write((f"{data}\n" if frames is _ollama else f"{name}data: {data}\n\n").encode())

    def _start(self, status, content_type):
        self.send_response(status)
        self.send_header("content-type", content_type)
        self.send_header("retry-after-ms", "1")
        self.end_headers()


def _anthropic(chunks, ending):
    usage = {"input_tokens": 10, "cache_creation_input_tokens": 30, "cache_read_input_tokens": 60, "output_tokens": 1}
    yield {"type": "message_start", "message": {"id": "m", "type": "message", "content": [], "usage": usage}}
    yield {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}}
    for chunk in chunks:
        yield {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": chunk}}
    if ending == "error":
        yield {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}
    elif ending != "cut":
        reason = {"stop": "end_turn", "length": "max_tokens", "refusal": "refusal"}[ending]
        yield {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": {"output_tokens": 7}}
        yield {"type": "message_stop"}


def _responses(chunks, ending):
    usage = {"input_tokens": 100, "input_tokens_details": {"cached_tokens": 60}, "output_tokens": 7}
    response = {"id": "r", "object": "response", "status": "completed", "output": [], "usage": usage}
    for chunk in chunks:
        yield {"type": "response.output_text.delta", "delta": chunk}
    if ending == "refusal":
        yield {"type": "response.refusal.delta", "delta": "No."}
    if ending in ("stop", "refusal"):
        yield {"type": "response.completed", "response": response}
    elif ending == "length":
        details = {"status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}}
        yield {"type": "response.incomplete", "response": response | details}
    elif ending == "error":
        details = {"status": "failed", "error": {"code": "server_error", "message": "Overloaded"}}
        yield {"type": "response.failed", "response": response | details}


def _chat(chunks, ending):
    for chunk in chunks:
        yield {"choices": [{"index": 0, "delta": {"content": chunk}, "finish_reason": None}]}
    if ending == "error":
        yield {"error": {"message": "Overloaded"}}
    elif ending != "cut":
        yield {"choices": [{"index": 0, "delta": {}, "finish_reason": ending.replace("refusal", "content_filter")}]}
        usage = {"prompt_tokens": 100, "completion_tokens": 7, "prompt_tokens_details": {"cached_tokens": 60}}
        yield {"choices": [], "usage": usage}


def _ollama(chunks, ending):
    for chunk in chunks:
        yield {"message": {"role": "assistant", "content": chunk}, "done": False}
    if ending == "error":
        yield {"error": "Overloaded"}
    elif ending != "cut":
        yield {
            "message": {"content": ""},
            "done": True,
            "done_reason": ending,
            "prompt_eval_count": 100,
            "eval_count": 7,
        }
