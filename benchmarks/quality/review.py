"""Reads what the benchmark needs to know of a review from its JSON and its record."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from pydantic import BaseModel

from benchmarks.quality.tokens import Tokens, tokens_of
from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.jsonl import load_events
from drafthouse_tui.debate.vocabulary import (
    CallPurpose,
    CallResult,
    Outcome,
    Priority,
    Role,
    Status,
)


class Entry(BaseModel):
    """Holds one entry of a point's thread."""

    event: str
    round: int
    text: str


class Point(BaseModel):
    """Holds one point, as `--json` gives it."""

    id: str
    title: str
    status: Status
    priority: Priority
    location: str
    quotes: list[str]
    thread: list[Entry]
    decides: list[str]
    assumptions: list[str]
    unconfirmed: list[str]

    @property
    def body(self) -> str:
        """Return the reviewer's explanation, which is the first entry of the thread."""
        return self.thread[0].text

    @property
    def was_rejected(self) -> bool:
        """Return whether the implementer ever rejected the point, whatever came of that."""
        return any(entry.event == "issue_rejected" for entry in self.thread)


class Report(BaseModel):
    """Holds the object that `--json` prints."""

    path: Path
    outcome: Outcome
    reason: str
    points: list[Point]


class Stage(StrEnum):
    """Names the kinds of call that a review makes, as the tables show them."""

    FIRST_READING = "First reading"
    IMPLEMENTER = "Implementer"
    CHECK = "Check"
    OTHER = "Other"


@dataclass(frozen=True)
class Call:
    """Holds a call that was answered.

    Failed ones are left out, so that the figures do not depend on an outage.
    """

    stage: Stage
    is_repair: bool
    tokens: Tokens


@dataclass(frozen=True)
class Fix:
    """Holds a point, and the changes that were kept for it."""

    point: Point
    diffs: list[str]


@dataclass(frozen=True)
class Review:
    """Holds the finished review of one case."""

    points: list[Point]
    fixes: list[Fix]
    calls: list[Call]
    final_text: str
    rounds: int

    @property
    def first_points(self) -> list[Point]:
        """Return the points of the first round, which are the ones compared with the chat."""
        return [point for point in self.points if point.thread[0].round == 1]


def read_review(report: Report, spec_name: str) -> Review:
    """Add to a report what only the review's folder has: diffs, calls and the final text."""
    events = load_events(_read(report.path / "debate.jsonl"))
    settings = [event for event in events if isinstance(event, ev.Configured)]
    calls = [event for event in events if isinstance(event, ev.CallEnded)]
    attempts = [event for event in events if isinstance(event, ev.FixAttempt)]
    fixes = [Fix(point, _kept_diffs(point, attempts)) for point in report.points]
    return Review(
        points=report.points,
        fixes=[fix for fix in fixes if fix.diffs],
        calls=[_call(call, report.path) for call in calls if call.result is not CallResult.FAILED],
        final_text=_read(report.path / spec_name),
        rounds=settings[-1].rounds,
    )


def _kept_diffs(point: Point, attempts: list[ev.FixAttempt]) -> list[str]:
    """Return the diffs of a point's fixes.

    A fix with no edits of its own counts if another point's edits proved it.
    """
    own = [attempt for attempt in attempts if attempt.id == point.id]
    return [
        attempt.diff for attempt in own if attempt.edits or (attempt.proven and attempt.relies_on)
    ]


def _call(call: ev.CallEnded, folder: Path) -> Call:
    prompt = _read(folder / call.prompt_file)
    reply = _read(folder / call.reply_file)
    tokens = tokens_of(call.usage, prompt, reply)
    return Call(_stage_of(call), call.purpose is CallPurpose.REPAIR, tokens)


def _stage_of(call: ev.CallEnded) -> Stage:
    if call.role is Role.IMPLEMENTER:
        return Stage.IMPLEMENTER
    if call.role is not Role.REVIEWER:
        return Stage.OTHER
    return Stage.FIRST_READING if call.round <= 1 else Stage.CHECK


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8")
