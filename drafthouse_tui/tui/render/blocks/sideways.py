"""Shows part of rows that are wider than the pane, with a mark on the side where more lies."""

from rich.segment import Segment

from drafthouse_tui.tui.render.rows import Row
from drafthouse_tui.tui.themes import Palette

_MORE_LEFT = "‹"
_MORE_RIGHT = "›"


def width_of(rows: list[Row]) -> int:
    """Return how many cells the widest row takes."""
    return max(map(Segment.get_line_length, rows), default=0)


def cropped(row: Row, shift: int, width: int, palette: Palette) -> Row:
    """Return the `width` cells of a row that start `shift` cells into it."""
    length = Segment.get_line_length(row)
    if length <= width and not shift:
        return row
    style = palette.primary + palette.bold
    left = [Segment(_MORE_LEFT, style)] if shift and length else []
    right = [Segment(_MORE_RIGHT, style)] if length > shift + width else []
    start = shift + len(left)
    end = min(length, shift + width - len(right))
    if start >= end:
        return left or row
    _, middle, *_ = Segment.divide(row, [start, end])
    return [*left, *middle, *right]
