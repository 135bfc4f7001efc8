"""The point rules: who may do what to a point, and where that leaves it."""

from dataclasses import replace

from drafthouse_tui.debate.events import (
    Assumption,
    ChoicesConfirmed,
    ClaimChecked,
    Comment,
    Confirmation,
    Escalated,
    FixAttempt,
    FixDisturbed,
    HandedOff,
    PointEvent,
    Qualified,
    QuestionAdded,
    Raised,
    Recommended,
    Rejected,
    Reopened,
    Repeated,
    Reprioritised,
    Resembles,
    Reverted,
    Ruling,
)
from drafthouse_tui.debate.state import AuthorChoice, Point
from drafthouse_tui.debate.vocabulary import Decision, FlagCause, Role, Status, Verdict

RESTING_ON_A_FIX = (Status.ADDRESSED, Status.RESOLVED)

_STRIKES = 2
_RULED_STATUS = {
    Decision.FIX: Status.OPEN,
    Decision.DISMISS: Status.DISMISSED,
    Decision.DEFER: Status.DEFERRED,
}


def objection(point: Point | None, event: PointEvent) -> str | None:
    """Why this event is illegal, or None."""
    if isinstance(event, Raised):
        return f"{event.id} already exists" if point else None
    if point is None:
        return f"there is no point {event.id}"
    if isinstance(
        event, Ruling | Comment | Reprioritised | Reopened | Reverted | HandedOff | ChoicesConfirmed
    ):
        return None if event.role is Role.PERSON else "only a person may do that"
    if isinstance(event, Repeated | Resembles):
        return None if event.role is Role.ENGINE else "only a ruling closes a repeat"
    if isinstance(event, FixDisturbed):
        has_a_fix = event.role is Role.ENGINE and point.status in RESTING_ON_A_FIX
        return None if has_a_fix else f"{point.id} is {point.status}, and rests on no fix"
    if isinstance(event, QuestionAdded):
        return None
    if isinstance(event, Recommended | ClaimChecked):
        return None if event.role is Role.JUDGE else "only a judge may do that"
    if event.role is Role.REVIEWER and (event.seat or 1) != point.seat:
        return f"{point.id} is for another reviewer to answer"
    if isinstance(event, Escalated) and event.role in (
        Role.REVIEWER,
        Role.IMPLEMENTER,
        Role.PERSON,
    ):
        finished = point.status.finished and event.role is not Role.PERSON
        return (
            f"{point.id} is {point.status}, and only a person reopens a point" if finished else None
        )
    mover = Role.REVIEWER if isinstance(event, Confirmation) else Role.IMPLEMENTER
    if event.role is not mover:
        return f"only the {mover} may give that answer"
    if point.status.waits_for is not mover:
        return f"{point.id} is {point.status} and does not wait for the {mover}"
    if isinstance(event, Rejected) and point.ruled_fix:
        return f"a person ruled that {point.id} must be fixed, so it cannot be rejected"
    return None


def new_point(event: Raised, *, from_first_pass: bool) -> Point:
    point = Point(event, event.priority, baseline_seq=event.seq, from_first_pass=from_first_pass)
    return (
        replace(point, person_seq=event.seq, earned_turn=True)
        if event.role is Role.PERSON
        else point
    )


