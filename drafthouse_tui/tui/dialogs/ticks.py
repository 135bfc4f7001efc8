"""A point in a list where each can be ticked."""

from dataclasses import dataclass

from rich.style import Style

from drafthouse_tui.debate.state import Point
from drafthouse_tui.tui.render.rows import Piece
from drafthouse_tui.tui.themes import Palette


@dataclass(frozen=True, eq=False)
class TickedPoint(Piece):
    point: Point
    ticked: bool

    @property
    def key(self) -> str:
        return self.point.id

    @property
    def subject(self) -> str:
        return self.point.id

    def box(self, palette: Palette) -> tuple[str, Style]:
        return ("[x] ", palette.good) if self.ticked else ("[ ] ", palette.muted)
