"""Which points the person wants to see."""

from dataclasses import dataclass

from drafthouse_tui.debate.state import Point, State
from drafthouse_tui.debate.vocabulary import Priority, Status
from drafthouse_tui.views.wording import grouped_points

STATUS_SETS = {
    "unfinished": frozenset(status for status in Status if not status.finished),
    "finished": frozenset(status for status in Status if status.finished),
} | {str(status): frozenset([status]) for status in Status}


@dataclass(frozen=True)
class PointFilter:
    status: str | None = None
    """A key of `STATUS_SETS`."""
    lowest: Priority = Priority.LOW

    def __str__(self) -> str:
        priority = {Priority.HIGH: "HIGH", Priority.MEDIUM: "MEDIUM and up"}.get(self.lowest)
        return ", ".join(filter(None, [self.status, priority]))

    def admits(self, point: Point) -> bool:
        return point.priority.rank >= self.lowest.rank and (
            not self.status or point.status in STATUS_SETS[self.status]
        )

    def groups(self, state: State) -> list[tuple[str, list[Point]]]:
        groups = grouped_points(state)
        if str(self):
            groups = [(heading, list(filter(self.admits, points))) for heading, points in groups]
        return [group for group in groups if group[1]]
