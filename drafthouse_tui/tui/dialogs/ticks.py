"""Holds what the rows of the batch and apply dialogs share: a point with a tick box."""

from dataclasses import dataclass

from rich.style import Style

from drafthouse_tui.debate.state import Point
from drafthouse_tui.tui.render.rows import Piece
from drafthouse_tui.tui.themes import Palette


@dataclass(frozen=True, eq=False)
class TickedPoint(Piece):
    """Stands for a point that can be ticked in a list. A subclass says how it is drawn."""

    point: Point
    ticked: bool

    @property
    def key(self) -> str:
        """Return the point's ID, so that the list keeps its place when a tick changes."""
        return self.point.id

    @property
    def subject(self) -> str:
        """Return the point's ID, by which the list knows which row is selected."""
        return self.point.id

    def box(self, palette: Palette) -> tuple[str, Style]:
        """Return the tick box, as a part for `styled`."""
        return ("[x] ", palette.good) if self.ticked else ("[ ] ", palette.muted)
