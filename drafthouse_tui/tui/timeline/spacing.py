"""Shares the width of the track among its stops.

The whole review is shown if it can be. As it grows, the stops lose their labels, and then the
rounds keep only their numbers. When even that is too wide, the track shows a window,
which moves only when the marker comes near one of its ends.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import NamedTuple

# A stop without a label has its mark, and some track on either side.
_PLAIN_STOP = 3
# A label also has a space on either side, and its mark has one before it.
_AROUND_LABEL = _PLAIN_STOP + 3
_MORE_BEFORE = "‹"
_START = "Start"


class Slot(NamedTuple):
    """Holds the stretch of the track that belongs to one stop."""

    position: int
    heading: str
    """The name of the round with the spaces around it, if that is written before this stop."""
    label: str
    width: int
    """The cells that come after the heading."""


def whole_track(rounds: Sequence[int], label_of: Callable[[int], str], room: int) -> list[Slot]:
    """Return a slot for every stop, which together fill `room`, or none if they do not fit."""
    count = len(rounds)
    if count * _PLAIN_STOP > room:
        return []
    named = [_heading(rounds, position, "  Round {} ") for position in range(count)]
    slots = [Slot(position, named[position], "", _PLAIN_STOP) for position in range(count)]
    if _width_of(slots) <= room:
        labelled = [_with_label(slot, label_of(slot.position)) for slot in slots]
        return _stretched(labelled if _width_of(labelled) <= room else slots, room)
    slots = [_numbered_slot(rounds, position) for position in range(count)]
    return _stretched(slots, room) if _width_of(slots) <= room else []


class LongTrack:
    """Holds a track that is too long to show whole, and cuts windows out of it."""

    def __init__(self, rounds: Sequence[int]) -> None:
        self._rounds = rounds
        self._slots = [_numbered_slot(rounds, position) for position in range(len(rounds))]
        self._ends = list(accumulate(_width_of([slot]) for slot in self._slots))

    def window(self, first: int, wanted: range, room: int) -> list[Slot]:
        """Return slots that fill `room` and include the `wanted` ones, from `first` if possible."""
        # The first slot always names its round, in a space of one width, so that nothing shifts.
        lead = max(len(f"{_START} "), len(f"{_MORE_BEFORE} {self._rounds[-1]} "))
        after_first = max(0, room - lead - _PLAIN_STOP)
        last = len(self._slots) - 1
        earliest = self._first_reaching(min(wanted[-1], last), after_first)
        latest = min(max(0, wanted.start), self._first_reaching(last, after_first))
        first = min(max(first, earliest), latest)
        end = self._ends[first] + after_first
        stop = bisect_right(self._ends, end)

        name = f"{_MORE_BEFORE} {self._rounds[first]}" if first else _START
        slots = self._slots[first:stop]
        slots[0] = slots[0]._replace(heading=name.ljust(lead))
        slots[-1] = slots[-1]._replace(width=_PLAIN_STOP + end - self._ends[stop - 1])
        return slots

    def _first_reaching(self, position: int, cells: int) -> int:
        """Return the earliest slot after which this many cells reach to the end of a position."""
        return bisect_left(self._ends, self._ends[position] - cells)


def _numbered_slot(rounds: Sequence[int], position: int) -> Slot:
    return Slot(position, _heading(rounds, position, " {} "), "", _PLAIN_STOP)


def _heading(rounds: Sequence[int], position: int, form: str) -> str:
    if position == 0:
        return f"{_START} "
    return "" if rounds[position] == rounds[position - 1] else form.format(rounds[position])


def _with_label(slot: Slot, label: str) -> Slot:
    return slot._replace(label=label, width=len(label) + _AROUND_LABEL) if label else slot


def _width_of(slots: Sequence[Slot]) -> int:
    return sum(len(slot.heading) + slot.width for slot in slots)


def _stretched(slots: list[Slot], room: int) -> list[Slot]:
    """Share the spare cells equally among the stops after the start."""
    spare = room - _width_of(slots)
    start, *others = slots
    stretched = [start]
    for index, slot in enumerate(others):
        share = spare * (index + 1) // len(others) - spare * index // len(others)
        stretched.append(slot._replace(width=slot.width + share))
    return stretched
