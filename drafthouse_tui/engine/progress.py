"""Defines what the engine tells its client while it runs. None of it is stored."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from drafthouse_tui.agents.base import Activity, Reset, Text, Thinking
from drafthouse_tui.debate.turn_order import Turn
from drafthouse_tui.debate.vocabulary import CallPurpose
from drafthouse_tui.models import Usage
from drafthouse_tui.protocol.moves import Move
from drafthouse_tui.store.history import Step


@dataclass(frozen=True)
class CallStarted:
    """Says that a prompt has been sent to an agent."""

    key: str
    """What tells this call from the others under way."""
    turn: Turn
    actor: str
    purpose: CallPurpose
    context_share: float | None = None
    """Roughly how much of the model's context the prompt takes."""
    name: str = ""
    """What to call the agent, such as "reviewer 2 (security)"."""


@dataclass(frozen=True)
class Streamed:
    """Carries the next piece of what an agent sends during a call."""

    key: str
    event: Text | Thinking | Activity | Reset | Usage


@dataclass(frozen=True)
class MovesMade:
    """Carries all the moves that an agent has made through tools, so far in a call."""

    key: str
    moves: Sequence[Move]


@dataclass(frozen=True)
class Committed:
    """Says that a step was added to the review."""

    step: Step
    key: str | None = None
    """The key of the call that this step puts on record, if it came from one."""
    held: bool = False
    """Whether the reply has ended well, and waits for the rest of its panel."""


@dataclass(frozen=True)
class CaughtUp:
    """Says that the review was read again, because another process had added to it."""


@dataclass(frozen=True)
class RunnerChanged:
    """Says that the loop paused, went on or ran out of work, or that the holder changed."""


ProgressEvent = CallStarted | Streamed | MovesMade | Committed | CaughtUp | RunnerChanged
ProgressListener = Callable[[ProgressEvent], None]
