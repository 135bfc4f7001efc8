"""A review as a series of steps. This is all that a screen needs in order to show one."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

from drafthouse_tui.debate.events import CallEnded
from drafthouse_tui.debate.state import Entry, State
from drafthouse_tui.debate.vocabulary import Role
from drafthouse_tui.errors import InputError
from drafthouse_tui.spec.document import Document


class StepKind(StrEnum):
    START = "start"
    SETTINGS = "settings"
    TURN = "turn"
    REPAIR_ASKED = "repair-asked"
    FAILURE = "failure"
    ACTION = "action"
    HELD = "held"
    """A reply that waits for others before it is used."""
    ANSWER = "answer"
    """To a question, or of the judge or the supervisor."""
    FORK = "fork"
    OUTSIDE = "outside"
    """A commit that DraftHouse did not make."""


@dataclass(frozen=True)
class Step:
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
        return next((entry.event.seat for entry in self.entries if entry.event.seat), None)

    @property
    def version(self) -> int:
        """Steps of one review that have the same version have the same text."""
        return len(self.state.changes)

    @property
    def calls(self) -> list[CallEnded]:
        return [entry.event for entry in self.entries if isinstance(entry.event, CallEnded)]


class History(Protocol):
    @property
    def steps(self) -> Sequence[Step]: ...

    async def document_at(self, step: Step) -> Document: ...


def last_step_of_round(steps: Sequence[Step], round_number: int) -> Step:
    for step in reversed(steps):
        if step.round == round_number:
            return step
    raise InputError(
        f"This review has no round {round_number}. Choose one from 0 (the start) to {steps[-1].round}."
    )
