"""The object that `--json` prints. Programs depend on every field: add to it, never change it."""

from typing import Any

from drafthouse_tui.debate.events import CallEnded, Usage
from drafthouse_tui.debate.routing import model_notice, momentum, standing
from drafthouse_tui.debate.state import Entry, Point, Question, State
from drafthouse_tui.debate.wording import describe
from drafthouse_tui.engine.history import Step
from drafthouse_tui.engine.record import Record
from drafthouse_tui.store.lock import has_writer
from drafthouse_tui.store.original import has_changed


def report(record: Record, step: Step) -> dict[str, Any]:
    state, result = step.state, standing(step.state)
    return {
        "id": record.folder.name,
        "path": str(record.folder),
        "outcome": result.outcome,
        "reason": result.reason,
        "notice": model_notice(state),
        "round": state.round,
        "pattern": state.settings.pattern,
        "progress": momentum(state),
        "converged": state.converged and state.converged.reason,
        "reviewers": [
            {"seat": seat, "actor": state.settings.agent_of(seat), "lenses": list(state.settings.lenses_of(seat))}
            for seat in state.settings.seats
        ],
        "points": [_point(point, state) for point in state.points.values()],
        "questions": [_question(question) for question in state.questions.values()],
        "running": not record.writable and has_writer(record.folder),
        "unapplied_changes": record.spec_at(step) != record.original_text(),
        "original_changed": has_changed(record.manifest.original),
        "warnings": list(state.warnings),
        "usage": _usage(state.usage),
        "budget_usd": state.settings.budget_usd,
        "calls": [_call(call) for call in state.calls],
    }


def _usage(usage: Usage) -> dict[str, Any]:
    counts = usage.model_dump(include={"input_tokens", "cached_tokens", "output_tokens", "estimated"})
    return {**counts, "cost_usd": None if usage.cost_usd is None else round(usage.cost_usd, 6)}


def _call(call: CallEnded) -> dict[str, Any]:
    about = call.model_dump(include={"round", "role", "seat", "actor", "purpose", "result", "seconds"})
    return {**about, **call.usage.model_dump(include={"context_tokens", "context_window"}), "usage": _usage(call.usage)}


def _point(point: Point, state: State) -> dict[str, Any]:
    return {
        "id": point.id,
        "title": point.title,
        "status": point.status,
        "priority": point.priority,
        "location": point.raised.location,
        "quotes": list(point.raised.quotes),
        "grounded": point.raised.grounded,
        "evidence": [claim.model_dump() for claim in point.last_fix.evidence] if point.last_fix else [],
        "outdated": point.outdated is not None,
        "seat": point.raised.seat,
        "duplicates": list(point.duplicates),
        "given_up": state.was_given_up(point),
        "recommendation": point.advice and point.advice.model_dump(include={"advice", "option", "reasons"}),
        "options": list(point.options),
        "thread": [_entry(entry) for entry in point.thread],
    }


def _question(question: Question) -> dict[str, Any]:
    return {
        "id": question.id,
        "outcome": question.answer and question.answer.outcome,
        "point": question.became,
        "thread": [_entry(entry) for entry in question.thread],
    }


def _entry(entry: Entry) -> dict[str, Any]:
    event = entry.event
    return {
        "id": entry.id,
        "event": event.event,
        "seq": event.seq,
        "round": event.round,
        "role": event.role,
        "actor": event.actor,
        "text": describe(entry).body,
        "status": entry.status,
    }
