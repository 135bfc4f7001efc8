"""Holds the point rules: who may do what to a point, and where that leaves it."""

from collections.abc import Iterable
from typing import assert_never

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.copying import replace
from drafthouse_tui.debate.threads import AuthorChoice, Entry, Point
from drafthouse_tui.debate.vocabulary import Decision, FlagCause, Role, Status, Verdict

RESTING_ON_A_FIX = (Status.ADDRESSED, Status.RESOLVED)
"""The statuses that hold only while the text of the point's fix does."""

_TRIES_BEFORE_FLAGGING = 2
_MAY_ESCALATE = (Role.REVIEWER, Role.IMPLEMENTER, Role.PERSON)
_RULED_STATUS = {
    Decision.FIX: Status.OPEN,
    Decision.DISMISS: Status.DISMISSED,
    Decision.DEFER: Status.DEFERRED,
}


def objection(point: Point | None, event: ev.AnyPointEvent, *, in_recheck: bool) -> str | None:
    """Return why an event is illegal for a point, or None if it is legal.

    `point` is None if there is no point with the event's ID. `in_recheck` says that the point's
    reviewer has a new draft to check, and so may give a verdict on it whoever it waits for.
    """
    if isinstance(event, ev.Raised):
        return f"{event.id} already exists" if point else None
    if point is None:
        return f"there is no point {event.id}"
    if isinstance(event, ev.AgentAnswer):
        return _objection_to_answer(point, event, in_recheck=in_recheck)
    if isinstance(event, ev.PersonAction | ev.TakenBack):
        return None if event.role is Role.PERSON else "only a person may do that"
    return _objection_to_finding(point, event)


def _objection_to_answer(point: Point, event: ev.AgentAnswer, *, in_recheck: bool) -> str | None:
    if event.role is Role.REVIEWER and (event.seat or 1) != point.seat:
        return f"{point.id} is for another reviewer to answer"
    if isinstance(event, ev.Escalated) and event.role in _MAY_ESCALATE:
        if point.status.finished and event.role is not Role.PERSON:
            return f"{point.id} is finished, and only a person reopens a point"
        return None
    mover = Role.REVIEWER if isinstance(event, ev.Confirmation) else Role.IMPLEMENTER
    if event.role is not mover:
        return f"only the {mover} may give that answer"
    if in_recheck and mover is Role.REVIEWER and not point.status.finished:
        return None
    if point.status.waits_for is not mover:
        return f"{point.id} is {_state_word(point)} and does not wait for the {mover}"
    if point.ruled_fix and isinstance(event, ev.Rejected):
        return f"a person ruled that {point.id} must be fixed, so it cannot be rejected"
    return None


def _objection_to_finding(point: Point, event: ev.PointFinding) -> str | None:
    match event:
        case ev.Repeated() | ev.Resembles():
            return None if event.role is Role.ENGINE else "only a ruling closes a repeat"
        case ev.Revised():
            if event.role is Role.ENGINE and event.proven and not point.status.finished:
                return None
            return f"{point.id} is {_state_word(point)}, and no draft is known to have changed it"
        case ev.FixDisturbed():
            if event.role is Role.ENGINE and point.status in RESTING_ON_A_FIX:
                return None
            return f"{point.id} is {_state_word(point)}, and rests on no fix"
        case ev.Recommended() | ev.ClaimChecked():
            return None if event.role is Role.JUDGE else "only a judge may do that"
        case ev.AuthorReplied():
            return None if event.role is Role.ENGINE else "only a pull request has replies"
        case ev.QuestionAdded():
            return None
        case _:
            assert_never(event)


def _state_word(point: Point) -> str:
    # Agents and people both read an objection, and they know one finished status by two names.
    return "finished" if point.status.finished else point.status


def new_point(event: ev.Raised, entry: Entry, *, from_first_pass: bool) -> Point:
    """Return an open point whose thread begins with `entry`. A person's point earns a turn."""
    by_person = event.role is Role.PERSON
    return Point(
        raised=event,
        priority=event.priority,
        baseline_seq=event.seq,
        thread=(entry,),
        from_first_pass=from_first_pass,
        person_seq=event.seq if by_person else 0,
        earned_turn=by_person,
    )


