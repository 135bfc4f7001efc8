"""Finds places in a series of pieces whose heights are known only once they are rendered."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, Protocol

from drafthouse_tui.tui.render.rows import Piece, Row

_MOST_PIECES_AT_HAND = 400
# How many pieces up and down `index_near` looks.
_SEARCH_REACH = 300


class Pieces(Protocol):
    """Describes a list of pieces, or something that makes its pieces on demand."""

    def __len__(self) -> int: ...

    def __getitem__(self, index: int, /) -> Piece: ...


class Position(NamedTuple):
    """Names one row of the content. Positions compare in the order of reading."""

    piece: int
    row: int


START = Position(0, 0)


class PieceRows:
    """Gives the rows of some pieces at one width, rendering each piece when it is first needed.

    Every method renders only the pieces that it has to pass over.
    """

    def __init__(self, pieces: Pieces, render: Callable[[Piece], list[Row]]) -> None:
        self._pieces = pieces
        self._render = render
        self._at_hand: dict[int, list[Row]] = {}

    @property
    def end(self) -> Position:
        """Return the position just after the last row."""
        return Position(len(self._pieces), 0)

    def of(self, index: int) -> list[Row]:
        """Return the rows of a piece. There is at least one."""
        if index not in self._at_hand:
            if len(self._at_hand) >= _MOST_PIECES_AT_HAND:
                self._at_hand.clear()
            self._at_hand[index] = self._render(self._pieces[index])
        return self._at_hand[index]

    def at(self, position: Position) -> Row:
        """Return the one row at a position."""
        return self.of(position.piece)[position.row]

    def positions_from(self, top: Position) -> Iterator[Position]:
        """Yield the position of each row, from `top` to the end."""
        for index in range(top.piece, len(self._pieces)):
            first_row = top.row if index == top.piece else 0
            for row in range(first_row, len(self.of(index))):
                yield Position(index, row)

    def moved(self, position: Position, rows: int) -> Position:
        """Return the position that many rows further down, or up if it is negative.

        It stops at the start. Beyond the last row, its piece is that of `end`.
        """
        index = position.piece
        row = position.row + rows
        while row < 0 and index > 0:
            index -= 1
            row += len(self.of(index))
        while index < len(self._pieces) and row >= len(self.of(index)):
            row -= len(self.of(index))
            index += 1
        return Position(index, max(0, row))

    def last_top(self, height: int) -> Position:
        """Return the top of a view of this height that is scrolled to the end."""
        return self.moved(self.end, -height)

    def thumb(self, first: Position, last: Position, height: int) -> range:
        """Return the rows of the scrollbar's thumb, for a view that shows `first` to `last`.

        It takes all pieces to be equally tall, since most have never been rendered. It is empty if
        everything is in view.
        """
        above = self._share_before(first.piece, first.row)
        to_bottom = self._share_before(last.piece, last.row + 1)
        if above == 0 and to_bottom == 1:
            return range(0)
        in_view = to_bottom - above
        length = max(1, round(in_view * height))
        scrolled = above / (1 - in_view)
        top = round(scrolled * (height - length))
        return range(top, top + length)

    def _share_before(self, index: int, row: int) -> float:
        return (index + row / len(self.of(index))) / len(self._pieces)


def index_near(pieces: Pieces, wanted: Piece, near: int) -> int:
    """Return the index of the nearest piece with the same key, or `near` if none is close by."""
    key = wanted.key
    for distance in range(_SEARCH_REACH):
        for index in (near + distance, near - distance):
            if 0 <= index < len(pieces) and pieces[index].key == key:
                return index
    return near
