"""Works out whether the person's last ruling can still be taken back."""

from enum import Enum, auto
from itertools import takewhile

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.points import RESTING_ON_A_FIX
from drafthouse_tui.debate.state import Revocable, State
from drafthouse_tui.debate.vocabulary import Role

_MOVING_A_POINT = ev.AgentAnswer | ev.SetAside | ev.FixDisturbed | ev.Reopened | ev.Reverted
_LINKS_TO_A_RULING = ev.Repeated | ev.Resembles


class Obstacle(Enum):
    """Says why nothing can be taken back."""

    NO_RULING = auto()
    AGENT_ACTED = auto()
    """A turn has ended that was told of the ruling, or whose result the ruling changed."""
    PERSON_ACTED = auto()
    """The person has moved the point in another way since."""
    TEXT_CHANGED = auto()
    """The point would rest on its fix again, and nobody has checked that the fix is still there."""


def rulings_to_take_back(state: State) -> tuple[ev.Ruling | ev.ChoicesConfirmed, ...]:
    """Return the person's last ruling or confirmation, with any that were given together with it.

    They come oldest first. There are none if anything stands in the way of taking them back.
    """
    if obstacle_to_taking_back(state):
        return ()
    return tuple(given.event for given in _last_given(state))


def obstacle_to_taking_back(state: State) -> Obstacle | None:
    """Return why the person's last ruling cannot be taken back, or None if it can."""
    if not state.revocable:
        return Obstacle.NO_RULING
    for given in _last_given(state):
        if obstacle := _obstacle_to(given, state):
            return obstacle
    return None


def _last_given(state: State) -> list[Revocable]:
    if not state.revocable:
        return []
    first_seq = state.revocable[-1].batch
    batch = list(takewhile(lambda given: given.batch == first_seq, reversed(state.revocable)))
    return batch[::-1]


def _obstacle_to(given: Revocable, state: State) -> Obstacle | None:
    ruling = given.event
    if state.seen_seq >= ruling.seq or _bears_on_a_later_point(ruling, state):
        return Obstacle.AGENT_ACTED
    for entry in state.points[ruling.id].standing_thread:
        event = entry.event
        if event.seq > ruling.seq and isinstance(event, _MOVING_A_POINT):
            if event.role is Role.ENGINE:
                return Obstacle.TEXT_CHANGED
            return Obstacle.PERSON_ACTED if event.role is Role.PERSON else Obstacle.AGENT_ACTED
    # While a ruling stands, no change to the text is checked against the point's fix.
    was_unwatched = isinstance(ruling, ev.Ruling) and given.before.status in RESTING_ON_A_FIX
    if was_unwatched and len(state.changes) > given.version:
        return Obstacle.TEXT_CHANGED
    return None


def _bears_on_a_later_point(ruling: ev.PointEvent, state: State) -> bool:
    """Say whether a point that was raised since has been matched with this ruling."""
    later_points = [point for point in state.points.values() if point.raised.seq > ruling.seq]
    for point in later_points:
        links = [each for each in point.accepted_events if isinstance(each, _LINKS_TO_A_RULING)]
        if any(link.point == ruling.id and not link.review for link in links):
            return True
    return False