def advance(point: Point, event: ev.AgentAnswer | ev.PersonAction | ev.PointFinding) -> Point:
    """Return the point after an event to which there is no `objection`."""
    if event.role is Role.IMPLEMENTER and not point.answered:
        point = replace(point, answered=True)
    if isinstance(event, ev.AgentAnswer):
        return _after_answer(point, event)
    if isinstance(event, ev.PersonAction):
        return _after_person_action(point, event)
    return _after_finding(point, event)


def with_assumption(point: Point, assumption: ev.Assumption) -> Point:
    """Return the point with an agent's assumption about it.

    If it has a fix, which may rest on the assumption, the person is to confirm that.
    """
    point = replace(point, assumptions=(*point.assumptions, assumption))
    if not point.has_proven_fix:
        return point
    return _with_choice(point, AuthorChoice(assumption.text, assumption.seq, is_assumption=True))


def _after_answer(point: Point, event: ev.AgentAnswer) -> Point:
    match event:
        case ev.Confirmation():
            return _after_verdict(_with_decisions(point, event.decides, event.seq), event)
        case ev.FixAttempt():
            return _after_fix(_with_choices_of_fix(point, event), event)
        case ev.Rejected():
            return replace(point, status=Status.DISPUTED)
        case ev.Escalated():
            return _after_escalation(_with_decisions(point, event.decides, event.seq), event)
        case _:
            assert_never(event)


def _after_verdict(point: Point, event: ev.Confirmation) -> Point:
    if event.headway:
        # An author may take many drafts over a point, and that is no deadlock between agents.
        status = Status.FLAGGED if point.status is Status.FLAGGED else Status.CONTESTED
        return replace(point, status=status, baseline_seq=event.seq, last_fix=None)
    if event.verdict is Verdict.CONTESTED:
        contests = point.contests + 1
        point = replace(point, status=Status.CONTESTED, contests=contests, baseline_seq=event.seq)
        if contests >= _TRIES_BEFORE_FLAGGING:
            return _flag(point, FlagCause.CONTESTED_TWICE)
        return point
    if point.status is Status.DISPUTED and point.likely_ruling is Decision.FIX:
        return _flag(point, FlagCause.AGAINST_A_RULING)
    # The status, not the reviewer's choice of word, says whether the text changed.
    status = Status.RESOLVED if point.status is Status.ADDRESSED else Status.ACCEPTED
    return replace(point, status=status)


def _after_fix(point: Point, fix: ev.FixAttempt) -> Point:
    if fix.against_ruling:
        return _flag(replace(point, last_fix=fix), FlagCause.AGAINST_A_RULING)
    if fix.undoes and not (point.ruled_fix and fix.proven):
        return _flag(replace(point, last_fix=fix), FlagCause.UNDOES_A_FIX)
    if fix.counts_as_made:
        return replace(point, last_fix=fix, status=Status.ADDRESSED)
    if isinstance(fix, ev.Qualified) and not point.ruled_fix:
        return replace(point, last_fix=fix, status=Status.DISPUTED)
    point = replace(point, last_fix=fix, unproven_rounds=point.unproven_rounds | {fix.round})
    if len(point.unproven_rounds) >= _TRIES_BEFORE_FLAGGING:
        return _flag(point, FlagCause.UNPROVEN_TWICE)
    return point


def _after_escalation(point: Point, event: ev.Escalated) -> Point:
    if event.role is not Role.PERSON:
        # A request for a fact takes the place of any options that were on offer.
        options = event.options if event.options or event.ask else point.options
        return replace(_flag(point, FlagCause.ESCALATED), options=options, escalation=event)
    cause = FlagCause.FIX_GONE if event.fix_gone else FlagCause.PERSON
    flagged = _flag_by_person(point, event, cause)
    flagged = replace(flagged, options=point.options, escalation=point.escalation)
    return _without_fix(flagged, event) if event.fix_gone else flagged


def _after_person_action(point: Point, event: ev.PersonAction) -> Point:
    match event:
        case ev.Ruling():
            return replace(
                _set_by_person(point, event, _RULED_STATUS[event.decision]),
                ruling=event,
                choices=(),
                overruled=(*point.overruled, *point.choices),
                contests=0,
                unproven_rounds=frozenset(),
                resembles=None,
            )
        case ev.Reopened():
            return replace(
                _set_by_person(point, event, Status.OPEN),
                baseline_seq=event.seq,
                contests=0,
                unproven_rounds=frozenset(),
            )
        case ev.Reverted():
            flagged = _flag_by_person(point, event, FlagCause.REVERTED)
            earlier = tuple(choice for choice in point.choices if choice.seq < event.fix_seq)
            return replace(_without_fix(flagged, event), ruling=None, choices=earlier)
        case ev.ChoicesConfirmed():
            return _with_confirmed(point, event.choices)
        case ev.Reprioritised():
            return replace(point, priority=event.priority)
        case ev.Comment() | ev.HandedOff() | ev.Curated() | ev.Reworded() | ev.Posted():
            return point
        case _:
            assert_never(event)


