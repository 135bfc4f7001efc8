"""Defines the moves that a reply can make, whichever form it came in.

A move is only what the agent said. Nothing here has been checked against the debate's state.
"""

from dataclasses import dataclass
from enum import StrEnum

from drafthouse_tui.debate.vocabulary import Priority, Role, Scope, Signal
from drafthouse_tui.spec.editing.edits import Edit


class ReplyFormat(StrEnum):
    """Names the forms in which an agent can be asked to reply."""

    MARKDOWN = "markdown"
    JSON = "json"
    TOOLS = "tools"


class Stance(StrEnum):
    """Names the verdicts that an answer to a point can give."""

    FIXED = "FIXED"
    QUALIFIED = "QUALIFIED"
    REJECTED = "REJECTED"
    RESOLVED = "RESOLVED"
    ACCEPTED = "ACCEPTED"
    CONTESTED = "CONTESTED"
    ESCALATED = "ESCALATED"

    @property
    def closes(self) -> bool:
        """Return whether a reviewer ends the point with this verdict."""
        return self in (Stance.RESOLVED, Stance.ACCEPTED)

    @property
    def takes_edits(self) -> bool:
        """Return whether edits to the spec may come with this verdict."""
        return self in (Stance.FIXED, Stance.QUALIFIED)


STANCES = {
    Role.REVIEWER: (Stance.RESOLVED, Stance.ACCEPTED, Stance.CONTESTED, Stance.ESCALATED),
    Role.IMPLEMENTER: (Stance.FIXED, Stance.QUALIFIED, Stance.REJECTED, Stance.ESCALATED),
}
"""The verdicts that each role may give."""


@dataclass(frozen=True)
class NewPoint:
    """Raises a fault in the spec. The point has no ID until it is recorded."""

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
    """Gives a verdict on an existing point, with the reason and any edits."""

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
    """One that stands in its text: the point's own again, or that of a finding with no title."""
    ask: str = ""
    """With an escalation, a question for a fact or a number that only the author knows."""

    @property
    def words(self) -> str:
        """Return all that it says in prose: what it asks for, and its reason."""
        return self.body if self.ask in self.body else f"{self.ask}\n{self.body}".strip()


@dataclass(frozen=True)
class Notes:
    """Holds what a reviewer wrote freely before its points. Nothing in it is read as a move."""

    text: str
    point_shapes: tuple[Priority, ...] = ()
    """The priority of each note that is laid out as a point, the gravest first."""


@dataclass(frozen=True)
class Assume:
    """States something that the agent took to be true, for the person to check."""

    text: str


@dataclass(frozen=True)
class Settle:
    """Records a design decision that both sides accept."""

    text: str
    from_point: str | None = None


@dataclass(frozen=True)
class Remember:
    """Leaves a private memo for the same agent's later turns."""

    text: str


@dataclass(frozen=True)
class SendSignal:
    """Says how the debate should go on. With DECISION_NEEDED, the description is the question."""

    signal: Signal
    description: str = ""


@dataclass(frozen=True)
class Garbled:
    """Reports a part of the reply that was meant as a move, and cannot be read as one."""

    problem: str
    points: int = 0
    """How many points it seems to hold. Only a repair that gives them again clears it up."""
    text: str = ""


Move = NewPoint | Answer | Notes | Assume | Settle | Remember | SendSignal | Garbled
