"""Sorts points into the groups that a summary shows them in."""

from enum import StrEnum, unique

from drafthouse_tui.debate.state import Point, State
from drafthouse_tui.debate.vocabulary import Priority, Status

_MOST_URGENT_FIRST = sorted(Priority, key=lambda priority: priority.rank, reverse=True)
_FINISHED = frozenset(status for status in Status if status.finished)


@unique
class PointGroup(StrEnum):
    """Names the groups, in the order shown. Code tests the member, and the value is its heading."""

    NEEDS_YOU = "Needs you"
    TO_CONFIRM = "To confirm"
    UNFINISHED = "Unfinished"
    FINISHED = "Finished"


def grouped_points(state: State) -> list[tuple[PointGroup, list[Point]]]:
    """Return each group that has any points, with the most urgent of them first."""
    by_priority: dict[Priority, list[Point]] = {priority: [] for priority in _MOST_URGENT_FIRST}
    for point in state.points.values():
        by_priority[point.priority].append(point)
    groups: dict[PointGroup, list[Point]] = {group: [] for group in PointGroup}
    for points in by_priority.values():
        for point in points:
            groups[_group_of(point, state)].append(point)
    return [(group, points) for group, points in groups.items() if points]


def _group_of(point: Point, state: State) -> PointGroup:
    if point.status in _FINISHED:
        if point.choices and point.unconfirmed_choices:
            return PointGroup.TO_CONFIRM
        return PointGroup.FINISHED
    if point.status is Status.FLAGGED and not state.is_minor(point):
        return PointGroup.NEEDS_YOU
    return PointGroup.UNFINISHED
