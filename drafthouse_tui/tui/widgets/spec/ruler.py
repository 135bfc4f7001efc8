"""Works out the ruler, which shows where the points and changes lie in the whole spec.

It is to the scale of the source's characters, since most of the spec has never been rendered.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable

from drafthouse_tui.debate.marks import MarkKind
from drafthouse_tui.debate.state import Point, State
from drafthouse_tui.tui.point_filter import PointFilter
from drafthouse_tui.tui.widgets.spec.margin import urgency

# A point sits where `passages` says: on its quotes, else on its fixes, else at its heading.
_RANKS = {MarkKind.QUOTE: 0, MarkKind.WRITTEN: 1, MarkKind.HEADING: 2}


class Ruler:
    """Holds what lies in the part of the spec that each row of the ruler stands for."""

    def __init__(
        self, state: State, point_filter: PointFilter, row_of: Callable[[int], int]
    ) -> None:
        self.row_of = row_of
        """Gives the row that stands for an offset."""
        self.changes: dict[int, int] = {}
        """For each row that has changed text, the offset of some of it."""
        self._points: dict[int, list[Point]] = defaultdict(list)
        places: dict[str, tuple[int, int]] = {}
        for mark, start in state.marks.with_starts():
            if mark.kind is MarkKind.WRITTEN:
                self.changes[row_of(start)] = start
            if mark.owner and mark.end > mark.start:
                place = (_RANKS[mark.kind], start)
                places[mark.owner] = min(place, places.get(mark.owner, place))
        for owner, (_, start) in places.items():
            point = state.points.get(owner)
            if point and point_filter.admits(point):
                self._points[row_of(start)].append(point)
        self.foremost = {row: min(points, key=urgency) for row, points in self._points.items()}
        """For each row that has points, the one that matters most."""

    def points_at(self, row: int) -> list[str]:
        """Return the IDs of a row's points, with what matters most first."""
        return [point.id for point in sorted(self._points.get(row, []), key=urgency)]

    def rows_of(self, offsets: Iterable[int]) -> dict[int, int]:
        """Return the rows that stand for these offsets, each with one of its offsets."""
        return {self.row_of(offset): offset for offset in offsets}
