"""Folds the events that add to the thread of a point or of a question, and all warnings."""

from collections.abc import Sequence
from types import MappingProxyType
from typing import NamedTuple, assert_never

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.copying import replace
from drafthouse_tui.debate.fold.places import change_text, point_marks, question_marks
from drafthouse_tui.debate.fold.taking_back import is_of_last_ruling, remember, restored
from drafthouse_tui.debate.points import advance, new_point, objection
from drafthouse_tui.debate.state import Entry, Point, Question, State
from drafthouse_tui.debate.vocabulary import CallPurpose, Role, Status

_TURN_CALLS = (CallPurpose.TURN, CallPurpose.REPAIR)


class Folded(NamedTuple):
    """Holds the state after one event, and the entry that says what the event did."""

    state: State
    entry: Entry


def apply_point_event(state: State, event: ev.AnyPointEvent) -> Folded:
    """Move a point as the rules in `points.py` say, and follow any change to the text."""
    before = state.points.get(event.id)
    in_recheck = before is not None and state.has_draft_to_check(before.seat)
    if reason := objection(before, event, in_recheck=in_recheck):
        return warn(state, event, reason, event.id)
    if isinstance(event, ev.Raised):
        return _raise_point(state, event)
    if isinstance(event, ev.TakenBack):
        return _take_back(state, event)
    before = state.points[event.id]
    point = _as_of_the_text_seen(advance(before, event), event, state)
    newly_flagged = point.status is Status.FLAGGED and before.status is not Status.FLAGGED
    entry = Entry(
        id=_next_entry_id(point),
        event=event,
        point_id=point.id,
        status=point.status,
        flagged_for=point.flag_cause if newly_flagged else None,
    )
    state = with_points(state, [_with_entry(point, entry)])
    if isinstance(event, ev.FixAttempt):
        if event.edits and event.proven:
            state = change_text(state, event)
    elif isinstance(event, ev.Reverted):
        state = change_text(state, event)
    elif isinstance(event, ev.Recommended):
        state = forget_attempts(state, event)
    elif isinstance(event, ev.Ruling | ev.ChoicesConfirmed):
        state = remember(state, event, before)
    return Folded(state, entry)


def _as_of_the_text_seen(point: Point, event: ev.BaseEvent, state: State) -> Point:
    """Date a reviewer's word from before any draft that came in while it was writing."""
    if not state.drafts or point.baseline_seq != event.seq or event.role is not Role.REVIEWER:
        return point
    turns = [call for call in state.calls if call.purpose in _TURN_CALLS]
    own = [call for call in turns if same_speaker(call, event)]
    if own and own[-1].seen_seq < state.drafts[-1].seq:
        return replace(point, baseline_seq=own[-1].seen_seq)
    return point


def _take_back(state: State, event: ev.TakenBack) -> Folded:
    if not is_of_last_ruling(state, event):
        return warn(state, event, "only the last ruling can be taken back", event.id)
    point = restored(state.points[event.id], state.revocable[-1])
    entry = Entry(id=_next_entry_id(point), event=event, point_id=point.id, status=point.status)
    state = replace(state, revocable=state.revocable[:-1])
    return Folded(with_points(state, [_with_entry(point, entry)]), entry)


def _raise_point(state: State, event: ev.Raised) -> Folded:
    is_first_reading = event.role is Role.REVIEWER and (event.seat or 1) not in state.has_read
    entry = Entry(id=event.id, event=event, point_id=event.id, status=Status.OPEN)
    point = new_point(event, entry, from_first_pass=is_first_reading or event.round == 1)
    point = _as_of_the_text_seen(point, event, state)
    round_name, dash, _ = event.id.partition("-")
    prefix = round_name + dash
    point_counts = state.point_counts | {prefix: state.point_counts.get(prefix, 0) + 1}
    state = replace(
        state,
        points=MappingProxyType(state.points | {point.id: point}),
        point_counts=MappingProxyType(point_counts),
        marks=state.marks.with_added(point_marks(event)),
    )
    if question := state.questions.get(event.from_question or ""):
        state = _with_question(state, replace(question, became=event.id))
    return Folded(state, entry)


