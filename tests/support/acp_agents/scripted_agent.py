"""Is an ACP agent that does as FOLDER/script.json says, however wrong that is.

Run it as `scripted_agent.py FOLDER`. It logs all that it is sent. A step is text to say, or a list
of the name of a method of `Actor` and its arguments. A request that its steps leave unanswered gets
the usual answer.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

from wire import SESSION, Client, Tools

_USUAL = {
    "initialize": {"protocolVersion": 1},
    "new": {"sessionId": SESSION},
    "prompt": {"stopReason": "end_turn"},
}


class Actor:
    def __init__(self, folder):
        self._folder = folder
        self._script = json.loads((folder / "script.json").read_text())
        self._client = Client(self._log)
        self._answer = None

    def _log(self, message):
        with (self._folder / "heard.jsonl").open("a") as log:
            log.write(json.dumps(message) + "\n")

    def _steps_for(self, method):
        if method != "prompt":
            return self._script.get(method, ())
        # Each call starts a new process, so the log says how far the script has got.
        log = (self._folder / "heard.jsonl").read_text()
        prompts = self._script["prompts"]
        return prompts[min(log.count('"method": "session/prompt"'), len(prompts)) - 1]

    def serve(self):
        while request := self._client.next_request():
            method = request["method"].rpartition("/")[2]
            if method == "new":
                self._tools = Tools(request["params"]["mcpServers"])
            self._answer = {"result": _USUAL.get(method)}
            for step in self._steps_for(method):
                name, *arguments = ["say", step] if isinstance(step, str) else step
                getattr(self, name)(*arguments)
            self._client.send(id=request["id"], **self._answer)

    def say(self, text, message_id=None):
        self._client.say(text, message_id)

    def think(self, text):
        self._client.say(text, kind="agent_thought_chunk")

    def update(self, kind, fields):
        self._client.update(kind, **fields)

    def tool(self, name, arguments):
        self._client.update("tool_call", toolCallId=name, title=f"review_{name}")
        self._tools.call(name, arguments)

    def permission(self, call, *kinds):
        call = {"toolCallId": "call-1", **call}
        self._client.is_allowed(call, *kinds)

    def ask(self, method, params):
        self._client.ask(method, **params)

    def result(self, result):
        self._answer = {"result": result}

    def error(self, error):
        self._answer = {"error": error}

    def print(self, text, times=1):
        sys.stdout.write(text * times)
        sys.stdout.flush()

    def complain(self, text, times=1):
        sys.stderr.write(text * times)
        sys.stderr.flush()

    def start_a_child(self):
        subprocess.Popen(["sh", "-c", "trap '' TERM; sleep 600"], stdin=subprocess.DEVNULL)

    def wait(self, seconds):
        time.sleep(seconds)

    def exit(self, code):
        os._exit(code)


if __name__ == "__main__":
    Actor(Path(sys.argv[1])).serve()
