"""What the events add up to. Immutable all the way down."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from types import MappingProxyType

from drafthouse_tui.debate.events import (
    Answered,
    Applied,
    Asked,
    Assumption,
    BaseEvent,
    CallEnded,
    Change,
    FixAttempt,
    Judged,
    Memo,
    Noted,
    Precedent,
    QuestionAdded,
    Raised,
    Recommended,
    Repeated,
    Resembles,
    Routed,
    Ruling,
    SettledDecision,
    Steered,
    Stopped,
    TurnFailed,
)
from drafthouse_tui.debate.marks import Mark
from drafthouse_tui.debate.vocabulary import Decision, FlagCause, Pattern, Priority, Role, Status
from drafthouse_tui.models import FailureKind, Usage


@dataclass(frozen=True)
class Entry:
    """An event, and what it did."""

    id: str
    """`R1-01` or `R1-01.2` within a thread, otherwise `E` and the event's `seq`."""
    event: BaseEvent
    point_id: str | None = None
    status: Status | None = None
    """Of the point, afterwards."""
    flagged_for: FlagCause | None = None
    warning: str | None = None
    """Why the event changed nothing."""
    question_id: str | None = None

    @property
    def thread_id(self) -> str | None:
        return self.point_id or self.question_id


@dataclass(frozen=True)
class Outdated:
    """What became of a quote."""

    by: str
    """A point's ID, or "a person"."""
    deleted: bool


@dataclass(frozen=True)
class AuthorChoice:
    """Something that a fix decided on the author's behalf, or took to be true. It never blocks."""

    text: str
    seq: int
    is_assumption: bool = False
    confirmed: bool = False
    of_earlier_fix: bool = False
    """The point has been fixed again since, which may or may not have changed it."""


@dataclass(frozen=True)
class Point:
    raised: Raised
    priority: Priority
    baseline_seq: int
    """When it was last raised, contested or reopened. A fix with no edits is judged from the spec as it was then."""
    status: Status = Status.OPEN
    thread: tuple[Entry, ...] = ()
    flag_cause: FlagCause | None = None
    options: tuple[str, ...] = ()
    flagged_by_person: bool = False
    ruling: Ruling | None = None
    last_fix: FixAttempt | None = None
    answered: bool = False
    contests: int = 0
    unproven_rounds: frozenset[int] = frozenset()
    person_seq: int = 0
    """When a person last set its status."""
    earned_turn: bool = False
    """A person's action is owed an implementer turn, whatever the cap."""
    recheck: bool = False
    """The reviewer's verdict was set aside through no fault of its own, so it is asked again."""
    outdated: Outdated | None = None
    assumptions: tuple[Assumption, ...] = ()
    from_first_pass: bool = False
    duplicates: tuple[str, ...] = ()
    """Other reviewers' points that look like the same finding."""
    advice: Recommended | None = None
    """On its present flag."""
    repeats: Repeated | None = None
    """The earlier ruling that has closed it."""
    resembles: Resembles | None = None
    """An earlier ruling that may be on the same fault, until the person rules on this point."""
    choices: tuple[AuthorChoice, ...] = ()
    """Those of its fixes that have not been overruled."""
    overruled: tuple[AuthorChoice, ...] = ()
    """Those that a ruling has overruled. It changes no text, so their words may still be in the spec."""

    @property
    def seat(self) -> int:
        """Of the reviewer who confirms it."""
        return self.raised.seat or 1

    @property
    def id(self) -> str:
        return self.raised.id

    @property
    def title(self) -> str:
        return self.raised.title

    @property
    def ruled_fix(self) -> bool:
        return self.ruling is not None and self.ruling.decision is Decision.FIX

    @property
    def likely_ruling(self) -> Decision | None:
        """How the person has probably ruled on this fault already, under another point."""
        return self.resembles.decision if self.resembles and self.resembles.likely_same else None

    @property
    def accepted_events(self) -> list[BaseEvent]:
        """Those of its thread that took effect, and were not set aside with a warning."""
        return [entry.event for entry in self.thread if not entry.warning]

    @property
    def decides(self) -> list[str]:
        """What its fixes decided for the author, without what they only assumed."""
        return [choice.text for choice in self.choices if not choice.is_assumption]

    @property
    def unconfirmed_choices(self) -> list[AuthorChoice]:
        return [choice for choice in self.choices if not choice.confirmed]

    @property
    def added_questions(self) -> list[str]:
        """What agents have asked the person under it since the person last acted on it."""
        events = (entry.event for entry in self.thread if entry.event.seq > self.person_seq)
        return [event.text for event in events if isinstance(event, QuestionAdded)]

    @property
    def other_assumptions(self) -> list[str]:
        """Those that are not among its `choices`, as when the point itself rests on one."""
        listed = {choice.text for choice in self.choices}
        return [note.text for note in self.assumptions if note.text not in listed]


