"""Collects the events of one commit, and folds each into the state as it is added."""

from datetime import datetime
from typing import TypedDict

from drafthouse_tui.debate.events import BaseEvent
from drafthouse_tui.debate.fold import apply_event
from drafthouse_tui.debate.state import State
from drafthouse_tui.debate.vocabulary import ENGINE_ACTOR, Role


class Stamp(TypedDict):
    """Holds the fields that every event has: its number, who made it, and when."""

    seq: int
    round: int
    role: Role
    actor: str
    seat: int | None
    time: datetime


class Draft:
    """Holds what one author is about to commit: events, the spec after them, and other files.

    An event is built from a stamp and its own fields, so that mypy checks all of them:

        draft.add(Comment(**draft.stamp(), id="R1-01", text="Why?"))
    """

    def __init__(
        self, state: State, spec: str, role: Role, actor: str, round_number: int, time: datetime
    ) -> None:
        self.state = state
        """The state after the events that have been added so far."""
        self.spec = spec
        self.role = role
        self.actor = actor
        self.round = round_number
        self.time = time
        self.seat: int | None = None
        self.events: list[BaseEvent] = []
        self.files: dict[str, str] = {}
        """Other files to commit with the events, by name."""

    def stamp(self, seq: int | None = None) -> Stamp:
        """Return the stamp for the author's next event, or for the event with the number `seq`."""
        return Stamp(
            seq=self.state.seq + 1 if seq is None else seq,
            round=self.round,
            role=self.role,
            actor=self.actor,
            seat=self.seat,
            time=self.time,
        )

    def engine_stamp(self, seq: int | None = None) -> Stamp:
        """Return the stamp for an event that DraftHouse itself makes, whoever's turn it is."""
        stamp = self.stamp(seq)
        stamp["role"] = Role.ENGINE
        stamp["actor"] = ENGINE_ACTOR
        stamp["seat"] = None
        return stamp

    def add(self, event: BaseEvent) -> None:
        """Add an event, and bring the state up to date with it."""
        self.events.append(event)
        self.state = apply_event(self.state, event)
