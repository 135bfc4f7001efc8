"""All that a backend in another package may import. See docs/plugins.md."""

from drafthouse_tui.agents.base import Account, Activity, AgentFailure, Backend, End, Request, Reset, Text, Thinking
from drafthouse_tui.debate.events import Usage
from drafthouse_tui.debate.vocabulary import FailureKind
from drafthouse_tui.errors import InputError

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
