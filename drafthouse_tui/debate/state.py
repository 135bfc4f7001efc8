"""Describes what the events of a review add up to. It is immutable all the way down."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from types import MappingProxyType
from typing import TypeVar

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.marks import Marks
from drafthouse_tui.debate.threads import AuthorChoice, Entry, Outdated, Point, Question, Revocable
from drafthouse_tui.debate.vocabulary import Decision, Pattern, Priority, Role, Status
from drafthouse_tui.models import Usage

__all__ = [
    "AuthorChoice",
    "Entry",
    "Outdated",
    "Point",
    "Question",
    "Revocable",
    "Settings",
    "State",
]

_Key = TypeVar("_Key")
_Value = TypeVar("_Value")


@dataclass(frozen=True)
class Settings:
    """Holds the settings that the course and the outcome of a review depend on."""

    spec_name: str = "spec"
    reviewers: tuple[str, ...] = ()
    implementer: str = ""
    author_revises: bool = False
    rounds: int = 3
    fail_on: Priority = Priority.MEDIUM
    budget_usd: float | None = None
    seq: int = 0
    """The event that set them."""
    lenses: tuple[tuple[str, ...], ...] = ()
    pattern: Pattern = Pattern.DEBATE
    judge: str | None = None
    supervisor: str | None = None

    @property
    def has_documents(self) -> bool:
        """Say whether the design is a folder, whose locations start with a document's name."""
        return self.spec_name.endswith("/")

    @property
    def seats(self) -> range:
        """Return the numbers of the reviewers' seats, from 1. There is always at least one."""
        return range(1, max(1, len(self.reviewers)) + 1)

    def lenses_of(self, seat: int) -> tuple[str, ...]:
        """Return the names of the lenses that a seat reviews through."""
        return self.lenses[seat - 1] if 0 < seat <= len(self.lenses) else ()

    def name_of(self, role: Role, seat: int | None) -> str:
        """Return what to call a speaker: its role, or "reviewer 2 (security)" among several."""
        if role is not Role.REVIEWER or len(self.seats) == 1 or seat is None:
            return role
        if lenses := self.lenses_of(seat):
            return f"reviewer {seat} ({', '.join(lenses)})"
        return f"reviewer {seat}"

    def agent_of(self, seat: int | None) -> str:
        """Return the agent in a reviewer's seat, or for None the implementer."""
        if seat is None:
            return self.implementer
        return self.reviewers[seat - 1] if 0 < seat <= len(self.reviewers) else ""


def _empty_mapping() -> MappingProxyType[_Key, _Value]:
    return MappingProxyType({})


