"""Speaks JSON-RPC for the test agents: to their client, and to the MCP server that it names."""

import json
import os
import queue
import subprocess
import sys
import threading

SESSION = "session-1"


class Client:
    """Stands for the client on stdin and stdout. `on_message` sees each message as it arrives."""

    def __init__(self, on_message):
        self._on_message = on_message
        self._requests = queue.Queue()
        self._answers = queue.Queue()
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self):
        for line in sys.stdin:
            message = json.loads(line)
            self._on_message(message)
            if "method" not in message:
                self._answers.put(message)
            elif "id" in message:
                self._requests.put(message)
        os._exit(0)

    def next_request(self):
        return self._requests.get()

    def send(self, **message):
        print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)

    def update(self, update_kind, **fields):
        update = {"sessionUpdate": update_kind, **fields}
        self.send(method="session/update", params={"sessionId": SESSION, "update": update})

    def say(self, text, message_id=None, kind="agent_message_chunk"):
        self.update(kind, content={"type": "text", "text": text}, messageId=message_id)

    def ask(self, method, **params):
        self.send(id="question", method=method, params={"sessionId": SESSION, **params})
        return self._answers.get()

    def is_allowed(self, call, kinds=("allow_always", "allow_once", "reject_once")):
        options = [{"optionId": f"id-{kind}", "name": kind, "kind": kind} for kind in kinds]
        answer = self.ask("session/request_permission", toolCall=call, options=options)
        return answer["result"]["outcome"].get("optionId", "").startswith("id-allow")


class Tools:
    """Stands for the MCP server of a new session, if it has one."""

    def __init__(self, servers):
        self.listed = []
        for server in servers:
            command = [server["command"], *server["args"]]
            pipe = subprocess.PIPE
            self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True)
            about = {"name": "test", "version": "1"}
            self._ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=about)
            self._send(method="notifications/initialized")
            self.listed = self._ask("tools/list")["tools"]

    def call(self, name, arguments):
        return self._ask("tools/call", name=name, arguments=arguments)["content"][0]["text"]

    def _send(self, **message):
        print(json.dumps({"jsonrpc": "2.0", **message}), file=self._process.stdin, flush=True)

    def _ask(self, method, **params):
        self._send(id=1, method=method, params=params)
        return json.loads(self._process.stdout.readline())["result"]


def choice(category, current, *others):
    """Return a session's option of this category."""
    values = [{"value": value, "name": value} for value in (current, *others)]
    named = {"id": f"the-{category}", "name": category, "category": category}
    return {**named, "type": "select", "currentValue": current, "options": values}
