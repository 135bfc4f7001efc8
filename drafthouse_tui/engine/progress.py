"""What the engine tells its client while it runs. None of it is stored."""

from collections.abc import Callable
from dataclasses import dataclass

from drafthouse_tui.agents.base import Activity, Reset, Text, Thinking
from drafthouse_tui.debate.turn_order import Turn
from drafthouse_tui.debate.vocabulary import CallPurpose
from drafthouse_tui.models import Usage
from drafthouse_tui.store.history import Step


@dataclass(frozen=True)
class CallStarted:
    key: str
    """Tells it from the other calls under way."""
    turn: Turn
    actor: str
    purpose: CallPurpose
    context_share: float | None = None
    """Roughly how much of the model's context the prompt takes."""
    name: str = ""
    """Such as "reviewer 2 (security)"."""


@dataclass(frozen=True)
class Streamed:
    key: str
    event: Text | Thinking | Activity | Reset | Usage


@dataclass(frozen=True)
class Committed:
    step: Step
    key: str | None = None
    """Of the call that it puts on record."""
    held: bool = False
    """The reply has ended well, and waits for the rest of its panel."""


@dataclass(frozen=True)
class RunnerChanged:
    """It paused, went on, or came to rest."""


ProgressEvent = CallStarted | Streamed | Committed | RunnerChanged
ProgressListener = Callable[[ProgressEvent], None]
