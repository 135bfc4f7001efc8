"""Builds the object that `--json` prints.

Programs depend on every field: add to it, and never change it. `make schemas` publishes it.
"""

from typing import Any, Literal

from drafthouse_tui.debate.citations import CitationVerdict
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
from drafthouse_tui.spec.document import read_document
from drafthouse_tui.store.history import Step
from drafthouse_tui.store.point_places import PointPlace, PointPlaces
from drafthouse_tui.store.source import ReviewSource, own_file_path
from drafthouse_tui.views.citations import Cited, cited_in
from drafthouse_tui.views.entries import describe

_COST_DECIMALS = 6


class UsageReport(Frozen):
    """Counts the tokens and the cost of one call, or of a whole review."""

    input_tokens: int
    cached_tokens: int
    output_tokens: int
    estimated: bool
    cost_usd: float | None


class CallReport(Frozen):
    """Describes one call to an agent."""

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
    """Describes one thing that was said or done in a thread."""

    id: str
    event: str
    seq: int
    round: int
    role: Role
    actor: str
    text: str
    status: Status | None


class RecommendationReport(Frozen):
    """Holds the judge's advice on a point."""

    advice: Advice
    option: str
    reasons: list[str]


class RepeatReport(Frozen):
    """Names the earlier point that a point repeats."""

    review: str
    point: str


class ResemblanceReport(Frozen):
    """Names an earlier point that a point looks like, with the ruling on it."""

    review: str
    point: str
    decision: Decision
    text: str


class CitationReport(Frozen):
    """Names some lines of code that an entry of a thread cites, and says whether they existed."""

    entry: str
    file: str
    line: int
    last_line: int
    verdict: CitationVerdict


class PointReport(Frozen):
    """Describes a point as it stands, with its thread."""

    id: str
    title: str
    status: Status
    priority: Priority
    location: str
    file: str | None
    line: int | None
    quotes: list[str]
    grounded: bool
    outdated: bool
    evidence: list[Evidence]
    citations: list[CitationReport]
    seat: int | None
    duplicates: list[str]
    repeats: RepeatReport | None
    resembles: ResemblanceReport | None
    decides: list[str]
    assumptions: list[str]
    unconfirmed: list[str]
    given_up: bool
    recommendation: RecommendationReport | None
    question: str
    asks_for: str
    options: list[str]
    thread: list[EntryReport]


class ProposalReport(Frozen):
    """Holds a ruling that an answer proposes."""

    decision: Decision
    text: str


class QuestionReport(Frozen):
    """Describes a question of the person, and what became of it."""

    id: str
    outcome: Literal[Reception.AGREE, Reception.QUALIFY, Reception.DECLINE] | None
    """The answer's verdict. The answer to an open question has none."""
    answered: bool
    proposal: ProposalReport | None
    about: str | None
    follows: str | None
    point: str | None
    thread: list[EntryReport]


class ReviewerReport(Frozen):
    """Says which agent has a seat, and what it looks for."""

    seat: int
    actor: str
    lenses: list[str]


class Report(Frozen):
    """Describes a whole review at one step."""

    id: str
    path: str
    outcome: Outcome
    reason: str
    notice: str | None
    round: int
    pattern: Pattern
    progress: Momentum
    converged: str | None
    documents: list[str]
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


def report(source: ReviewSource, step: Step) -> dict[str, Any]:
    """Return the report on a review at a step, as plain data that is ready for JSON."""
    state = step.state
    result = standing(state)
    settings = state.settings
    review_id = source.folder.name
    original_text = source.original_text()
    in_file = source.text_in_file()
    is_of_a_ref = source.manifest is not None and bool(source.manifest.original.reference)
    has_own_file = own_file_path(source) is not None and not is_of_a_ref
    working_copy = source.document_at(step)
    own_text = read_document(in_file or original_text, working_copy.syntax)
    places = PointPlaces(state, working_copy, own_text)
    return Report(
        id=review_id,
        path=str(source.folder),
        outcome=result.outcome,
        reason=result.reason,
        notice=model_notice(state),
        round=state.round,
        pattern=settings.pattern,
        progress=momentum(state),
        converged=state.converged.reason if state.converged else None,
        documents=[file.name or settings.spec_name for file in working_copy.files],
        reviewers=[_reviewer(state, seat) for seat in settings.seats],
        points=[
            _point(point, places.of(point), state, review_id) for point in state.points.values()
        ],
        questions=[_question(question) for question in state.questions.values()],
        running=source.is_running,
        unapplied_changes=source.spec_at(step) != original_text,
        original_changed=has_own_file and in_file != original_text,
        warnings=list(state.warnings),
        usage=_usage(state.usage),
        budget_usd=settings.budget_usd,
        calls=[_call(call) for call in state.calls],
    ).model_dump()