@dataclass(frozen=True)
class Question:
    """Something a person asked the reviewer. It blocks nothing, and no turn's prompt has it."""

    asked: Asked
    thread: tuple[Entry, ...] = ()
    answer: Answered | None = None
    became: str | None = None
    """The point that was made of it."""

    @property
    def id(self) -> str:
        return self.asked.question


@dataclass(frozen=True)
class Settings:
    spec_name: str = "spec"
    reviewers: tuple[str, ...] = ()
    implementer: str = ""
    rounds: int = 3
    fail_on: Priority = Priority.MEDIUM
    budget_usd: float | None = None
    seq: int = 0
    """When they were set."""
    lenses: tuple[tuple[str, ...], ...] = ()
    pattern: Pattern = Pattern.DEBATE
    judge: str | None = None
    supervisor: str | None = None

    @property
    def seats(self) -> range:
        return range(1, max(1, len(self.reviewers)) + 1)

    def lenses_of(self, seat: int) -> tuple[str, ...]:
        return self.lenses[seat - 1] if 0 < seat <= len(self.lenses) else ()

    def name_of(self, role: Role, seat: int | None) -> str:
        """Such as "reviewer 2 (security)", where there are several."""
        if role is not Role.REVIEWER or len(self.seats) == 1 or seat is None:
            return role
        return f"reviewer {seat}" + (
            f" ({', '.join(self.lenses_of(seat))})" if self.lenses_of(seat) else ""
        )

    def agent_of(self, seat: int | None) -> str:
        return self.implementer if seat is None else "".join(self.reviewers[seat - 1 : seat])


