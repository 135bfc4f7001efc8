"""What the engine tells its client while it runs. None of it is stored."""

from collections.abc import Callable
from dataclasses import dataclass

from drafthouse_tui.agents.base import Text, Thinking
from drafthouse_tui.debate.routing import Turn
from drafthouse_tui.debate.vocabulary import CallPurpose
from drafthouse_tui.engine.history import Step


@dataclass(frozen=True)
class CallStarted:
    turn: Turn
    actor: str
    purpose: CallPurpose


@dataclass(frozen=True)
class Committed:
    step: Step


@dataclass(frozen=True)
class RunnerChanged:
    """It paused, went on, or came to rest."""


Notice = CallStarted | Text | Thinking | Committed | RunnerChanged
Listener = Callable[[Notice], None]
