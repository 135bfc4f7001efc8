"""Works out the ruler, which shows where the points and changes lie in the whole spec.

It is to the scale of the source's characters, since most of the spec has never been rendered.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable

from drafthouse_tui.debate.state import Point, State
from drafthouse_tui.debate.vocabulary import Status
from drafthouse_tui.tui.point_filter import PointFilter
from drafthouse_tui.tui.widgets.spec.margin import urgency


class Ruler:
    """Holds what lies in the part of the spec that each row of the ruler stands for."""

    def __init__(
        self, state: State, point_filter: PointFilter, row_of: Callable[[int], int]
    ) -> None:
        self.row_of = row_of
        """Gives the row that stands for an offset."""
        self.changes = self.rows_of(state.marks.written_starts())
        """For each row that has changed text, the offset of some of it."""
        points = state.points
        self._points: dict[int, list[Point]] = defaultdict(list)
        is_filtered = point_filter.is_active
        for owner, start in state.marks.owners_places().items():
            point = points.get(owner)
            if point and (not is_filtered or point_filter.admits(point)):
                self._points[row_of(start)].append(point)
        self.statuses = {row: _foremost(points) for row, points in self._points.items()}
        """For each row that has points, the status that matters most among them."""

    def points_at(self, row: int) -> list[str]:
        """Return the IDs of a row's points, with what matters most first."""
        return [point.id for point in sorted(self._points.get(row, []), key=urgency)]

    def rows_of(self, offsets: Iterable[int]) -> dict[int, int]:
        """Return the rows that stand for these offsets, each with one of its offsets."""
        return {self.row_of(offset): offset for offset in offsets}


def _foremost(points: list[Point]) -> Status:
    """Return the status of the point that a click would select first."""
    if len({point.status for point in points}) == 1:
        return points[0].status
    return min(points, key=urgency).status
