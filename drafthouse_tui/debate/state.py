"""What the events add up to. Immutable all the way down."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from types import MappingProxyType

from drafthouse_tui.debate.events import (
    Answered,
    Asked,
    Assumption,
    BaseEvent,
    CallEnded,
    Change,
    FixAttempt,
    Memo,
    Raised,
    Ruling,
    SettledDecision,
    Steered,
    Stopped,
    TurnFailed,
    Usage,
)
from drafthouse_tui.debate.marks import Mark
from drafthouse_tui.debate.vocabulary import Decision, FailureKind, FlagCause, Priority, Role, Status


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

    @property
    def id(self) -> str:
        return self.raised.id

    @property
    def title(self) -> str:
        return self.raised.title

    @property
    def ruled_fix(self) -> bool:
        return self.ruling is not None and self.ruling.decision is Decision.FIX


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
    questions: Mapping[str, Question] = field(default_factory=lambda: MappingProxyType({}))
    notes: tuple[Steered, ...] = ()
    """Those that no completed turn has seen."""
    assumptions: tuple[Assumption, ...] = ()
    settled: tuple[SettledDecision, ...] = ()
    memos: tuple[Memo, ...] = ()
    warnings: tuple[str, ...] = ()
    calls: tuple[CallEnded, ...] = ()
    implementer_turns: int = 0
    last_turn: Role | None = None
    """Whose turn completed last."""
    heard_from: frozenset[tuple[Role, str]] = frozenset()
    """The role and actor of every completed turn."""
    saved_call: CallEnded | None = None
    """A reply that was paid for, and whose turn has not completed."""
    failure: TurnFailed | None = None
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
        return self.failure if self.failure and self.failure.kind is not FailureKind.INTERRUPTED else None

    @cached_property
    def unfinished(self) -> tuple[Point, ...]:
        return tuple(point for point in self.points.values() if not point.status.finished)

    def waiting_for(self, role: Role) -> list[Point]:
        return [point for point in self.unfinished if point.status.waits_for is role]

    def blocks(self, point: Point) -> bool:
        urgent = point.priority.rank >= self.settings.fail_on.rank
        return not point.status.finished and (urgent or point.flagged_by_person)

    def kept_fix_of(self, point_id: str) -> FixAttempt | None:
        """The latest."""
        return next((fix for fix in reversed(self.kept_fixes) if fix.id == point_id), None)

    def next_point_id(self, round_number: int, skip: int = 0) -> str:
        prefix = f"R{round_number}-"
        return f"{prefix}{sum(known.startswith(prefix) for known in self.points) + skip + 1:02d}"
