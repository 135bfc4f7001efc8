"""Exports all that a backend in another package may import. See docs/write-a-backend.md."""

from drafthouse_tui.agents.base import (
    Account,
    Activity,
    AgentFailure,
    Backend,
    End,
    Request,
    Reset,
    Text,
    Thinking,
)
from drafthouse_tui.errors import InputError
from drafthouse_tui.models import FailureKind, Usage

__all__ = [
    "Account",
    "Activity",
    "AgentFailure",
    "Backend",
    "End",
    "FailureKind",
    "InputError",
    "Request",
    "Reset",
    "Text",
    "Thinking",
    "Usage",
]
