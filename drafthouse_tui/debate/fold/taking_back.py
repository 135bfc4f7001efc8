"""Folds what lets a ruling be taken back, and puts its point back as it was."""

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.copying import replace
from drafthouse_tui.debate.state import Point, Revocable, State


def remember(state: State, event: ev.Ruling | ev.ChoicesConfirmed, before: Point) -> State:
    """Keep the point as it was before a ruling or a confirmation."""
    given = Revocable(event, before, version=len(state.changes))
    return replace(state, revocable=(*state.revocable, given))


def is_of_last_ruling(state: State, event: ev.TakenBack) -> bool:
    """Say whether the event names the latest ruling, which is the only one that it may."""
    if not state.revocable:
        return False
    last = state.revocable[-1].event
    return last.id == event.id and last.seq == event.ruling_seq


def restored(point: Point, given: Revocable) -> Point:
    """Return the point as it was before a ruling, with what has been added to it since."""
    later_choices = [choice for choice in point.choices if choice.seq > given.event.seq]
    return replace(
        given.before,
        thread=point.thread,
        priority=point.priority,
        outdated=point.outdated,
        assumptions=point.assumptions,
        duplicates=point.duplicates,
        choices=(*given.before.choices, *later_choices),
        taken_back=(*point.taken_back, given.event),
    )
