"""One set of typed moves, whichever form the reply came in. Nothing here has been checked against the state."""

from dataclasses import dataclass
from enum import StrEnum

from drafthouse_tui.debate.vocabulary import Priority, Role, Scope, Signal
from drafthouse_tui.spec.editing.edits import Edit


class ReplyFormat(StrEnum):
    MARKDOWN = "markdown"
    JSON = "json"
    TOOLS = "tools"


class Stance(StrEnum):
    FIXED = "FIXED"
    QUALIFIED = "QUALIFIED"
    REJECTED = "REJECTED"
    RESOLVED = "RESOLVED"
    ACCEPTED = "ACCEPTED"
    CONTESTED = "CONTESTED"
    ESCALATED = "ESCALATED"

    @property
    def closes(self) -> bool:
        return self in (Stance.RESOLVED, Stance.ACCEPTED)

    @property
    def takes_edits(self) -> bool:
        return self in (Stance.FIXED, Stance.QUALIFIED)


STANCES = {
    Role.REVIEWER: (Stance.RESOLVED, Stance.ACCEPTED, Stance.CONTESTED, Stance.ESCALATED),
    Role.IMPLEMENTER: (Stance.FIXED, Stance.QUALIFIED, Stance.REJECTED, Stance.ESCALATED),
}


@dataclass(frozen=True)
class NewPoint:
    title: str
    body: str = ""
    location: str = ""
    priority: Priority = Priority.MEDIUM
    scope: Scope | None = None
    depends: tuple[str, ...] = ()
    """Point IDs, or `#2` for this reply's second new point."""
    quotes: tuple[str, ...] = ()
    flaw: str | None = None
    """Why its priority is in doubt."""


@dataclass(frozen=True)
class Answer:
    point_id: str
    stance: Stance | None
    """None where the reply names the point but gives no clear verdict."""
    body: str = ""
    evidence: tuple[str, ...] = ()
    edits: tuple[Edit, ...] = ()
    options: tuple[str, ...] = ()
    flaw: str | None = None
    """Why its edits cannot be used."""
    decides: tuple[str, ...] = ()
    """The choices that the fix makes for the author."""
    priority: Priority | None = None
    """One that stands in its text. That may restate the point's, or belong to a finding that lacks its title."""


@dataclass(frozen=True)
class Notes:
    """What a reviewer wrote freely before its points. Nothing in it is a move."""

    text: str
    point_shapes: tuple[Priority, ...] = ()
    """The priority of each note that is laid out as a point, the gravest first."""


@dataclass(frozen=True)
class Assume:
    text: str


@dataclass(frozen=True)
class Settle:
    text: str
    from_point: str | None = None


@dataclass(frozen=True)
class Remember:
    text: str


@dataclass(frozen=True)
class SendSignal:
    signal: Signal
    description: str = ""


@dataclass(frozen=True)
class Garbled:
    """A part of the reply that was meant as a move, and cannot be read as one."""

    problem: str
    points: int = 0
    """How many points it seems to hold. Only a repair that gives them again clears it up."""
    text: str = ""


Move = NewPoint | Answer | Notes | Assume | Settle | Remember | SendSignal | Garbled
