"""Turns events into state, by a pure left fold that never raises.

An event that is illegal, or that is not understood, changes nothing and becomes a warning.
"""

from collections.abc import Iterable
from types import MappingProxyType
from typing import assert_never, cast

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.copying import replace
from drafthouse_tui.debate.fold.places import change_text
from drafthouse_tui.debate.fold.threads import (
    Folded,
    apply_point_event,
    apply_question_event,
    link_points,
    set_aside,
    warn,
    with_points,
)
from drafthouse_tui.debate.fold.turns import apply_turn_event, take_draft
from drafthouse_tui.debate.points import with_assumption
from drafthouse_tui.debate.state import Entry, Settings, State
from drafthouse_tui.debate.vocabulary import FIRST_FORMAT, LATEST_FORMAT, EditSource, Role


def empty_state() -> State:
    """Return the state of a review before its first event."""
    return State()


def apply_event(state: State, event: ev.BaseEvent) -> State:
    """Return the state after one more event. For several, `fold` is quicker."""
    state, _ = fold(state, [event])
    return state


def fold(state: State, events: Iterable[ev.BaseEvent]) -> tuple[State, tuple[Entry, ...]]:
    """Return the state after these events, and an entry for each."""
    entries = []
    seq = state.seq
    round_number = state.round
    for event in events:
        state, entry = _apply(state, cast("ev.AnyEvent", event))
        entries.append(entry)
        seq = max(seq, event.seq)
        round_number = max(round_number, event.round)
    if entries:
        # No rule reads these two, so one copy of the state serves all the events.
        state = replace(state, seq=seq, round=round_number)
    return state, tuple(entries)


def _apply(state: State, event: ev.AnyEvent) -> Folded:
    """Pass an event to the part of the fold that handles its kind."""
    if isinstance(event, ev.PointEvent):
        return apply_point_event(state, event)
    if isinstance(event, ev.QuestionEvent):
        return apply_question_event(state, event)
    if isinstance(event, ev.SetAside):
        return set_aside(state, event)
    if isinstance(event, ev.Unreadable):
        return warn(state, event, f"line {event.seq} of debate.jsonl was skipped: {event.problem}")
    if reason := _objection(state, event):
        return warn(state, event, reason)
    if isinstance(event, ev.AnyTurnEvent):
        state = apply_turn_event(state, event)
    elif isinstance(event, ev.AnyNoteEvent):
        state = _apply_note(state, event)
    else:
        state = _apply_review_event(state, event)
    return Folded(state, Entry(f"E{event.seq}", event))


def _objection(state: State, event: ev.BaseEvent) -> str | None:
    """Return why an event that belongs to no thread cannot take effect, or None if it can."""
    match event:
        case ev.TurnCompleted():
            is_understood = event.role in (Role.REVIEWER, Role.IMPLEMENTER)
        case ev.Steered():
            is_understood = event.role is Role.PERSON
        case ev.Judged():
            is_understood = event.role is Role.JUDGE
        case ev.SchemaVersion():
            is_understood = FIRST_FORMAT <= event.version <= LATEST_FORMAT
        case ev.Linked():
            both_exist = event.id in state.points and event.same_as in state.points
            if both_exist and event.id != event.same_as:
                return None
            return f"{event.id} cannot be linked to {event.same_as}"
        case _:
            return None
    return None if is_understood else f"a '{event.event}' event was not understood"


def _apply_note(state: State, event: ev.AnyNoteEvent) -> State:
    match event:
        case ev.Steered():
            return replace(state, notes=(*state.notes, event))
        case ev.Assumption():
            about = [state.points[point_id] for point_id in event.about if point_id in state.points]
            state = with_points(state, [with_assumption(point, event) for point in about])
            return replace(state, assumptions=(*state.assumptions, event))
        case ev.SettledDecision():
            return replace(state, settled=(*state.settled, event))
        case ev.Memo():
            return replace(state, memos=(*state.memos, event))
        case ev.Noted():
            readings = state.readings | {event.seat or 1: event}
            return replace(state, readings=MappingProxyType(readings))
        case _:
            assert_never(event)


def _apply_review_event(state: State, event: ev.AnyReviewEvent) -> State:
    match event:
        case ev.Configured():
            return _configure(state, event)
        case ev.Edited():
            state = change_text(state, event)
            return take_draft(state, event) if event.source is EditSource.DRAFT else state
        case ev.Linked():
            return link_points(state, event)
        case ev.Applied():
            return replace(state, applied=(*state.applied, event))
        case ev.ApplyUndone():
            return replace(state, applied=state.applied[:-1])
        case ev.Precedent():
            return replace(state, precedents=(*state.precedents, event))
        case ev.SchemaVersion() | ev.Forked():
            return state
        case _:
            assert_never(event)


def _configure(state: State, event: ev.Configured) -> State:
    settings = Settings(
        spec_name=event.spec_name,
        reviewers=event.reviewers,
        implementer=event.implementer,
        author_revises=event.author_revises,
        rounds=event.rounds,
        fail_on=event.fail_on,
        budget_usd=event.budget_usd,
        seq=event.seq,
        lenses=event.lenses,
        pattern=event.pattern,
        judge=event.judge,
        supervisor=event.supervisor,
    )
    # More rounds are the person's word that the debate is not over.
    converged = state.converged if settings.rounds <= state.settings.rounds else None
    return replace(state, settings=settings, converged=converged)
