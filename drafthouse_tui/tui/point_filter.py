"""Says which points the person wants to see."""

from dataclasses import dataclass

from drafthouse_tui.debate.state import Point, State
from drafthouse_tui.debate.vocabulary import Priority, Status
from drafthouse_tui.views.groups import PointGroup, grouped_points
from drafthouse_tui.views.terms import status_word

STATUS_SETS = {
    "unfinished": frozenset(status for status in Status if not status.finished),
    "finished": frozenset(status for status in Status if status.finished),
} | {status_word(status): frozenset([status]) for status in Status}
"""The statuses that each choice in the filter's menu lets through."""

_PRIORITY_WORDS = {Priority.HIGH: "HIGH", Priority.MEDIUM: "MEDIUM and up"}


@dataclass(frozen=True)
class PointFilter:
    """Picks points by status and priority. By default it lets all of them through."""

    status: str | None = None
    """A key of `STATUS_SETS`."""
    lowest: Priority = Priority.LOW

    def __str__(self) -> str:
        """Return the filter in words, or nothing if it lets all points through."""
        conditions = (self.status, _PRIORITY_WORDS.get(self.lowest))
        return ", ".join(words for words in conditions if words)

    @property
    def is_active(self) -> bool:
        """Return whether it can leave any point out."""
        return bool(self.status) or self.lowest is not Priority.LOW

    def admits(self, point: Point) -> bool:
        """Return whether the point is to be shown."""
        if self.status and point.status not in STATUS_SETS[self.status]:
            return False
        return point.priority.rank >= self.lowest.rank

    def groups(self, state: State) -> list[tuple[PointGroup, list[Point]]]:
        """Return the points to show under their headings, without any heading that has none."""
        groups = []
        for heading, points in grouped_points(state):
            if self.is_active:
                points = [point for point in points if self.admits(point)]
            if points:
                groups.append((heading, points))
        return groups
