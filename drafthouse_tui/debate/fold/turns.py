"""Folds the events that say how calls and turns went, from which follows who goes next."""

from types import MappingProxyType
from typing import assert_never

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.copying import replace
from drafthouse_tui.debate.fold.threads import forget_attempts, same_speaker, with_points
from drafthouse_tui.debate.state import State
from drafthouse_tui.debate.turn_order import reviewer_turns, round_of_next_draft
from drafthouse_tui.debate.vocabulary import CallPurpose, CallResult, Convergence, Role
from drafthouse_tui.models import FailureKind

_NEEDING_REPAIR = (CallResult.FAULTY, CallResult.UNREADABLE)


def apply_turn_event(state: State, event: ev.AnyTurnEvent) -> State:
    """Return the state after an event about a call, a turn or the order of turns."""
    match event:
        case ev.CallEnded():
            return _end_call(state, event)
        case ev.TurnCompleted():
            return _complete_turn(state, event)
        case ev.TurnFailed():
            return _fail_turn(state, event)
        case ev.Judged():
            converged = event if event.verdict is Convergence.CONVERGED else None
            return replace(state, judged=event, converged=converged)
        case ev.Routed():
            return replace(state, routed=event)
        case ev.Stopped():
            return replace(state, stopped=event, failures=())
        case ev.RoundSignal():
            return state
        case _:
            assert_never(event)


def take_draft(state: State, draft: ev.Edited) -> State:
    """Count an author's new draft, which every reviewer that has read the spec is to check."""
    draft_rounds = round_of_next_draft(state) - 1 - state.implementer_turns
    return replace(
        state,
        drafts=(*state.drafts, draft),
        draft_rounds=draft_rounds,
        has_checked=frozenset(),
        converged=None,
        routed=None,
        stopped=None,
    )


def _end_call(state: State, call: ev.CallEnded) -> State:
    """Count what a call used, and save its reply if that is still to be used or repaired."""
    if call.purpose in (CallPurpose.TURN, CallPurpose.READING):
        state = forget_attempts(state, call)
    saved_calls = state.saved_calls
    awaits_repair = call.purpose is CallPurpose.TURN and call.result in _NEEDING_REPAIR
    if awaits_repair or call.result is CallResult.HELD:
        saved_calls = (*saved_calls, call)
    return replace(
        state, calls=(*state.calls, call), usage=state.usage + call.usage, saved_calls=saved_calls
    )


def _fail_turn(state: State, failure: ev.TurnFailed) -> State:
    # A retry asks afresh where the reply was unreadable, but does not pay again for a usable one.
    usable = []
    if failure.kind is not FailureKind.UNREADABLE:
        own_calls = [call for call in state.saved_calls if same_speaker(call, failure)]
        usable = [call for call in own_calls if call.result is CallResult.FAULTY]
    state = forget_attempts(state, failure)
    failures = sorted([*state.failures, failure], key=lambda each: each.seat or 0)
    return replace(
        state, failures=tuple(failures), saved_calls=(*state.saved_calls, *usable), stopped=None
    )


def _complete_turn(state: State, turn: ev.TurnCompleted) -> State:
    """Count a turn as taken, with all that its prompt showed.

    What a person did while the turn ran was not in its prompt, so that is still owed a turn.
    """
    if turn.role is Role.IMPLEMENTER:
        state = _after_implementer(state, turn)
    else:
        state = _after_reviewer(state, turn)
    state = forget_attempts(state, turn)
    notes = state.notes
    # A note is for every reviewer of the round.
    if notes and (turn.role is Role.IMPLEMENTER or not reviewer_turns(state)):
        notes = tuple(note for note in notes if note.seq > turn.seen_seq)
    heard_from = state.heard_from | {(turn.role, turn.actor)}
    seen_seq = max(state.seen_seq, turn.seen_seq)
    return replace(
        state, heard_from=heard_from, notes=notes, seen_seq=seen_seq, routed=None, stopped=None
    )


def _after_implementer(state: State, turn: ev.TurnCompleted) -> State:
    owed = [point for point in state.points.values() if point.earned_turn]
    seen = [point for point in owed if point.person_seq <= turn.seen_seq]
    state = with_points(state, [replace(point, earned_turn=False) for point in seen])
    return replace(
        state, implementer_turns=state.implementer_turns + 1, has_checked=frozenset(), judged=None
    )


def _after_reviewer(state: State, turn: ev.TurnCompleted) -> State:
    seat = turn.seat or 1
    checked_up_to = state.checked_up_to | {seat: _last_judged(state, turn)}
    state = replace(state, checked_up_to=MappingProxyType(checked_up_to))
    if seat not in state.has_read:
        return replace(state, has_read=state.has_read | {seat})
    owed = [point for point in state.points.values() if point.recheck and point.seat == seat]
    seen = [point for point in owed if point.person_seq <= turn.seen_seq]
    state = with_points(state, [replace(point, recheck=False) for point in seen])
    return replace(state, has_checked=state.has_checked | {seat})


def _last_judged(state: State, turn: ev.TurnCompleted) -> int:
    """Return the last event whose text a reviewer has judged, once this turn of theirs is done.

    A first reading gives no verdicts, so a draft that came after some of its points is still due.
    """
    seat = turn.seat or 1
    if seat not in state.has_read:
        raised = [point.raised.seq for point in state.unfinished if point.seat == seat]
        for draft in state.drafts:
            if raised and min(raised) < draft.seq:
                return min(turn.seen_seq, draft.seq - 1)
    return turn.seen_seq
