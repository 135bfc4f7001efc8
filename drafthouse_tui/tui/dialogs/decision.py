"""Tells which points wait for a confirmation."""

from drafthouse_tui.debate.state import Point
from drafthouse_tui.debate.vocabulary import Status


def asks_to_confirm(point: Point) -> bool:
    """Tell whether the person is asked about the choices of the point's fix, not the point."""
    return bool(point.unconfirmed_choices) and point.status is not Status.FLAGGED
