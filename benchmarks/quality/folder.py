"""Looks after the output folder, which keeps every result so that none is paid for twice."""

import json
from pathlib import Path

from drafthouse_tui.agents.base import AgentSpec
from drafthouse_tui.errors import InputError

AGENT_FILE = "agent.json"
_IDENTIFYING_FIELDS = {
    "backend",
    "model",
    "effort",
    "base_url",
    "command",
    "prefix",
    "reply_format",
}


def identity_of(agent: AgentSpec) -> str:
    """Describe an agent by what shapes its replies, leaving out prices and time limits."""
    fields = agent.model_dump(mode="json", include=_IDENTIFYING_FIELDS)
    return json.dumps(fields, indent=2, sort_keys=True) + "\n"


def claim(out: Path, agent: AgentSpec) -> None:
    """Mark the folder as this agent's, or refuse it if it holds another's results."""
    marker = out / AGENT_FILE
    if not marker.exists():
        write_whole(marker, identity_of(agent))
    elif marker.read_bytes() != identity_of(agent).encode():
        raise InputError(
            f"{out} was made with another agent, which {marker} describes. "
            "Name that, or another --out."
        )


def write_whole(path: Path, text: str) -> None:
    """Write a file so that an interruption cannot leave half of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.write_text(text, encoding="utf-8")
    partial.replace(path)
