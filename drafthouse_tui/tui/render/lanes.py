"""Shows the replies of several reviewers side by side while they stream."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from rich.segment import Segment

from drafthouse_tui.tui.render.rows import Piece, Row
from drafthouse_tui.tui.themes import Palette

_NARROWEST_LANE = 30
_LOWEST_LANE = 2
_DIVIDER = " │ "


@dataclass(frozen=True, eq=False)
class Lanes(Piece):
    """Shows a column for each reply, with its heading and as much of its end as fits.

    The lanes that have no room across go in further bands below.
    """

    lanes: tuple[tuple[Piece, ...], ...]
    """The pieces of each reply, of which the first is its heading."""
    height: int

    def plain(self) -> str:
        """Return the words of every reply, for a search."""
        return " ".join(piece.plain() for lane in self.lanes for piece in lane)

    def render(self, width: int, palette: Palette) -> list[Row]:
        """Return the lanes, which share the width and the height equally."""
        # Each lane is counted with a divider, though the last of a band has none.
        room = width + len(_DIVIDER)
        most_across = room // (_NARROWEST_LANE + len(_DIVIDER))
        across = max(1, min(len(self.lanes), most_across))
        bands = [self.lanes[start : start + across] for start in range(0, len(self.lanes), across)]
        lane_width = room // across - len(_DIVIDER)
        lane_height = max(_LOWEST_LANE, self.height // len(bands))

        rows = []
        for band in bands:
            columns = [_lane_rows(lane, lane_width, lane_height, palette) for lane in band]
            for cells in zip(*columns, strict=True):
                rows.append(_side_by_side(cells, lane_width, palette))
        return rows


def _side_by_side(cells: Sequence[Row], lane_width: int, palette: Palette) -> Row:
    """Join one row of each lane, with dividers between them."""
    row = []
    for index, cell in enumerate(cells):
        if index > 0:
            row.append(Segment(_DIVIDER, palette.faint))
        row += Segment.adjust_line_length(cell, lane_width)
    return row


def _lane_rows(pieces: tuple[Piece, ...], width: int, height: int, palette: Palette) -> list[Row]:
    """Return exactly `height` rows: the heading, and the end of the reply."""
    heading, *lines = pieces
    body_height = height - 1
    body: list[Row] = []
    for line in reversed(lines):
        if len(body) >= body_height:
            break
        body = _rendered(line, width, palette) + body
    # A heading opens with a blank row, which a lane has no room for.
    heading_row = _rendered(heading, width, palette)[-1]
    rows = [heading_row, *body[-body_height:]]
    while len(rows) < height:
        rows.append([])
    return rows


@lru_cache(maxsize=256)
def _rendered(piece: Piece, width: int, palette: Palette) -> list[Row]:
    """Render a line once, although the lanes are drawn again whenever more text arrives."""
    return piece.render(width, palette)