def _after_finding(point: Point, event: ev.PointFinding) -> Point:
    match event:
        case ev.Revised():
            return replace(_unflagged(point), status=Status.ADDRESSED, last_fix=event)
        case ev.FixDisturbed():
            return _after_disturbance(point, event)
        case ev.Repeated():
            if event.decision is Decision.FIX:
                return replace(point, ruling=_as_ruling(event))
            return replace(point, status=_RULED_STATUS[event.decision], repeats=event)
        case ev.Resembles():
            return replace(point, resembles=event)
        case ev.Recommended():
            return replace(point, advice=event)
        case ev.QuestionAdded() | ev.ClaimChecked() | ev.AuthorReplied():
            return point
        case _:
            assert_never(event)


def _after_disturbance(point: Point, event: ev.FixDisturbed) -> Point:
    if event.gone:
        return _without_fix(_flag(point, FlagCause.FIX_TAKEN_BACK), event)
    if event.by is None:
        # A verdict that is being written now has not seen the person's change.
        return replace(point, status=Status.ADDRESSED, recheck=True, person_seq=event.seq)
    return replace(point, status=Status.ADDRESSED)


def _as_ruling(repeat: ev.Repeated) -> ev.Ruling:
    """Restate an earlier ruling as one on the point that repeats it."""
    return ev.Ruling(
        seq=repeat.seq,
        round=repeat.round,
        role=repeat.role,
        actor=repeat.actor,
        seat=repeat.seat,
        time=repeat.time,
        id=repeat.id,
        decision=repeat.decision,
        text=repeat.text,
    )


def _with_choices_of_fix(point: Point, fix: ev.FixAttempt) -> Point:
    """Add what a fix decides. It may only add to an earlier fix, so the choices of both stay."""
    if fix.edits and point.choices:
        earlier = tuple(replace(choice, of_earlier_fix=True) for choice in point.choices)
        point = replace(point, choices=earlier)
    if fix.decides and fix.proven:
        point = _with_decisions(point, fix.decides, fix.seq)
    return point


def _with_decisions(point: Point, decisions: Iterable[str], seq: int) -> Point:
    for text in decisions:
        point = _with_choice(point, AuthorChoice(text, seq))
    return point


def _with_choice(point: Point, choice: AuthorChoice) -> Point:
    """Add a choice, unless the point has one in the same words."""
    if any(known.text.casefold() == choice.text.casefold() for known in point.choices):
        return point
    return replace(point, choices=(*point.choices, choice))


def _with_confirmed(point: Point, texts: tuple[str, ...]) -> Point:
    choices = []
    for choice in point.choices:
        choices.append(replace(choice, confirmed=True) if choice.text in texts else choice)
    return replace(point, choices=tuple(choices))


def _without_fix(point: Point, event: ev.PointEvent) -> Point:
    return replace(point, baseline_seq=event.seq, last_fix=None, choices=(), overruled=())


def _flag(point: Point, cause: FlagCause) -> Point:
    return replace(point, status=Status.FLAGGED, flag_cause=cause, advice=None)


def _unflagged(point: Point) -> Point:
    return replace(point, flag_cause=None, advice=None, options=(), escalation=None)


def _flag_by_person(point: Point, event: ev.PointEvent, cause: FlagCause) -> Point:
    flagged = _set_by_person(point, event, Status.FLAGGED)
    return replace(flagged, flag_cause=cause, flagged_by_person=True)


def _set_by_person(point: Point, event: ev.PointEvent, status: Status) -> Point:
    """Give a point the status that a person chose, and clear what led up to that choice."""
    reopens = point.status.finished and not status.finished
    return replace(
        _unflagged(point),
        status=status,
        repeats=None,
        person_seq=event.seq,
        earned_turn=status is Status.OPEN,
        baseline_seq=event.seq if reopens else point.baseline_seq,
        ruling=point.ruling if point.ruled_fix else None,
    )