@dataclass(frozen=True)
class State:
    seq: int = 0
    round: int = 0
    settings: Settings = Settings()
    points: Mapping[str, Point] = field(default_factory=lambda: MappingProxyType({}))
    """In the order raised."""
    kept_fixes: tuple[FixAttempt, ...] = ()
    """Those that changed the text, and have not been reverted."""
    changes: Mapping[int, Change] = field(default_factory=lambda: MappingProxyType({}))
    """Everything that changed the text, by `seq`."""
    marks: tuple[Mark, ...] = ()
    applied: tuple[Applied, ...] = ()
    """Those that have not been undone."""
    precedents: tuple[Precedent, ...] = ()
    questions: Mapping[str, Question] = field(default_factory=lambda: MappingProxyType({}))
    notes: tuple[Steered, ...] = ()
    """Those that no completed turn has seen."""
    assumptions: tuple[Assumption, ...] = ()
    settled: tuple[SettledDecision, ...] = ()
    memos: tuple[Memo, ...] = ()
    readings: Mapping[int, Noted] = field(default_factory=lambda: MappingProxyType({}))
    """The free notes of each seat."""
    warnings: tuple[str, ...] = ()
    calls: tuple[CallEnded, ...] = ()
    implementer_turns: int = 0
    has_read: frozenset[int] = frozenset()
    """The seats that have made their first pass."""
    has_checked: frozenset[int] = frozenset()
    """Those that have given their verdicts since the implementer last went."""
    judged: Judged | None = None
    """Since the implementer last went."""
    converged: Judged | None = None
    routed: Routed | None = None
    """A choice that no turn has followed yet."""
    heard_from: frozenset[tuple[Role, str]] = frozenset()
    """The role and actor of every completed turn."""
    saved_calls: tuple[CallEnded, ...] = ()
    """Replies that were paid for, and have not been used yet."""
    failures: tuple[TurnFailed, ...] = ()
    """Of turns that are still due, in order of seat."""
    stopped: Stopped | None = None
    last_entry: Entry | None = None

    @cached_property
    def usage(self) -> Usage:
        """Its cost is unknown if that of any call is."""
        return sum((call.usage for call in self.calls), Usage(cost_usd=0))

    @property
    def known_cost(self) -> float:
        return sum(call.usage.cost_usd or 0 for call in self.calls)

    @property
    def breakdown(self) -> TurnFailed | None:
        """The failure, unless it is only that the person quit."""
        return next(
            (failure for failure in self.failures if failure.kind is not FailureKind.INTERRUPTED),
            None,
        )

    @property
    def failure(self) -> TurnFailed | None:
        return self.breakdown or next(iter(self.failures), None)

    def is_hidden_from(self, seat: int | None, event: BaseEvent) -> bool:
        """The members of a panel work blind."""
        return (
            self.settings.pattern is Pattern.PANEL
            and seat is not None
            and event.seat not in (None, seat)
        )

    def was_given_up(self, point: Point) -> bool:
        """A blocker that was closed with no change to the text."""
        closed = point.status.finished and point.status is not Status.RESOLVED and not point.repeats
        return (
            closed
            and point.priority.rank >= self.settings.fail_on.rank
            and self.kept_fix_of(point.id) is None
        )

    @cached_property
    def unfinished(self) -> tuple[Point, ...]:
        return tuple(point for point in self.points.values() if not point.status.finished)

    def waiting_for(self, role: Role) -> list[Point]:
        return [point for point in self.unfinished if point.status.waits_for is role]

    def blocks(self, point: Point) -> bool:
        urgent = point.priority.rank >= self.settings.fail_on.rank
        person_insists = (
            point.flagged_by_person or point.ruled_fix or point.likely_ruling is Decision.FIX
        )
        return not point.status.finished and (urgent or person_insists)

    def is_minor(self, point: Point) -> bool:
        """Whether it is a LOW point that blocks nothing. Those are shown folded, and never call for the person."""
        return point.priority is Priority.LOW and not self.blocks(point)

    @cached_property
    def needing_person(self) -> tuple[Point, ...]:
        """The flagged points that call for a decision."""
        return tuple(point for point in self.waiting_for(Role.PERSON) if not self.is_minor(point))

    @cached_property
    def to_confirm(self) -> tuple[Point, ...]:
        """The points whose fixes decided or assumed something that the person has not agreed to."""
        return tuple(
            point for point in self.points.values() if point.choices and point.unconfirmed_choices
        )

    @property
    def general_assumptions(self) -> list[str]:
        """What the implementer assumed without saying for which point. Any of its fixes may rest on it."""
        return [
            note.text
            for note in self.assumptions
            if note.role is Role.IMPLEMENTER and not note.about
        ]

    @property
    def own_rulings(self) -> list[tuple[Point, Ruling]]:
        """Those that a person made in this review and that still stand, oldest first."""
        ruled = [(point, point.ruling) for point in self.points.values() if point.ruling]
        return sorted(
            (pair for pair in ruled if pair[1].role is Role.PERSON), key=lambda pair: pair[1].seq
        )

    @cached_property
    def unapplied_points(self) -> tuple[Point, ...]:
        """Those with a fix that is not in the person's file."""
        last = self.applied[-1] if self.applied else None
        ids = (
            fix.id
            for fix in self.kept_fixes
            if last is None or fix.seq > last.seq or fix.id in last.left_out
        )
        return tuple(self.points[name] for name in dict.fromkeys(ids))

    def resting_on(self, fixed: Sequence[Point]) -> list[Point]:
        """These points, and those whose fixes have no edits but theirs."""
        ids = {point.id for point in fixed}
        relying = [
            p for p in self.points.values() if p.last_fix and ids.intersection(p.last_fix.relies_on)
        ]
        return [*fixed, *(point for point in relying if point.id not in ids)]

    def kept_fix_of(self, point_id: str) -> FixAttempt | None:
        """The latest."""
        return next((fix for fix in reversed(self.kept_fixes) if fix.id == point_id), None)

    def next_point_id(self, round_number: int, skip: int = 0) -> str:
        prefix = f"R{round_number}-"
        return f"{prefix}{sum(known.startswith(prefix) for known in self.points) + skip + 1:02d}"
