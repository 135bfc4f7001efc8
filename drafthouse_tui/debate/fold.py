"""The projection from events to state: a pure left fold that never raises."""

from collections.abc import Iterable
from dataclasses import fields, replace
from types import MappingProxyType

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.places import change_text, mark_quotes
from drafthouse_tui.debate.points import advance, new_point, objection, with_assumption
from drafthouse_tui.debate.state import Entry, Point, Question, Settings, State
from drafthouse_tui.debate.turn_order import reviewer_turns
from drafthouse_tui.debate.vocabulary import CallPurpose, CallResult, Convergence, Role, Status
from drafthouse_tui.models import FailureKind


def empty_state() -> State:
    return State()


def apply_event(state: State, event: ev.BaseEvent) -> State:
    state = replace(
        state,
        seq=max(state.seq, event.seq),
        round=max(state.round, event.round),
        last_entry=Entry(f"E{event.seq}", event),
    )
    match event:
        case ev.PointEvent():
            return _move_point(state, event)
        case ev.QuestionEvent():
            return _move_question(state, event)
        case ev.SetAside():
            return _warn(
                _owe_another_go(state, event) if event.ask_again else state,
                event,
                event.reason,
                event.id,
            )
        case ev.Applied():
            return replace(state, applied=(*state.applied, event))
        case ev.ApplyUndone():
            return replace(state, applied=state.applied[:-1])
        case ev.Precedent():
            return replace(state, precedents=(*state.precedents, event))
        case ev.Edited():
            return change_text(state, event)
        case ev.Steered(role=Role.PERSON):
            return replace(state, notes=(*state.notes, event))
        case ev.Configured():
            settings = Settings(
                **{field.name: getattr(event, field.name) for field in fields(Settings)}
            )
            # More rounds are the person's word that the debate is not over.
            converged = state.converged if settings.rounds <= state.settings.rounds else None
            return replace(state, settings=settings, converged=converged)
        case ev.Linked():
            return _link(state, event)
        case ev.Judged(role=Role.JUDGE):
            return replace(
                state,
                judged=event,
                converged=event if event.verdict is Convergence.CONVERGED else None,
            )
        case ev.Routed():
            return replace(state, routed=event)
        case ev.Assumption():
            about = [state.points[known] for known in event.about if known in state.points]
            state = _with_points(state, [with_assumption(point, event) for point in about])
            return replace(state, assumptions=(*state.assumptions, event))
        case ev.SettledDecision():
            return replace(state, settled=(*state.settled, event))
        case ev.Memo():
            return replace(state, memos=(*state.memos, event))
        case ev.Noted():
            readings = MappingProxyType(dict(state.readings) | {event.seat or 1: event})
            return replace(state, readings=readings)
        case ev.CallEnded():
            return _end_call(state, event)
        case ev.TurnCompleted(role=Role.REVIEWER | Role.IMPLEMENTER):
            return _complete_turn(state, event)
        case ev.TurnFailed():
            return _fail_turn(state, event)
        case ev.Stopped():
            return replace(state, stopped=event, failures=())
        case ev.RoundSignal() | ev.Forked() | ev.SchemaVersion(version=ev.SCHEMA_VERSION):
            return state
        case ev.Unreadable():
            return _warn(
                state, event, f"line {event.seq} of debate.jsonl was skipped: {event.problem}"
            )
    return _warn(state, event, f"a '{event.event}' event was not understood")


def fold(state: State, events: Iterable[ev.BaseEvent]) -> tuple[State, tuple[Entry, ...]]:
    """The state after these events, and an entry for each."""
    entries = []
    for event in events:
        state = apply_event(state, event)
        if state.last_entry:
            entries.append(state.last_entry)
    return state, tuple(entries)


def _move_point(state: State, event: ev.PointEvent) -> State:
    before = state.points.get(event.id)
    if reason := objection(before, event):
        return _warn(state, event, reason, event.id)
    if isinstance(event, ev.Raised):
        reading = event.role is Role.REVIEWER and (event.seat or 1) not in state.has_read
        point = new_point(event, from_first_pass=reading or event.round == 1)
    elif before:
        point = advance(before, event)
    newly_flagged = point.status is Status.FLAGGED and (
        before is None or before.status is not Status.FLAGGED
    )
    entry = Entry(
        _entry_id(point), event, point.id, point.status, point.flag_cause if newly_flagged else None
    )
    state = _add_to_thread(state, point, entry)
    if isinstance(event, ev.Recommended):
        return _forget_attempts(state, event)
    if isinstance(event, ev.Raised):
        if question := state.questions.get(event.from_question or ""):
            state = _with_question(state, replace(question, became=event.id))
        return mark_quotes(state, event)
    if isinstance(event, ev.Reverted) or (
        isinstance(event, ev.FixAttempt) and event.proven and event.edits
    ):
        return change_text(state, event)
    return state


def _move_question(state: State, event: ev.QuestionEvent) -> State:
    question = state.questions.get(event.question)
    if isinstance(event, ev.Asked) and question is None:
        state = mark_quotes(state, event)
        question = Question(event)
    elif isinstance(event, ev.Asked) or question is None:
        return _warn(
            state,
            event,
            f"{event.question} " + ("already exists" if question else "was never asked"),
        )
    entry = Entry(_entry_id(question), event, question_id=question.id)
    answer = event if isinstance(event, ev.Answered) else question.answer
    state = _with_question(
        state, replace(question, thread=(*question.thread, entry), answer=answer)
    )
    return replace(state, last_entry=entry)


