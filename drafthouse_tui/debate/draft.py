"""Events on their way into a commit, each folded as it is added."""

from datetime import datetime
from typing import Any, TypeVar

from drafthouse_tui.debate.events import BaseEvent
from drafthouse_tui.debate.fold import apply_event
from drafthouse_tui.debate.state import State
from drafthouse_tui.debate.vocabulary import ENGINE_ACTOR, Role

_E = TypeVar("_E", bound=BaseEvent)


class Draft:
    def __init__(
        self, state: State, spec: str, role: Role, actor: str, round_number: int, time: datetime
    ) -> None:
        self.state = state
        self.spec = spec
        self.role = role
        self.actor = actor
        self.round = round_number
        self.time = time
        self.seat: int | None = None
        self.events: list[BaseEvent] = []
        self.files: dict[str, str] = {}
        """Others to commit with them, by name."""

    def stamp(self, kind: type[_E], /, **fields: Any) -> _E:
        """The next event, not yet added."""
        stamps = {
            "role": self.role,
            "actor": self.actor,
            "seat": self.seat,
            "round": self.round,
            "time": self.time,
        }
        return kind(**{**stamps, "seq": self.state.seq + 1, **fields})

    def add(self, kind: type[BaseEvent], /, **fields: Any) -> None:
        self.append(self.stamp(kind, **fields))

    def add_own(self, kind: type[BaseEvent], /, **fields: Any) -> None:
        """Add an event that DraftHouse itself makes, whoever's turn it is."""
        self.add(kind, role=Role.ENGINE, actor=ENGINE_ACTOR, seat=None, **fields)

    def append(self, event: BaseEvent) -> None:
        self.events.append(event)
        self.state = apply_event(self.state, event)
