"""Describes a point and a question, each with the thread of entries that made it what it is."""

from dataclasses import dataclass

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.vocabulary import Decision, FlagCause, Priority, Status


@dataclass(frozen=True)
class Entry:
    """Holds an event, and what it did."""

    id: str
    """`R1-01` or `R1-01.2` within a thread, otherwise `E` and the event's `seq`."""
    event: ev.BaseEvent
    point_id: str | None = None
    status: Status | None = None
    """The point's status after the event."""
    flagged_for: FlagCause | None = None
    """Why the point was flagged, if it was this event that flagged it."""
    warning: str | None = None
    """Why the event changed nothing."""
    question_id: str | None = None

    @property
    def thread_id(self) -> str | None:
        """Return the ID of the point or question that the entry belongs to, if any."""
        return self.point_id or self.question_id


@dataclass(frozen=True)
class Outdated:
    """Says what became of a point's quotes when a change touched them."""

    by: str
    """The ID of the point whose fix made the change, or "a person"."""
    deleted: bool


@dataclass(frozen=True)
class AuthorChoice:
    """Holds something that a fix decided for the author, or took to be true. It never blocks."""

    text: str
    seq: int
    is_assumption: bool = False
    confirmed: bool = False
    of_earlier_fix: bool = False
    """The point has been fixed again since, which may or may not have changed the choice."""


@dataclass(frozen=True)
class Point:
    """Holds one finding, and where the debate about it stands."""

    raised: ev.Raised
    priority: Priority
    baseline_seq: int
    """When it was last raised, contested or reopened.

    A fix with no edits is judged against the spec as it was then.
    """
    status: Status = Status.OPEN
    thread: tuple[Entry, ...] = ()
    flag_cause: FlagCause | None = None
    options: tuple[str, ...] = ()
    flagged_by_person: bool = False
    ruling: ev.Ruling | None = None
    last_fix: ev.FixAttempt | None = None
    answered: bool = False
    """The implementer has answered it at least once."""
    contests: int = 0
    unproven_rounds: frozenset[int] = frozenset()
    """The rounds in which a fix was claimed and not proven."""
    person_seq: int = 0
    """When a person last set its status."""
    earned_turn: bool = False
    """A person's action is owed an implementer turn, whatever the cap."""
    recheck: bool = False
    """The reviewer's verdict was set aside through no fault of its own, so it is asked again."""
    outdated: Outdated | None = None
    assumptions: tuple[ev.Assumption, ...] = ()
    from_first_pass: bool = False
    duplicates: tuple[str, ...] = ()
    """Other reviewers' points that look like the same finding."""
    advice: ev.Recommended | None = None
    """The judge's advice on its present flag."""
    repeats: ev.Repeated | None = None
    """The earlier ruling that has closed it."""
    resembles: ev.Resembles | None = None
    """An earlier ruling that may be on the same fault, until the person rules on this point."""
    choices: tuple[AuthorChoice, ...] = ()
    """The choices of its fixes that have not been overruled."""
    overruled: tuple[AuthorChoice, ...] = ()
    """The choices that a ruling has overruled. Their words may still be in the spec."""

    @property
    def seat(self) -> int:
        """Return the seat of the reviewer who gives the verdicts on it."""
        return self.raised.seat or 1

    @property
    def id(self) -> str:
        """Return the name that agents and people use for it, such as `R1-01`."""
        return self.raised.id

    @property
    def title(self) -> str:
        """Return the one-line title to show. What must recognise a point uses `raised.title`."""
        return self.raised.title

    @property
    def ruled_fix(self) -> bool:
        """Say whether a person's ruling stands that it must be fixed."""
        return self.ruling is not None and self.ruling.decision is Decision.FIX

    @property
    def likely_ruling(self) -> Decision | None:
        """Return how the person has probably ruled on this fault already, under another point."""
        if self.resembles and self.resembles.likely_same:
            return self.resembles.decision
        return None

    @property
    def has_proven_fix(self) -> bool:
        """Say whether the latest fix that was claimed for it is proven."""
        return self.last_fix is not None and self.last_fix.proven

    @property
    def accepted_events(self) -> list[ev.BaseEvent]:
        """Return the events of its thread that took effect, without those that drew a warning."""
        return [entry.event for entry in self.thread if not entry.warning]

    @property
    def decides(self) -> list[str]:
        """Return what its fixes decided for the author, without what they only assumed."""
        return [choice.text for choice in self.choices if not choice.is_assumption]

    @property
    def unconfirmed_choices(self) -> list[AuthorChoice]:
        """Return the choices and assumptions that the person has yet to agree to."""
        return [choice for choice in self.choices if not choice.confirmed]

    @property
    def added_questions(self) -> list[str]:
        """Return what agents have asked the person under it since the person last acted on it."""
        events = [entry.event for entry in self.thread if entry.event.seq > self.person_seq]
        return [event.text for event in events if isinstance(event, ev.QuestionAdded)]

    @property
    def other_assumptions(self) -> list[str]:
        """Return the assumptions that are not among its `choices`, as when it rests on one."""
        listed = {choice.text for choice in self.choices}
        return [note.text for note in self.assumptions if note.text not in listed]


@dataclass(frozen=True)
class Question:
    """Holds something that a person asked the reviewer.

    It blocks nothing, and no turn's prompt has it.
    """

    asked: ev.Asked
    thread: tuple[Entry, ...] = ()
    answer: ev.Answered | None = None
    became: str | None = None
    """The ID of the point that was made of it."""

    @property
    def id(self) -> str:
        """Return the name that people use for it, such as `Q1`."""
        return self.asked.question