def _with_question(state: State, question: Question) -> State:
    return replace(
        state, questions=MappingProxyType(dict(state.questions) | {question.id: question})
    )


def _owe_another_go(state: State, event: ev.SetAside) -> State:
    if (point := state.points.get(event.id or "")) is None:
        return state
    if point.status.waits_for is Role.REVIEWER:
        return _with_points(state, [replace(point, person_seq=event.seq, recheck=True)])
    return _with_points(state, [replace(point, person_seq=event.seq, earned_turn=True)])


def _warn(state: State, event: ev.BaseEvent, reason: str, point_id: str | None = None) -> State:
    who = (
        ""
        if event.role is Role.ENGINE
        else f"Round {event.round}, {state.settings.name_of(event.role, event.seat)}: "
    )
    state = replace(state, warnings=(*state.warnings, who + reason))
    if point := state.points.get(point_id or ""):
        return _add_to_thread(
            state, point, Entry(_entry_id(point), event, point.id, point.status, warning=reason)
        )
    return replace(state, last_entry=Entry(f"E{event.seq}", event, warning=reason))


def _link(state: State, link: ev.Linked) -> State:
    if link.id == link.same_as or not {link.id, link.same_as} <= state.points.keys():
        return _warn(state, link, f"{link.id} cannot be linked to {link.same_as}")
    group = dict.fromkeys([link.same_as, *state.points[link.same_as].duplicates, link.id])
    linked = [
        replace(state.points[name], duplicates=tuple(other for other in group if other != name))
        for name in group
    ]
    return _with_points(state, linked)


def _same_speaker(one: ev.BaseEvent, other: ev.BaseEvent) -> bool:
    return (one.role, one.seat) == (other.role, other.seat)


def _end_call(state: State, call: ev.CallEnded) -> State:
    state = replace(state, calls=(*state.calls, call))
    if call.purpose in (CallPurpose.TURN, CallPurpose.READING):
        state = _forget_attempts(state, call)
    awaits_repair = call.purpose is CallPurpose.TURN and call.result in (
        CallResult.FAULTY,
        CallResult.UNREADABLE,
    )
    if awaits_repair or call.result is CallResult.HELD:
        return replace(state, saved_calls=(*state.saved_calls, call))
    return state


def _forget_attempts(state: State, event: ev.BaseEvent) -> State:
    return replace(
        state,
        saved_calls=tuple(call for call in state.saved_calls if not _same_speaker(call, event)),
        failures=tuple(failure for failure in state.failures if not _same_speaker(failure, event)),
    )


def _fail_turn(state: State, failure: ev.TurnFailed) -> State:
    # A retry asks afresh where the reply was unreadable, but does not pay again for a usable one.
    own = (call for call in state.saved_calls if _same_speaker(call, failure))
    usable = [
        call
        for call in own
        if call.result is CallResult.FAULTY and failure.kind is not FailureKind.UNREADABLE
    ]
    state = _forget_attempts(state, failure)
    failures = sorted([*state.failures, failure], key=lambda failure: failure.seat or 0)
    return replace(
        state, failures=tuple(failures), saved_calls=(*state.saved_calls, *usable), stopped=None
    )


def _complete_turn(state: State, turn: ev.TurnCompleted) -> State:
    # What a person did while the turn ran was not in its prompt, so that has not had its turn yet.
    seen = [point for point in state.points.values() if point.person_seq <= turn.seen_seq]
    seat = turn.seat or 1
    if turn.role is Role.IMPLEMENTER:
        state = _with_points(
            state, [replace(point, earned_turn=False) for point in seen if point.earned_turn]
        )
        state = replace(
            state,
            implementer_turns=state.implementer_turns + 1,
            has_checked=frozenset(),
            judged=None,
        )
    elif seat in state.has_read:
        state = _with_points(
            state, [replace(p, recheck=False) for p in seen if p.recheck and p.seat == seat]
        )
        state = replace(state, has_checked=state.has_checked | {seat})
    else:
        state = replace(state, has_read=state.has_read | {seat})
    state = replace(
        _forget_attempts(state, turn), heard_from=state.heard_from | {(turn.role, turn.actor)}
    )
    # A note is for every reviewer of the round.
    if state.notes and (turn.role is Role.IMPLEMENTER or not reviewer_turns(state)):
        state = replace(
            state, notes=tuple(note for note in state.notes if note.seq > turn.seen_seq)
        )
    return replace(state, routed=None, stopped=None)


def _entry_id(owner: Point | Question) -> str:
    return f"{owner.id}.{len(owner.thread) + 1}" if owner.thread else owner.id


def _add_to_thread(state: State, point: Point, entry: Entry) -> State:
    return replace(
        _with_points(state, [replace(point, thread=(*point.thread, entry))]), last_entry=entry
    )


def _with_points(state: State, points: list[Point]) -> State:
    if not points:
        return state
    return replace(
        state, points=MappingProxyType(dict(state.points) | {point.id: point for point in points})
    )
