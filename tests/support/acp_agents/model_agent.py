"""Is a small coding agent: it speaks ACP, and calls a Chat Completions server with MCP tools.

Run it as `model_agent.py URL`. It asks leave for each tool call, and tries each request twice.
"""

import json
import sys
import threading
import uuid
from collections import Counter, defaultdict
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from wire import SESSION, Client, Tools, choice

_PREFIX = "mcp__review__"
_DOLLARS_A_TOKEN = 0.00001
_STOP_REASONS = {"stop": "end_turn", "length": "max_tokens", "content_filter": "refusal"}


class Agent:
    def __init__(self, url):
        self.url = url
        self.cancelled = threading.Event()
        self.client = Client(self._notice)
        self.messages = []
        self.counts = Counter()
        self.options = [
            choice("model", "some-model", "other-model"),
            choice("thought_level", "medium", "low", "high"),
        ]

    def _notice(self, message):
        if message.get("method") == "session/cancel":
            self.cancelled.set()

    def serve(self):
        while request := self.client.next_request():
            try:
                result = self._answer(request["method"], request["params"])
                self.client.send(id=request["id"], result=result)
            except HTTPError as error:
                said = json.load(error)["error"]["message"]
                self.client.send(id=request["id"], error={"code": error.code, "message": said})

    def _answer(self, method, params):
        if method == "initialize":
            return {"protocolVersion": 1}
        if method == "session/new":
            self.tools = Tools(params["mcpServers"])
            return {"sessionId": SESSION, "configOptions": self.options}
        if method == "session/set_config_option":
            for option in self.options:
                if option["id"] == params["configId"]:
                    option["currentValue"] = params["value"]
            return {"configOptions": self.options}
        self.messages.append({"role": "user", "content": params["prompt"][0]["text"]})
        return {"stopReason": self._take_turn()}

    def _take_turn(self):
        while not self.cancelled.is_set():
            reason, text, calls = self._step_with_a_retry()
            if reason is None:
                return "max_turn_requests"
            message = {"role": "assistant", "content": text}
            self.messages.append(message | {"tool_calls": calls} if calls else message)
            if reason != "tool_calls":
                return _STOP_REASONS[reason]
            for call in calls:
                result = self._run(call["id"], **call["function"])
                self.messages.append(
                    {"role": "tool", "tool_call_id": call["id"], "content": result}
                )
        return "cancelled"

    def _step_with_a_retry(self):
        try:
            step = self._step()
            if step[0] is not None:
                return step
        except HTTPError as error:
            if error.code != 429 and error.code < 500:
                raise
        return self._step()

    def _step(self):
        """Make one request, and return its reason for stopping, its text and its tool calls."""
        message_id = uuid.uuid4().hex
        reason = None
        text = ""
        calls = defaultdict(lambda: {"type": "function", "function": {"name": "", "arguments": ""}})
        for frame in self._frames():
            if frame.get("usage"):
                self._count(frame["usage"])
            for part in frame.get("choices", ()):
                delta = part["delta"]
                reason = part.get("finish_reason") or reason
                if thought := delta.get("reasoning_content"):
                    self.client.say(thought, message_id, "agent_thought_chunk")
                if words := delta.get("content"):
                    text += words
                    self.client.say(words, message_id)
                for piece in delta.get("tool_calls", ()):
                    call = calls[piece["index"]]
                    call.setdefault("id", piece.get("id"))
                    for key, value in piece["function"].items():
                        call["function"][key] += value
        return reason, text, list(calls.values())

    def _frames(self):
        model, effort = (option["currentValue"] for option in self.options)
        body = {"model": model, "reasoning_effort": effort, "messages": self.messages}
        body |= {"stream": True, "stream_options": {"include_usage": True}}
        for tool in self.tools.listed:
            function = {"name": _PREFIX + tool["name"], "parameters": tool["inputSchema"]}
            body.setdefault("tools", []).append({"type": "function", "function": function})
        headers = {"content-type": "application/json"}
        request = Request(f"{self.url}/v1/chat/completions", json.dumps(body).encode(), headers)
        with urlopen(request) as response:
            for line in response:
                if line.startswith(b"data: {"):
                    yield json.loads(line.removeprefix(b"data: "))

    def _count(self, usage):
        sent = usage["prompt_tokens"]
        self.counts.update(
            inputTokens=sent,
            outputTokens=usage["completion_tokens"],
            totalTokens=sent + usage["completion_tokens"],
            cachedReadTokens=usage["prompt_tokens_details"]["cached_tokens"],
        )
        cost = {"amount": self.counts["totalTokens"] * _DOLLARS_A_TOKEN, "currency": "USD"}
        self.client.update(
            "usage_update", used=sent, size=200_000, cost=cost, cumulativeUsage=self.counts
        )

    def _run(self, call_id, name, arguments):
        arguments = json.loads(arguments)
        call = {"toolCallId": call_id, "title": name, "name": name, "rawInput": arguments}
        self.client.update("tool_call", **call)
        if not self.client.is_allowed(call):
            return "The user refused."
        return self.tools.call(name.removeprefix(_PREFIX), arguments)


if __name__ == "__main__":
    Agent(sys.argv[1]).serve()
