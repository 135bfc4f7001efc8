"""Reads an agent's key, and refuses one that is missing or garbled."""

import os

from drafthouse_tui.agents.base import AgentSpec
from drafthouse_tui.errors import InputError


def read_key(variable: str) -> str:
    """Return the key in a variable, or "" if there is none. A garbled one raises `InputError`."""
    return checked_key(os.environ.get(variable, "").strip(), variable)


def checked_key(key: str, place: str) -> str:
    """Return a key, or raise `InputError` if it is garbled. `place` says where it was found."""
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"{place} holds characters that no key has. Copy the key again.")
    return key


def require_configured_key(agent: AgentSpec) -> None:
    """Raise `InputError` if the config names a key variable for the agent, and it is empty."""
    if agent.key_variable and not read_key(agent.key_variable):
        raise InputError(
            f"The config says that {agent.label} uses the key in {agent.key_variable}. Set it."
        )
