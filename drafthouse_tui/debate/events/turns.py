"""Holds the events that say how calls and turns went, and who goes next."""

from typing import Literal

from drafthouse_tui.debate.events.base import BaseEvent
from drafthouse_tui.debate.vocabulary import (
    CLIENT_ACTOR,
    CallPurpose,
    CallResult,
    Convergence,
    Outcome,
    Signal,
)
from drafthouse_tui.models import FailureKind, Usage

# The client left, took too long, or was never connected to the process that ran the review.
_ABSENCES = (FailureKind.INTERRUPTED, FailureKind.TIMEOUT, FailureKind.SETUP)


class Judged(BaseEvent):
    """The judge said whether another round is worth having."""

    event: Literal["round_judged"] = "round_judged"
    verdict: Convergence
    reason: str


class Routed(BaseEvent):
    """The supervisor chose who goes next, or the fixed order did so in its place."""

    event: Literal["turn_routed"] = "turn_routed"
    next_seat: int | None
    """The reviewer's seat, or None for the implementer."""
    reason: str
    fallback: bool = False


class RoundSignal(BaseEvent):
    """An agent signed off its turn: go on, approved, or a decision is needed."""

    event: Literal["round_signal"] = "round_signal"
    signal: Signal
    description: str = ""


class CallEnded(BaseEvent):
    """A call to an agent ended, well or badly, and its prompt and reply were kept."""

    event: Literal["call_ended"] = "call_ended"
    purpose: CallPurpose
    result: CallResult
    prompt_file: str
    reply_file: str
    request_sha256: str
    """A hash of the prompt and of who was asked."""
    dispatch: int | None = None
    """The call's line in the ledger."""
    seen_seq: int = 0
    """The last event that its prompt reflected."""
    failure: str | None = None
    usage: Usage = Usage()
    seconds: float = 0
    faults: tuple[str, ...] = ()


class TurnCompleted(BaseEvent):
    """An agent's turn ended, and its moves count."""

    event: Literal["turn_completed"] = "turn_completed"
    seen_seq: int
    """The last event that the agent's prompt reflected."""


class TurnFailed(BaseEvent):
    """An agent's turn ended with nothing usable. That matters only while a turn is still due."""

    event: Literal["turn_failed"] = "turn_failed"
    kind: FailureKind
    message: str

    @property
    def is_absence(self) -> bool:
        """Say whether an MCP client has only not taken its turn, which then still waits for it."""
        return self.actor == CLIENT_ACTOR and self.kind in _ABSENCES

    @property
    def is_breakdown(self) -> bool:
        """Say whether it is more than that the person quit, or that a client is absent."""
        return self.kind is not FailureKind.INTERRUPTED and not self.is_absence


class TurnBrokenOff(TurnFailed):
    """A turn failed that the source of the review needed, whether or not our rules call for it.

    It is never stored, since DraftHouse itself begins only turns that are due.
    """


class Stopped(BaseEvent):
    """The review stopped running.

    This is a note for readers of the record. The outcome itself is always computed afresh.
    """

    event: Literal["review_stopped"] = "review_stopped"
    outcome: Outcome
    reason: str


AnyTurnEvent = Judged | Routed | RoundSignal | CallEnded | TurnCompleted | TurnFailed | Stopped
