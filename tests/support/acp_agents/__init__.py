"""Holds two programs that speak the Agent Client Protocol, and the commands that start them.

They use only the standard library, so that they start at once and share no fault with our client.
"""

import json
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path

_HERE = Path(__file__).parent

# The arguments of our tools, for the spec about payments.
POINT = {"title": "A payment can hang", "location": "§1", "body": "It hurts.", "priority": "HIGH"}
FIX = {
    "id": "R1-01",
    "verdict": "FIXED",
    "reason": "Bounded.",
    "evidence": ["§1"],
    "edits": [{"find": "until the gateway answers", "replace": "at most 30 s"}],
}
RESOLVED = {"id": "R1-01", "verdict": "RESOLVED", "reason": "It is bounded."}

# Steps of a script.
GO_ON = "SIGNAL: CONTINUE\n"
RAISE = ["tool", "raise_point", POINT]
FINISH = ["tool", "finish", {"signal": "CONTINUE"}]


def titles(result):
    """Return the titles of a review's points."""
    return [point["title"] for point in result.json["points"]]


def model_agent_command(url):
    """Return the command line of a working agent whose model is the server at this URL."""
    return shlex.join([sys.executable, "-S", str(_HERE / "model_agent.py"), url])


@dataclass
class ScriptedAcpAgent:
    """Controls `scripted_agent.py`, whose docstring lists the steps of a script."""

    folder: Path
    seats: object

    @property
    def command(self):
        """Return the command line that starts it."""
        script = _HERE / "scripted_agent.py"
        return shlex.join([sys.executable, "-S", str(script), str(self.folder)])

    def review(self, *prompts, flags=("--rounds", 0), **settings):
        """Play these steps for the prompts of a review, with these settings in the config."""
        if prompts:
            self.plays(*prompts)
        table = {"backend": "acp", "command": self.command, **settings}
        lines = [f"{key} = {json.dumps(value)}" for key, value in table.items()]
        self.seats.configure("\n".join(["[agents.mine]", *lines]))
        return self.seats.cli(self.seats.spec, "--reviewer", "mine", "--json", *flags)

    def plays(self, *prompts, **other_methods):
        """Set the steps for each prompt in turn, and for any other method. The last repeats."""
        script = {"prompts": prompts, **other_methods}
        (self.folder / "script.json").write_text(json.dumps(script))

    def heard(self, method=None):
        """Return the parameters of each message of this method, or else each answer it got."""
        log = self.folder / "heard.jsonl"
        lines = log.read_text().splitlines() if log.exists() else []
        messages = [
            message for message in map(json.loads, lines) if message.get("method") == method
        ]
        return [message["params"] for message in messages] if method else messages

    @property
    def prompts(self):
        """Return the text of each prompt that it was sent."""
        return [params["prompt"][0]["text"] for params in self.heard("session/prompt")]
