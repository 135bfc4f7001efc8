"""What a person may do in a review. Each action is one commit."""

import getpass

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.routing import rounds_to_go_on
from drafthouse_tui.debate.state import Point, State
from drafthouse_tui.debate.vocabulary import Decision, Role, Status
from drafthouse_tui.engine.history import Step, StepKind
from drafthouse_tui.engine.record import Record
from drafthouse_tui.errors import InputError
from drafthouse_tui.protocol.words import point_ids
from drafthouse_tui.spec.text import count, well_formed


def find_point(state: State, name: str) -> Point:
    named = point_ids(name)
    if len(named) != 1 or named[0] not in state.points:
        known = f"Its points are {', '.join(state.points)}." if state.points else "It has no points."
        raise InputError(f"This review has no point '{name}'. {known}")
    return state.points[named[0]]


def option_text(point: Point, number: int) -> str:
    if not 1 <= number <= len(point.options):
        raise InputError(
            f"{point.id} has {count(len(point.options), 'option')}, so there is no option {number}. "
            "To rule in your own words, use --fix TEXT."
        )
    return point.options[number - 1]


def flag(record: Record, point_id: str) -> Step | None:
    """None if it is flagged already, or finished: a ruling reopens that, and a look at it should not."""
    point = find_point(record.state, point_id)
    if point.status is Status.FLAGGED or point.status.finished:
        return None
    return _act(record, ev.Escalated, id=point.id)


def add_round(record: Record) -> Step | None:
    """None if the cap is not what holds the review back."""
    if (rounds := rounds_to_go_on(record.state)) is None:
        return None
    record.change_setup(record.manifest.setup.model_copy(update={"rounds": rounds}))
    return record.steps[-1]


def rule(record: Record, point_id: str, decision: Decision, text: str = "") -> Step:
    """A fix ruling with no text sides with the reviewer."""
    point = find_point(record.state, point_id)
    return _act(record, ev.Ruling, id=point.id, decision=decision, text=well_formed(text).strip())


def _act(record: Record, kind: type[ev.PointEvent], **fields: object) -> Step:
    draft = record.draft(Role.PERSON, _user_name())
    draft.add(kind, **fields)
    return record.commit(draft, StepKind.ACTION)


def _user_name() -> str:
    try:
        return well_formed(getpass.getuser())
    except (KeyError, OSError):
        return "person"
