"""The replies of a panel, side by side while they stream."""

from dataclasses import dataclass
from functools import lru_cache

from rich.segment import Segment

from drafthouse_tui.tui.render.rows import Piece, Row
from drafthouse_tui.tui.themes import Palette

_NARROWEST = 30
_DIVIDER = " │ "


@dataclass(frozen=True, eq=False)
class Lanes(Piece):
    """A lane is a heading, and as much of the end of its reply as fits. Those with no room across go below."""

    lanes: tuple[tuple[Piece, ...], ...]
    height: int

    def plain(self) -> str:
        return " ".join(piece.plain() for lane in self.lanes for piece in lane)

    def render(self, width: int, palette: Palette) -> list[Row]:
        across = max(
            1, min(len(self.lanes), (width + len(_DIVIDER)) // (_NARROWEST + len(_DIVIDER)))
        )
        bands = [self.lanes[start : start + across] for start in range(0, len(self.lanes), across)]
        cells = (width + len(_DIVIDER)) // across - len(_DIVIDER)
        tall = max(2, self.height // len(bands))
        rows: list[Row] = []
        for band in bands:
            columns = [_lane(lane, cells, tall, palette) for lane in band]
            for parts in zip(*columns, strict=True):
                row = [
                    segment
                    for part in parts
                    for segment in (
                        Segment(_DIVIDER, palette.faint),
                        *Segment.adjust_line_length(part, cells),
                    )
                ]
                rows.append(row[1:])
        return rows


def _lane(pieces: tuple[Piece, ...], width: int, height: int, palette: Palette) -> list[Row]:
    body: list[Row] = []
    for piece in reversed(pieces[1:]):
        if len(body) >= height - 1:
            break
        body = _rendered(piece, width, palette) + body
    rows = [_rendered(pieces[0], width, palette)[-1], *body[1 - height :]]
    return rows + [[]] * (height - len(rows))


@lru_cache(maxsize=256)
def _rendered(piece: Piece, width: int, palette: Palette) -> list[Row]:
    return piece.render(width, palette)