def _reviewer(state: State, seat: int) -> ReviewerReport:
    settings = state.settings
    lenses = list(settings.lenses_of(seat))
    return ReviewerReport(seat=seat, actor=settings.agent_of(seat), lenses=lenses)


def _usage(usage: Usage) -> UsageReport:
    return UsageReport(
        input_tokens=usage.input_tokens,
        cached_tokens=usage.cached_tokens,
        output_tokens=usage.output_tokens,
        estimated=usage.estimated,
        cost_usd=None if usage.cost_usd is None else round(usage.cost_usd, _COST_DECIMALS),
    )


def _call(call: CallEnded) -> CallReport:
    return CallReport(
        round=call.round,
        role=call.role,
        seat=call.seat,
        actor=call.actor,
        purpose=call.purpose,
        result=call.result,
        seconds=call.seconds,
        context_tokens=call.usage.context_tokens,
        context_window=call.usage.context_window,
        usage=_usage(call.usage),
    )


def _point(point: Point, place: PointPlace, state: State, review_id: str) -> PointReport:
    raised = point.raised
    return PointReport(
        id=raised.id,
        title=point.title,
        status=point.status,
        priority=point.priority,
        location=raised.location,
        file=None if place.file is None else place.file or state.settings.spec_name,
        line=place.first_line,
        quotes=list(raised.quotes),
        grounded=raised.grounded,
        outdated=point.outdated is not None,
        evidence=list(point.last_fix.evidence) if point.last_fix else [],
        citations=[_citation(cited) for cited in cited_in(point.thread)],
        seat=raised.seat,
        duplicates=list(point.duplicates),
        repeats=_repeat(point, review_id),
        resembles=_resemblance(point, review_id),
        decides=list(point.decides),
        assumptions=[choice.text for choice in point.choices if choice.is_assumption],
        unconfirmed=[choice.text for choice in point.unconfirmed_choices],
        given_up=state.was_given_up(point),
        recommendation=_recommendation(point),
        question=point.question,
        asks_for=point.asks_for,
        options=list(point.options),
        thread=[_entry(entry) for entry in point.standing_thread],
    )


def _citation(cited: Cited) -> CitationReport:
    citation = cited.citation
    return CitationReport(
        entry=cited.entry.id,
        file=citation.file,
        line=citation.line,
        last_line=citation.last_line,
        verdict=citation.verdict,
    )


def _repeat(point: Point, review_id: str) -> RepeatReport | None:
    earlier = point.repeats
    if earlier is None:
        return None
    return RepeatReport(review=earlier.review or review_id, point=earlier.point)


def _resemblance(point: Point, review_id: str) -> ResemblanceReport | None:
    earlier = point.resembles
    if earlier is None:
        return None
    return ResemblanceReport(
        review=earlier.review or review_id,
        point=earlier.point,
        decision=earlier.decision,
        text=earlier.text,
    )


def _recommendation(point: Point) -> RecommendationReport | None:
    given = point.advice
    if given is None:
        return None
    reasons = list(given.reasons)
    return RecommendationReport(advice=given.advice, option=given.option, reasons=reasons)


def _question(question: Question) -> QuestionReport:
    answer = question.answer
    proposal = None
    if answer and answer.proposal:
        proposal = ProposalReport(decision=answer.decision, text=answer.proposal)
    return QuestionReport(
        id=question.id,
        outcome=answer.outcome if answer and answer.outcome is not Reception.ANSWER else None,
        answered=answer is not None,
        proposal=proposal,
        about=question.asked.about,
        follows=question.asked.follows,
        point=question.became,
        thread=[_entry(entry) for entry in question.thread],
    )


def _entry(entry: Entry) -> EntryReport:
    event = entry.event
    return EntryReport(
        id=entry.id,
        event=event.event,
        seq=event.seq,
        round=event.round,
        role=event.role,
        actor=event.actor,
        text=describe(entry).body,
        status=entry.status,
    )
