"""Holds the widget that paints ready-made rows, and repaints only those that differ."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.geometry import Region, Spacing
from textual.strip import Strip
from textual.widget import Widget

from drafthouse_tui.tui.base_app import app_of
from drafthouse_tui.tui.render.rows import Row, one_row
from drafthouse_tui.tui.themes import Palette

BLANK_CELL = Segment(" ")
_BORDER = Spacing.all(1)


class Line(NamedTuple):
    """Holds what is painted on one line of a canvas."""

    row: Row
    edge: tuple[Segment, ...] = (BLANK_CELL,)
    """The cells at the right edge, which are kept free for a scrollbar or a ruler."""


class _Frame(NamedTuple):
    """Holds all that a finished line depends on, other than its own content."""

    left: Segment
    right: Segment
    width: int
    style: Style


class Canvas(Widget):
    """Shows the lines that were last given to `paint`."""

    ALLOW_SELECT = False

    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self._lines: Sequence[Line] = ()
        self._frame: _Frame | None = None
        self._framed_lines: dict[int, Strip] = {}
        """Lines as Textual takes them, with their borders, for as long as `_frame` holds."""

    @property
    def palette(self) -> Palette:
        """Return the styles of the theme in use."""
        return app_of(self).palette

    def paint(self, lines: Sequence[Line]) -> None:
        """Show these lines, and have Textual refresh from the first that differs to the last."""
        old = self._lines
        self._lines = lines
        changed = [y for y, line in enumerate(lines) if y >= len(old) or line != old[y]]
        if not changed:
            return
        for y in changed:
            self._framed_lines.pop(y, None)
        height = changed[-1] - changed[0] + 1
        # From border to border, since Textual would otherwise crop each line.
        self.refresh(Region(-self.gutter.left, changed[0], self.outer_size.width, height))

    def paint_text(self, lines: Sequence[Text]) -> None:
        """Show one text on each line, cut short if it does not fit."""
        width = self.size.width - 1
        self.paint([Line(one_row(text, width)) for text in lines])

    def render_line(self, y: int) -> Strip:
        """Give Textual one line of the content, for it to add any border and padding."""
        width = self.size.width
        return Strip(self._segments(y, width, self.rich_style), width)

    def render_lines(self, crop: Region) -> list[Strip]:
        """Give Textual the lines in a region, borders included.

        Textual makes five strips of each bordered line, and strips are costly. So if there is a
        border and no padding, Textual draws only the top and the bottom, and this does the rest.
        """
        width, height = self.outer_size
        if self.styles.gutter != _BORDER or height < 3 or width < 4:
            return super().render_lines(crop)
        # Textual's own second line shows what the sides of the border look like.
        top_border, sample = super().render_lines(Region(0, 0, width, 2))
        left, *_, right = sample
        frame = _Frame(left, right, width, self.rich_style)
        if frame != self._frame:
            self._frame = frame
            self._framed_lines = {}
        strips = []
        for y in crop.line_range:
            if y == 0:
                strips.append(top_border)
            elif 0 < y < height - 1:
                strips.append(self._framed_line(y - 1, frame))
            else:
                strips += super().render_lines(Region(0, y, width, 1))
        if crop.column_span == (0, width):
            return strips
        return [strip.crop(*crop.column_span) for strip in strips]

    def _framed_line(self, y: int, frame: _Frame) -> Strip:
        if y not in self._framed_lines:
            content = self._segments(y, frame.width - _BORDER.width, frame.style)
            strip = Strip([frame.left, *content, frame.right], frame.width)
            # The other themes have no colour for a filter to change.
            if self.palette.colourless:
                for line_filter in self.get_line_filters():
                    strip = strip.apply_filter(line_filter, self.background_colors[1])
            self._framed_lines[y] = strip
        return self._framed_lines[y]

    def _segments(self, y: int, width: int, base: Style) -> Row:
        """Return a line at exactly this width, on the widget's own colours.

        Neighbours of one style are joined, since each segment costs an escape sequence.
        """
        line = self._lines[y] if y < len(self._lines) else Line([])
        segments = [*Segment.adjust_line_length(line.row, width - len(line.edge)), *line.edge]
        joined: Row = []
        for text, own_style, _ in segments:
            style = base + own_style if own_style else base
            if joined and joined[-1].style is style:
                text = joined.pop().text + text
            if text:
                joined.append(Segment(text, style))
        return joined
