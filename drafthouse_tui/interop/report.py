"""The object that `--json` prints. Programs depend on every field: add to it, never change it."""

from typing import Any, TypeVar

from drafthouse_tui.debate.events import CallEnded, Evidence
from drafthouse_tui.debate.outcome import model_notice, momentum, standing
from drafthouse_tui.debate.state import Entry, Point, Question, State
from drafthouse_tui.debate.vocabulary import (
    Advice,
    CallPurpose,
    CallResult,
    Decision,
    Momentum,
    Outcome,
    Pattern,
    Priority,
    Reception,
    Role,
    Status,
)
from drafthouse_tui.models import Frozen, Usage
from drafthouse_tui.store.history import Step
from drafthouse_tui.store.record import Record
from drafthouse_tui.views.wording import describe


class UsageReport(Frozen):
    input_tokens: int
    cached_tokens: int
    output_tokens: int
    estimated: bool
    cost_usd: float | None


class CallReport(Frozen):
    round: int
    role: Role
    seat: int | None
    actor: str
    purpose: CallPurpose
    result: CallResult
    seconds: float
    context_tokens: int
    context_window: int | None
    usage: UsageReport


class EntryReport(Frozen):
    id: str
    event: str
    seq: int
    round: int
    role: Role
    actor: str
    text: str
    status: Status | None


class RecommendationReport(Frozen):
    advice: Advice
    option: str
    reasons: list[str]


class RepeatReport(Frozen):
    review: str
    point: str


class ResemblanceReport(Frozen):
    review: str
    point: str
    decision: Decision
    text: str


class PointReport(Frozen):
    id: str
    title: str
    status: Status
    priority: Priority
    location: str
    quotes: list[str]
    grounded: bool
    outdated: bool
    evidence: list[Evidence]
    seat: int | None
    duplicates: list[str]
    repeats: RepeatReport | None
    resembles: ResemblanceReport | None
    decides: list[str]
    assumptions: list[str]
    unconfirmed: list[str]
    given_up: bool
    recommendation: RecommendationReport | None
    options: list[str]
    thread: list[EntryReport]


class QuestionReport(Frozen):
    id: str
    outcome: Reception | None
    point: str | None
    thread: list[EntryReport]


class ReviewerReport(Frozen):
    seat: int
    actor: str
    lenses: list[str]


class Report(Frozen):
    id: str
    path: str
    outcome: Outcome
    reason: str
    notice: str | None
    round: int
    pattern: Pattern
    progress: Momentum
    converged: str | None
    reviewers: list[ReviewerReport]
    points: list[PointReport]
    questions: list[QuestionReport]
    running: bool
    unapplied_changes: bool
    original_changed: bool
    warnings: list[str]
    usage: UsageReport
    budget_usd: float | None
    calls: list[CallReport]


def report(record: Record, step: Step) -> dict[str, Any]:
    state = step.state
    result = standing(step.state)
    settings = step.state.settings
    has_file = bool(record.manifest.original.path) and not record.is_foreign
    return Report(
        id=record.folder.name,
        path=str(record.folder),
        outcome=result.outcome,
        reason=result.reason,
        notice=model_notice(state),
        round=state.round,
        pattern=settings.pattern,
        progress=momentum(state),
        converged=state.converged.reason if state.converged else None,
        reviewers=[
            ReviewerReport(seat=n, actor=settings.agent_of(n), lenses=[*settings.lenses_of(n)])
            for n in settings.seats
        ],
        points=[_point(point, state, record.folder.name) for point in state.points.values()],
        questions=[_question(question) for question in state.questions.values()],
        running=record.is_running,
        unapplied_changes=record.spec_at(step) != record.original_text(),
        original_changed=has_file and record.text_in_file() != record.original_text(),
        warnings=list(state.warnings),
        usage=_usage(state.usage),
        budget_usd=settings.budget_usd,
        calls=[_call(call) for call in state.calls],
    ).model_dump()


_R = TypeVar("_R", bound=Frozen)


def _from(kind: type[_R], source: object, **given: object) -> _R:
    """Fields that are not given are the source's own, by the same name."""
    return kind.model_validate(
        {
            name: given[name] if name in given else getattr(source, name)
            for name in kind.model_fields
        }
    )


def _usage(usage: Usage) -> UsageReport:
    return _from(
        UsageReport, usage, cost_usd=None if usage.cost_usd is None else round(usage.cost_usd, 6)
    )


def _call(call: CallEnded) -> CallReport:
    usage = call.usage
    return _from(
        CallReport,
        call,
        usage=_usage(usage),
        context_tokens=usage.context_tokens,
        context_window=usage.context_window,
    )


def _point(point: Point, state: State, review_id: str) -> PointReport:
    repeats = point.repeats
    resembles = point.resembles
    return _from(
        PointReport,
        point.raised,
        status=point.status,
        priority=point.priority,
        outdated=point.outdated is not None,
        evidence=point.last_fix.evidence if point.last_fix else [],
        duplicates=point.duplicates,
        repeats=repeats and _from(RepeatReport, repeats, review=repeats.review or review_id),
        resembles=resembles
        and _from(ResemblanceReport, resembles, review=resembles.review or review_id),
        decides=point.decides,
        assumptions=[choice.text for choice in point.choices if choice.is_assumption],
        unconfirmed=[choice.text for choice in point.unconfirmed_choices],
        given_up=state.was_given_up(point),
        recommendation=point.advice and _from(RecommendationReport, point.advice),
        options=point.options,
        thread=list(map(_entry, point.thread)),
    )


def _question(question: Question) -> QuestionReport:
    outcome = question.answer.outcome if question.answer else None
    return QuestionReport(
        id=question.id,
        outcome=outcome,
        point=question.became,
        thread=list(map(_entry, question.thread)),
    )


def _entry(entry: Entry) -> EntryReport:
    return _from(
        EntryReport, entry.event, id=entry.id, text=describe(entry).body, status=entry.status
    )