@dataclass(frozen=True)
class State:
    """Holds everything that is known about a review after some event. Only the fold makes one."""

    seq: int = 0
    """The number of the latest event."""
    round: int = 0
    settings: Settings = Settings()
    points: MappingProxyType[str, Point] = field(default_factory=_empty_mapping)
    """The points by ID, in the order in which they were raised."""
    point_counts: MappingProxyType[str, int] = field(default_factory=_empty_mapping)
    """How many IDs of points begin with each prefix, such as `R1-`."""
    kept_fixes: tuple[ev.FixAttempt, ...] = ()
    """The fixes that changed the text, and have not been reverted."""
    latest_kept_fixes: MappingProxyType[str, ev.FixAttempt] = field(default_factory=_empty_mapping)
    """The last of `kept_fixes` for each point that has one."""
    changes: MappingProxyType[int, ev.Change] = field(default_factory=_empty_mapping)
    """Everything that changed the text, by `seq`."""
    marks: Marks = field(default_factory=Marks)
    applied: tuple[ev.Applied, ...] = ()
    """The applies that have not been undone."""
    precedents: tuple[ev.Precedent, ...] = ()
    revocable: tuple[Revocable, ...] = ()
    """The person's rulings and confirmations that have not been taken back, oldest first."""
    seen_seq: int = 0
    """The last event that the prompt of any completed turn reflected."""
    questions: MappingProxyType[str, Question] = field(default_factory=_empty_mapping)
    notes: tuple[ev.Steered, ...] = ()
    """The person's notes that no completed turn has seen."""
    assumptions: tuple[ev.Assumption, ...] = ()
    settled: tuple[ev.SettledDecision, ...] = ()
    memos: tuple[ev.Memo, ...] = ()
    readings: MappingProxyType[int, ev.Noted] = field(default_factory=_empty_mapping)
    """The free notes of each seat."""
    warnings: tuple[str, ...] = ()
    calls: tuple[ev.CallEnded, ...] = ()
    usage: Usage = field(default_factory=lambda: Usage(cost_usd=0))
    """What all the calls used. Its cost is unknown if that of any call is."""
    implementer_turns: int = 0
    drafts: tuple[ev.Edited, ...] = ()
    """The author's new drafts, oldest first."""
    draft_rounds: int = 0
    """How many rounds a draft has ended, in place of a turn of the implementer's."""
    checked_up_to: MappingProxyType[int, int] = field(default_factory=_empty_mapping)
    """For each seat that has read the spec, the last event whose text it has judged."""
    has_read: frozenset[int] = frozenset()
    """The seats that have made their first pass."""
    has_checked: frozenset[int] = frozenset()
    """The seats that have given their verdicts since the implementer last went."""
    judged: ev.Judged | None = None
    """What the judge has said since the implementer last went."""
    converged: ev.Judged | None = None
    """The judge's word that the debate is over, while it stands."""
    routed: ev.Routed | None = None
    """A choice of who goes next that no turn has followed yet."""
    heard_from: frozenset[tuple[Role, str]] = frozenset()
    """The role and actor of every completed turn."""
    saved_calls: tuple[ev.CallEnded, ...] = ()
    """Replies that were paid for, and have not been used yet."""
    failures: tuple[ev.TurnFailed, ...] = ()
    """The failures of turns that are still due, in order of seat."""
    stopped: ev.Stopped | None = None

    @property
    def rounds_ended(self) -> int:
        """Return how many rounds are over. The next turn belongs to the one after them."""
        return self.implementer_turns + self.draft_rounds

    def has_draft_to_check(self, seat: int) -> bool:
        """Say whether a seat has read the spec, and has yet to judge the author's latest draft."""
        if not self.drafts or seat not in self.checked_up_to:
            return False
        return self.checked_up_to[seat] < self.drafts[-1].seq

    def seq_before_edits_since(self, point: Point) -> int | None:
        """Return the last event before people edited the text that a point was last judged on."""
        for change in self.changes.values():
            if isinstance(change, ev.Edited) and change.seq > point.baseline_seq:
                return change.seq - 1
        return None

    def answers_since_draft(self, point: Point) -> list[ev.BaseEvent]:
        """Return what agents have said about a point since the latest draft, counted or not."""
        draft_seq = self.drafts[-1].seq if self.drafts else 0
        answers = []
        for entry in point.thread:
            event = entry.event
            is_silence = isinstance(event, ev.SetAside) and not event.text
            is_an_agents = event.role in (Role.REVIEWER, Role.IMPLEMENTER)
            if event.seq > draft_seq and is_an_agents and not is_silence:
                answers.append(event)
        return answers

    @property
    def last_posted(self) -> int:
        """Return the `seq` of the latest posting on a pull request, or 0."""
        postings = (point.last_posting for point in self.points.values())
        return max((posting.seq for posting in postings if posting), default=0)

    @property
    def has_draft_since_posting(self) -> bool:
        """Say whether comments have been posted, and a recheck has come since."""
        return bool(self.drafts) and 0 < self.last_posted < self.drafts[-1].seq

    @property
    def known_cost(self) -> float:
        """Return the dollars spent on the calls whose cost is known."""
        return sum(call.usage.cost_usd or 0 for call in self.calls)

    @property
    def breakdown(self) -> ev.TurnFailed | None:
        """Return the first failure that is more than the person's quitting, or a client's."""
        for failure in self.failures:
            if failure.is_breakdown:
                return failure
        return None

    @property
    def failure(self) -> ev.TurnFailed | None:
        """Return the failure to report: a breakdown if there is one, or else an interruption."""
        if not self.failures:
            return None
        return self.breakdown or self.failures[0]

    def is_hidden_from(self, seat: int | None, event: ev.BaseEvent) -> bool:
        """Say whether a seat may not see an event, since the members of a panel work blind."""
        is_member = self.settings.pattern is Pattern.PANEL and seat is not None
        return is_member and event.seat not in (None, seat)

    def was_given_up(self, point: Point) -> bool:
        """Say whether a point that would block was closed with no change to the text."""
        if not point.status.finished or point.status is Status.RESOLVED or point.repeats:
            return False
        return self._is_urgent(point) and self.kept_fix_of(point.id) is None

    @cached_property
    def unfinished(self) -> tuple[Point, ...]:
        """Return the points that still wait for an agent or for the person."""
        return tuple(point for point in self.points.values() if not point.status.finished)

    def waiting_for(self, role: Role) -> list[Point]:
        """Return the points on which this role has the next word."""
        return [point for point in self.unfinished if point.status.waits_for is role]

    def blocks(self, point: Point) -> bool:
        """Say whether a point keeps the review from ending clean."""
        if point.status.finished:
            return False
        person_insists = (
            point.flagged_by_person or point.ruled_fix or point.likely_ruling is Decision.FIX
        )
        return person_insists or self._is_urgent(point)

    def _is_urgent(self, point: Point) -> bool:
        return point.priority.rank >= self.settings.fail_on.rank

    def is_minor(self, point: Point) -> bool:
        """Say whether it is a LOW point that blocks nothing.

        Those are shown folded, and never call for the person.
        """
        return point.priority is Priority.LOW and not self.blocks(point)

    @cached_property
    def needing_person(self) -> tuple[Point, ...]:
        """Return the flagged points that call for a decision."""
        return tuple(point for point in self.waiting_for(Role.PERSON) if not self.is_minor(point))

    @cached_property
    def to_confirm(self) -> tuple[Point, ...]:
        """Return the points whose fixes chose or assumed what the person has not agreed to."""
        with_choices = [point for point in self.points.values() if point.choices]
        return tuple(point for point in with_choices if point.unconfirmed_choices)

    @property
    def general_assumptions(self) -> list[str]:
        """Return what the implementer assumed without naming a point. Any fix may rest on it."""
        own = [note for note in self.assumptions if note.role is Role.IMPLEMENTER]
        return [note.text for note in own if not note.about]

    @property
    def own_rulings(self) -> list[tuple[Point, ev.Ruling]]:
        """Return the rulings that a person made in this review and that stand, oldest first."""
        ruled = []
        for point in self.points.values():
            if point.ruling and point.ruling.role is Role.PERSON:
                ruled.append((point, point.ruling))
        return sorted(ruled, key=lambda pair: pair[1].seq)

    @cached_property
    def unapplied_points(self) -> tuple[Point, ...]:
        """Return the points with a fix that is not in the person's file."""
        fixes: Sequence[ev.FixAttempt] = self.kept_fixes
        if self.applied:
            last = self.applied[-1]
            fixes = [fix for fix in fixes if fix.seq > last.seq or fix.id in last.left_out]
        point_ids = dict.fromkeys(fix.id for fix in fixes)
        return tuple(self.points[point_id] for point_id in point_ids)

    def resting_on(self, fixed: Sequence[Point]) -> list[Point]:
        """Return these points, and those whose fixes have no edits but theirs."""
        ids = {point.id for point in fixed}
        resting = list(fixed)
        for point in self.points.values():
            relies_on = point.last_fix.relies_on if point.last_fix else ()
            if point.id not in ids and ids.intersection(relies_on):
                resting.append(point)
        return resting

    def conversation_on(self, point_id: str) -> list[Question]:
        """Return the person's questions about a point, oldest first."""
        return [each for each in self.questions.values() if each.asked.about == point_id]

    def conversation_before(self, question_id: str) -> list[Question]:
        """Return the questions that this one follows on from, oldest first."""
        asked = self.questions[question_id].asked
        conversation = []
        while (
            earlier := self.questions.get(asked.follows or "")
        ) and earlier.asked.seq < asked.seq:
            conversation.append(earlier)
            asked = earlier.asked
        return conversation[::-1]

    def kept_fix_of(self, point_id: str) -> ev.FixAttempt | None:
        """Return a point's latest fix that changed the text and has not been reverted."""
        return self.latest_kept_fixes.get(point_id)

    def next_point_id(self, round_number: int, skip: int = 0) -> str:
        """Return the ID for a round's next new point, or for the one `skip` places after it."""
        prefix = f"R{round_number}-"
        number = self.point_counts.get(prefix, 0) + skip + 1
        return f"{prefix}{number:02d}"
