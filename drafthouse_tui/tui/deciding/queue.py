"""Works out what waits for the person, in what order, and how far they have got through it."""

from enum import Enum, auto
from typing import NamedTuple

from drafthouse_tui.debate.state import Point, State
from drafthouse_tui.debate.vocabulary import FlagCause, Status


class Task(Enum):
    """Says what the person is asked to do about a point. Each kind is counted on its own."""

    DECIDE = auto()
    CONFIRM = auto()


class Stop(NamedTuple):
    """Holds one place in the queue. A point can have two, as when its choice is overruled."""

    point_id: str
    task: Task


class Progress(NamedTuple):
    """Holds the two numbers of "2 of 5"."""

    place: int
    total: int


def is_a_question(point: Point) -> bool:
    """Tell whether an agent has asked the person something that needs an answer of its own."""
    return point.flag_cause is FlagCause.ESCALATED or bool(point.options)


def asks_to_confirm(point: Point) -> bool:
    """Tell whether the person is asked about the choices of the point's fix, not the point."""
    return bool(point.unconfirmed_choices) and point.status is not Status.FLAGGED


def stop_at(point: Point) -> Stop:
    """Return the stop that a point makes as it stands now."""
    return Stop(point.id, Task.CONFIRM if asks_to_confirm(point) else Task.DECIDE)


def waiting_ids(state: State) -> list[str]:
    """Return the points that wait for the person, in the order in which to take them.

    Questions come first, then what could go in a batch, and last the choices to confirm.
    """
    flagged = sorted(
        state.needing_person, key=lambda point: (not is_a_question(point), -point.priority.rank)
    )
    to_confirm = sorted(
        filter(asks_to_confirm, state.to_confirm), key=lambda point: -point.priority.rank
    )
    return [point.id for point in [*flagged, *to_confirm]]


class Queue:
    """Remembers the stops that the person has passed.

    Those ahead are read from the state each time, since agents may add to them or close them.
    """

    def __init__(self, first: Stop, *, goes_on: bool) -> None:
        self.current = first
        self._first = first
        self._goes_on = goes_on
        """Whether the other points that wait follow the first."""
        self._done: list[Stop] = []
        self._skipped: set[Stop] = set()

    def ahead(self, state: State) -> list[Stop]:
        """Return the stops that are yet to come, starting with those of the present kind."""
        if not self._goes_on:
            # Only taking back a ruling on another point leads away from the first.
            return [] if self.current.point_id == self._first.point_id else [self._first]
        stops = [stop_at(state.points[point_id]) for point_id in waiting_ids(state)]
        to_come = [stop for stop in stops if stop != self.current and stop not in self._skipped]
        return sorted(to_come, key=lambda stop: stop.task is not self.current.task)

    def progress(self, state: State) -> Progress:
        """Return how far the person is through the stops of the present kind."""
        task = self.current.task
        passed = [stop for stop in [*self._done, *self._skipped] if stop.task is task]
        to_come = [stop for stop in self.ahead(state) if stop.task is task]
        place = len(passed) + 1
        return Progress(place, place + len(to_come))

    def advance(self, state: State, *, skips: bool = False) -> bool:
        """Go on to the next stop, and tell whether there was one. A skipped one is left out."""
        to_come = self.ahead(state)
        if skips:
            self._skipped.add(self.current)
        else:
            self._done.append(self.current)
        if to_come:
            self.current = to_come[0]
        return bool(to_come)

    def return_to(self, stop: Stop) -> None:
        """Go back to a stop whose ruling was taken back."""
        if stop in self._done:
            self._done.remove(stop)
        self._skipped.discard(stop)
        self.current = stop