def advance(point: Point, event: PointEvent) -> Point:
    """The point after an event to which there is no `objection`."""
    if event.role is Role.IMPLEMENTER:
        point = replace(point, answered=True)
    if isinstance(event, FixAttempt) and event.edits:
        point = replace(
            point, choices=tuple(replace(choice, of_earlier_fix=True) for choice in point.choices)
        )
    if isinstance(event, Confirmation | Escalated) or (
        isinstance(event, FixAttempt) and event.proven
    ):
        point = _with_choices(point, [AuthorChoice(text, event.seq) for text in event.decides])
    match event:
        case FixAttempt():
            return _after_fix(replace(point, last_fix=event), event)
        case Rejected():
            return replace(point, status=Status.DISPUTED)
        case Confirmation(verdict=Verdict.CONTESTED):
            point = replace(
                point, status=Status.CONTESTED, contests=point.contests + 1, baseline_seq=event.seq
            )
            return _flag(point, FlagCause.CONTESTED_TWICE) if point.contests >= _STRIKES else point
        case Confirmation() if (
            point.status is Status.DISPUTED and point.likely_ruling is Decision.FIX
        ):
            return _flag(point, FlagCause.AGAINST_A_RULING)
        case Confirmation():
            # The status, not the reviewer's choice of word, says whether the text changed.
            return replace(
                point,
                status=Status.RESOLVED if point.status is Status.ADDRESSED else Status.ACCEPTED,
            )
        case Escalated(role=Role.PERSON):
            cause = FlagCause.FIX_GONE if event.fix_gone else FlagCause.PERSON
            flagged = _flag(_set_by_person(point, event, Status.FLAGGED), cause)
            flagged = replace(flagged, flagged_by_person=True, options=point.options)
            return _without_fix(flagged, event) if event.fix_gone else flagged
        case FixDisturbed(gone=True):
            return _without_fix(_flag(point, FlagCause.FIX_TAKEN_BACK), event)
        case FixDisturbed(by=None):
            # A verdict that is being written now has not seen the person's change.
            return replace(point, status=Status.ADDRESSED, recheck=True, person_seq=event.seq)
        case FixDisturbed():
            return replace(point, status=Status.ADDRESSED)
        case Reverted():
            flagged = _flag(_set_by_person(point, event, Status.FLAGGED), FlagCause.REVERTED)
            of_earlier_fixes = tuple(
                choice for choice in point.choices if choice.seq < event.fix_seq
            )
            return replace(
                _without_fix(flagged, event),
                flagged_by_person=True,
                ruling=None,
                choices=of_earlier_fixes,
            )
        case Escalated():
            return replace(
                _flag(point, FlagCause.ESCALATED), options=event.options or point.options
            )
        case Ruling():
            ruled = _set_by_person(point, event, _RULED_STATUS[event.decision])
            ruled = replace(ruled, choices=(), overruled=(*point.overruled, *point.choices))
            return replace(
                ruled, ruling=event, contests=0, unproven_rounds=frozenset(), resembles=None
            )
        case ChoicesConfirmed():
            choices = (
                replace(c, confirmed=True) if c.text in event.choices else c for c in point.choices
            )
            return replace(point, choices=tuple(choices))
        case Reopened():
            reopened = _set_by_person(point, event, Status.OPEN)
            return replace(
                reopened, baseline_seq=event.seq, contests=0, unproven_rounds=frozenset()
            )
        case Resembles():
            return replace(point, resembles=event)
        case Repeated(decision=Decision.FIX):
            return replace(
                point, ruling=Ruling(**event.model_dump(exclude={"event", "review", "point"}))
            )
        case Repeated():
            return replace(point, status=_RULED_STATUS[event.decision], repeats=event)
        case Recommended():
            return replace(point, advice=event)
        case Reprioritised():
            return replace(point, priority=event.priority)
    return point


def with_assumption(point: Point, assumption: Assumption) -> Point:
    """The point with an agent's assumption about it. If its fix rests on that, the person is to confirm it."""
    point = replace(point, assumptions=(*point.assumptions, assumption))
    if point.last_fix and point.last_fix.proven:
        return _with_choices(
            point, [AuthorChoice(assumption.text, assumption.seq, is_assumption=True)]
        )
    return point


def _with_choices(point: Point, choices: list[AuthorChoice]) -> Point:
    """A later fix may only add to an earlier one, so the choices of both are kept."""
    for choice in choices:
        if all(known.text.casefold() != choice.text.casefold() for known in point.choices):
            point = replace(point, choices=(*point.choices, choice))
    return point


def _without_fix(point: Point, event: PointEvent) -> Point:
    return replace(point, baseline_seq=event.seq, last_fix=None, choices=(), overruled=())


def _after_fix(point: Point, fix: FixAttempt) -> Point:
    if fix.against_ruling:
        return _flag(point, FlagCause.AGAINST_A_RULING)
    if fix.undoes and not (point.ruled_fix and fix.proven):
        return _flag(point, FlagCause.UNDOES_A_FIX)
    if fix.proven or fix.is_unchecked:
        return replace(point, status=Status.ADDRESSED)
    if isinstance(fix, Qualified) and not point.ruled_fix:
        return replace(point, status=Status.DISPUTED)
    point = replace(point, unproven_rounds=point.unproven_rounds | {fix.round})
    return (
        _flag(point, FlagCause.UNPROVEN_TWICE) if len(point.unproven_rounds) >= _STRIKES else point
    )


def _flag(point: Point, cause: FlagCause) -> Point:
    return replace(point, status=Status.FLAGGED, flag_cause=cause, advice=None)


def _set_by_person(point: Point, event: PointEvent, status: Status) -> Point:
    reopens = point.status.finished and not status.finished
    return replace(
        point,
        status=status,
        flag_cause=None,
        advice=None,
        repeats=None,
        options=(),
        person_seq=event.seq,
        earned_turn=status is Status.OPEN,
        baseline_seq=event.seq if reopens else point.baseline_seq,
        ruling=point.ruling if point.ruled_fix else None,
    )
