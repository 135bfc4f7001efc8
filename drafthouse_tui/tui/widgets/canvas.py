"""A widget that paints ready-made rows, and repaints only those that differ."""

from collections.abc import Sequence

from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.geometry import Region, Spacing
from textual.strip import Strip
from textual.widget import Widget

from drafthouse_tui.tui.base_app import app_of
from drafthouse_tui.tui.render.rows import Row, one_row
from drafthouse_tui.tui.themes import Palette

Line = tuple[Row, Segment]
"""A row, and the cell at the right edge."""

_BLANK: Line = ([], Segment(" "))


class Canvas(Widget):
    ALLOW_SELECT = False

    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self._lines: Sequence[Line] = ()
        self._framed: dict[int, Strip] = {}
        self._frame: object = None

    @property
    def palette(self) -> Palette:
        return app_of(self).palette

    def paint(self, lines: Sequence[Line]) -> None:
        old = self._lines
        self._lines = lines
        changed = [y for y, line in enumerate(lines) if y >= len(old) or line != old[y]]
        for y in changed:
            self._framed.pop(y, None)
        if changed:
            # Border to border, since Textual would otherwise crop each row.
            self.refresh(
                Region(
                    -self.gutter.left,
                    changed[0],
                    self.outer_size.width,
                    changed[-1] - changed[0] + 1,
                )
            )

    def paint_text(self, lines: Sequence[Text]) -> None:
        self.paint([(one_row(text, self.size.width - 1), _BLANK[1]) for text in lines])

    def render_line(self, y: int) -> Strip:
        return Strip(self._segments(y, self.size.width, self.rich_style), self.size.width)

    def render_lines(self, crop: Region) -> list[Strip]:
        """Textual makes five strips of each bordered row, and strips are dear. This makes one."""
        width, height = self.outer_size
        if self.styles.gutter != Spacing.all(1) or height < 3 or width < 4:
            return super().render_lines(crop)
        left, *_, right = super().render_lines(Region(0, 1, width, 1))[0]
        style = self.rich_style
        strips = []
        if self._frame != (frame := (left, right, width, style)):
            self._frame = frame
            self._framed = {}
        for y in crop.line_range:
            if not 0 < y < height - 1:
                strips += super().render_lines(Region(0, y, width, 1))
                continue
            if y - 1 not in self._framed:
                strip = Strip([left, *self._segments(y - 1, width - 2, style), right], width)
                # The other themes have no colour for a filter to change.
                for line_filter in self.get_line_filters() if self.palette.colourless else ():
                    strip = strip.apply_filter(line_filter, self.background_colors[1])
                self._framed[y - 1] = strip
            strips.append(self._framed[y - 1])
        return (
            strips
            if crop.column_span == (0, width)
            else [strip.crop(*crop.column_span) for strip in strips]
        )

    def _segments(self, y: int, width: int, base: Style) -> Row:
        row, edge = self._lines[y] if y < len(self._lines) else _BLANK
        runs: Row = []
        for text, style, _ in (*Segment.adjust_line_length(row, width - 1), edge):
            style = base + style if style else base
            if runs and runs[-1].style is style:
                text = runs.pop().text + text
            if text:
                runs.append(Segment(text, style))
        return runs
