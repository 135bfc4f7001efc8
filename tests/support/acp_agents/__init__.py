"""Holds two programs that speak the Agent Client Protocol, and the commands that start them.

They use only the standard library, so that they start at once and share no fault with our client.
"""

import json
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path

_HERE = Path(__file__).parent


def model_agent_command(url):
    """Return the command line of a working agent whose model is the server at this URL."""
    return shlex.join([sys.executable, "-S", str(_HERE / "model_agent.py"), url])


@dataclass
class ScriptedAcpAgent:
    """Controls `scripted_agent.py`, whose docstring lists the steps of a script."""

    folder: Path

    @property
    def command(self):
        """Return the command line that starts it."""
        script = _HERE / "scripted_agent.py"
        return shlex.join([sys.executable, "-S", str(script), str(self.folder)])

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
