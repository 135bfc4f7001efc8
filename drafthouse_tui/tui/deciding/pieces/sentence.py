"""Holds the piece for a title, a question or a remark, in which there may be code."""

from dataclasses import dataclass

from drafthouse_tui.text import one_line
from drafthouse_tui.tui.render.rows import Piece, Row, with_code, wrapped
from drafthouse_tui.tui.themes import Palette, Tone


@dataclass(frozen=True)
class Sentence(Piece):
    """Shows outside words in one style, with the code in them drawn as code."""

    text: str
    tone: Tone
    bold: bool = False
    gap: bool = True
    most_rows: int | None = None

    def render(self, width: int, palette: Palette) -> list[Row]:
        """Return the words wrapped to the width."""
        style = palette.tone(self.tone) + (palette.bold if self.bold else palette.plain)
        rows = wrapped(with_code(one_line(self.text), palette, style), width, most=self.most_rows)
        return [[], *rows] if self.gap else rows
