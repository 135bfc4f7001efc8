"""Describes a review as a series of steps, which is all that a screen needs to show one."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from drafthouse_tui.debate.events import CallEnded
from drafthouse_tui.debate.state import Entry, State
from drafthouse_tui.debate.vocabulary import Role
from drafthouse_tui.errors import InputError


class StepKind(StrEnum):
    """Says why a commit was made. The value is stored in its `Step` trailer."""

    START = "start"
    SETTINGS = "settings"
    TURN = "turn"
    REPAIR_ASKED = "repair-asked"
    FAILURE = "failure"
    ACTION = "action"
    """Something that the person did."""
    HELD = "held"
    """A reply that waits for others before it is used."""
    ANSWER = "answer"
    """An answer to a question, or of the judge or the supervisor."""
    FORK = "fork"
    OUTSIDE = "outside"
    """A commit that DraftHouse did not make."""


@dataclass(frozen=True)
class Step:
    """Holds one commit of a review: who made it, what it added, and the state after it."""

    commit: str
    kind: StepKind
    round: int
    role: Role
    actor: str
    entries: tuple[Entry, ...]
    """Only those that this step added."""
    state: State

    @property
    def seat(self) -> int | None:
        """Return the seat of the reviewer whose step this is, or None if it is no reviewer's."""
        for entry in self.entries:
            if entry.event.seat:
                return entry.event.seat
        return None

    @property
    def version(self) -> int:
        """Return how often the spec had changed. Steps of equal version have the same text."""
        return len(self.state.changes)

    @property
    def calls(self) -> list[CallEnded]:
        """Return the calls to agents that this step recorded."""
        return [entry.event for entry in self.entries if isinstance(entry.event, CallEnded)]


def last_step_of_round(steps: Sequence[Step], round_number: int) -> Step:
    """Return the step with which a round ended, or say which rounds there are."""
    for step in reversed(steps):
        if step.round == round_number:
            return step
    raise InputError(
        f"This review has no round {round_number}. "
        f"Choose one from 0 (the start) to {steps[-1].round}."
    )