def apply_question_event(state: State, event: ev.AnyQuestionEvent) -> Folded:
    """Begin the thread of a person's question, or add its answer or its failure."""
    question = state.questions.get(event.question)
    if isinstance(event, ev.Asked):
        if question:
            return warn(state, event, f"{event.question} already exists")
        state = replace(state, marks=state.marks.with_added(question_marks(event)))
        question = Question(event)
    elif question is None:
        return warn(state, event, f"{event.question} was never asked")
    elif isinstance(event, ev.Answered):
        question = replace(question, answer=event)
    elif not isinstance(event, ev.Unanswered):
        assert_never(event)
    entry = Entry(id=_next_entry_id(question), event=event, question_id=question.id)
    question = replace(question, thread=(*question.thread, entry))
    return Folded(_with_question(state, question), entry)


def set_aside(state: State, event: ev.SetAside) -> Folded:
    """Warn of a move that was set aside, and owe its agent another go if it was not at fault."""
    point = state.points.get(event.id or "")
    if point and event.ask_again:
        if point.status.waits_for is Role.REVIEWER:
            point = replace(point, person_seq=event.seq, recheck=True)
        else:
            point = replace(point, person_seq=event.seq, earned_turn=True)
        state = with_points(state, [point])
    return warn(state, event, event.reason, event.id)


def warn(state: State, event: ev.BaseEvent, reason: str, point_id: str | None = None) -> Folded:
    """Record why an event changed nothing, in the thread of its point if there is one."""
    warning = reason
    if event.role is not Role.ENGINE:
        speaker = state.settings.name_of(event.role, event.seat)
        warning = f"Round {event.round}, {speaker}: {reason}"
    state = replace(state, warnings=(*state.warnings, warning))
    point = state.points.get(point_id or "")
    if point is None:
        return Folded(state, Entry(f"E{event.seq}", event, warning=reason))
    entry = Entry(
        id=_next_entry_id(point),
        event=event,
        point_id=point.id,
        status=point.status,
        warning=reason,
    )
    return Folded(with_points(state, [_with_entry(point, entry)]), entry)


def link_points(state: State, link: ev.Linked) -> State:
    """Add a point to a group that looks like one finding. Each member lists all the others."""
    group = dict.fromkeys([link.same_as, *state.points[link.same_as].duplicates, link.id])
    linked = []
    for point_id in group:
        others = tuple(other for other in group if other != point_id)
        linked.append(replace(state.points[point_id], duplicates=others))
    return with_points(state, linked)


def forget_attempts(state: State, event: ev.BaseEvent) -> State:
    """Drop the saved replies and the failures of whoever made this event."""
    if not state.saved_calls and not state.failures:
        return state
    return replace(
        state,
        saved_calls=tuple(call for call in state.saved_calls if not same_speaker(call, event)),
        failures=tuple(failure for failure in state.failures if not same_speaker(failure, event)),
    )


def same_speaker(one: ev.BaseEvent, other: ev.BaseEvent) -> bool:
    """Say whether two events come from the same role and seat."""
    return one.role is other.role and one.seat == other.seat


def with_points(state: State, points: Sequence[Point]) -> State:
    """Return the state with these points in place of those that have their IDs."""
    if not points:
        return state
    changed = {point.id: point for point in points}
    return replace(state, points=MappingProxyType(state.points | changed))


def _with_question(state: State, question: Question) -> State:
    return replace(state, questions=MappingProxyType(state.questions | {question.id: question}))


def _with_entry(point: Point, entry: Entry) -> Point:
    return replace(point, thread=(*point.thread, entry))


def _next_entry_id(owner: Point | Question) -> str:
    return f"{owner.id}.{len(owner.thread) + 1}" if owner.thread else owner.id
