"""The one scrolling view behind every pane. Its cost depends on the size of the screen, not of the content.

Its position is a piece and a row within it. So it needs no height for anything out of sight, and nothing jumps
when a piece above turns out taller than was thought.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Protocol

from rich.segment import Segment
from textual import events
from textual.binding import BindingType
from textual.cache import LRUCache
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip

from drafthouse_tui.tui import keys
from drafthouse_tui.tui.render.rows import Piece, Row, highlighted_row
from drafthouse_tui.tui.widgets.canvas import Canvas

_CACHED_PIECES = 400
_SEARCH_REACH = 300
_WHEEL_ROWS = 3


class Pieces(Protocol):
    """A list, or something that makes its pieces on demand."""

    def __len__(self) -> int: ...

    def __getitem__(self, index: int, /) -> Piece: ...


class Position(NamedTuple):
    piece: int
    row: int


class VirtualView(Canvas, can_focus=True):
    GUTTER: ClassVar[int] = 1
    BINDINGS: ClassVar[list[BindingType]] = keys.bindings(keys.SCROLL)

    @dataclass
    class Clicked(Message):
        subject: str
        double: bool = False

    def __init__(self, *, id: str | None = None, follows: bool = False) -> None:
        """A view that `follows` stays at its end as pieces arrive, for as long as the person leaves it there."""
        super().__init__(id=id)
        self.selected: str | None = None
        self.following = follows
        self._follows = follows
        self._pieces: Pieces = []
        self._top = Position(0, 0)
        self._to_reveal: int | None = None
        self._shown: list[Position] = []
        self._at_hand: dict[int, list[Row]] = {}
        """The rows of pieces by index, for as long as the pieces and the width stay the same."""
        self._width = 0
        self._laid_out = Size()
        self._rendered: LRUCache[tuple[Piece, int], list[Row]] = LRUCache(_CACHED_PIECES)

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self._restyle())

    def set_pieces(self, pieces: Pieces, top: int | None = None) -> None:
        """Replace the content. Unless another is named, the piece at the top stays there if it still exists."""
        if top is not None:
            self._top = Position(top, 0)
            self._to_reveal = None
            self.following = False
        elif self._top != (0, 0) and not self.following and self._top.piece < len(self._pieces):
            key = self._pieces[self._top.piece].key
            near = self._top.piece
            indexes = (near + offset * sign for offset in range(_SEARCH_REACH) for sign in (1, -1))
            found = next(
                (i for i in indexes if 0 <= i < len(pieces) and pieces[i].key == key), near
            )
            self._top = Position(found, self._top.row)
        self._pieces = pieces
        self._at_hand = {}
        self.repaint()

    def reveal(self, index: int, *, at_top: bool = False) -> None:
        """Scroll to a piece, unless all of it is in view already."""
        self.following = False
        if at_top:
            self._top = Position(index, 0)
            self._to_reveal = None
        else:
            self._to_reveal = index
        self.repaint()
        self.following = (
            self._follows and not at_top and bool(self._shown) and self._top == self._last_top()
        )

    def fit_height(self, width: int, most: int) -> None:
        """Be as tall as the content is at this width, within a limit."""
        rows = sum(
            len(self._rendered_rows(self._pieces[index], width))
            for index in range(min(most, len(self._pieces)))
        )
        self.styles.height = max(1, min(rows, most)) + self.styles.gutter.height

    def subject_at(self, index: int) -> str | None:
        return self._pieces[index].subject

    def gutter_for(self, position: Position, first_row: bool) -> Row:
        is_selected = self.selected is not None and self.subject_at(position.piece) == self.selected
        return [
            Segment("▌", self.palette.primary) if is_selected else Segment(" "),
            Segment(" " * (self.GUTTER - 1)),
        ]

    def painted(self, position: Position, row: Row) -> Row:
        """The row with whatever lies over it for the moment."""
        return row

    def repaint(self) -> None:
        """Lay out the rows in view, and refresh those that differ from what is on screen."""
        width, height = self._laid_out = self.size
        if not (width and height and self.display):
            self._shown = []
            return
        if width != self._width or len(self._at_hand) > _CACHED_PIECES:
            self._at_hand = {}
            self._width = width
        self._top = self._settled_top()
        self._shown = [
            position for position, _ in zip(self._rows_from(self._top), range(height), strict=False)
        ]
        thumb = self._thumb()
        edges = Segment(" "), Segment("▐", self.palette.faint)
        self.paint([(self._content(y), edges[y in thumb]) for y in range(height)])

    def prepare(self, pieces: Pieces, first: int | None = None) -> Iterator[None]:
        """Render a page of pieces that may be shown next, a piece at each step of the iterator."""
        room = self.size.height + self._top.row * (first is None) if self._shown else 0
        for index in range(self._top.piece if first is None else first, len(pieces)):
            if room <= 0:
                return
            room -= len(self._rendered_rows(pieces[index], self._width))
            yield

    def render_lines(self, crop: Region) -> list[Strip]:
        # The message about a new size comes only after a frame has been drawn at it.
        if self._laid_out != self.size:
            self.repaint()
        return super().render_lines(crop)

    def on_resize(self) -> None:
        self.repaint()

    def on_show(self) -> None:
        self.repaint()

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        event.stop()
        self.scroll_rows(-_WHEEL_ROWS)

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        event.stop()
        self.scroll_rows(_WHEEL_ROWS)

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is None or offset.y >= len(self._shown):
            return
        if offset.x >= self.size.width - 1 and self._thumb():
            self._scroll_to_bar(offset.y)
        else:
            self.click_piece(self._shown[offset.y].piece, double=event.chain > 1)

    def click_piece(self, index: int, *, double: bool) -> None:
        if subject := self.subject_at(index):
            self.post_message(self.Clicked(subject, double))

    def _scroll_to_bar(self, y: int) -> None:
        self._scroll_to_position(
            Position(max(0, y) * len(self._pieces) // max(1, self.size.height - 1), 0)
        )

    def scroll_rows(self, rows: int) -> None:
        if self._shown:
            self._scroll_to_position(self._moved(self._top, rows))

    def action_row_up(self) -> None:
        self.scroll_rows(-1)

    def action_row_down(self) -> None:
        self.scroll_rows(1)

    def action_page_up(self) -> None:
        self.scroll_rows(-max(1, self.size.height - 2))

    def action_page_down(self) -> None:
        self.scroll_rows(max(1, self.size.height - 2))

    def action_to_start(self) -> None:
        self._scroll_to_position(Position(0, 0))

    def action_to_end(self) -> None:
        self._scroll_to_position(Position(len(self._pieces), 0))

    def _scroll_to_position(self, position: Position) -> None:
        self._top = position
        self._to_reveal = None
        at_end = position.piece >= len(self._pieces) or position >= self._last_top()
        self.following = self._follows and at_end
        self.repaint()

    def _restyle(self) -> None:
        self._rendered.clear()
        # The widget's own colours change only with the next refresh.
        self.call_after_refresh(self._repaint_all)

    def _repaint_all(self) -> None:
        self._width = 0
        self.repaint()

    def _rows(self, index: int) -> list[Row]:
        if (rows := self._at_hand.get(index)) is None:
            rows = self._at_hand[index] = self._rendered_rows(
                self._pieces[index], self._width or self.size.width
            )
        return rows

    def _rendered_rows(self, piece: Piece, width: int) -> list[Row]:
        key = piece, max(4, width - self.GUTTER - 2)
        if (rows := self._rendered.get(key)) is None:
            rows = self._rendered[key] = key[0].render(key[1], self.palette) or [[]]
        return rows

    def _rows_from(self, top: Position) -> Iterator[Position]:
        for index in range(top.piece, len(self._pieces)):
            for row in range(top.row if index == top.piece else 0, len(self._rows(index))):
                yield Position(index, row)

    def _moved(self, position: Position, rows: int) -> Position:
        index = position.piece
        row = position.row + rows
        while row < 0 and index > 0:
            index -= 1
            row += len(self._rows(index))
        while index < len(self._pieces) and row >= len(self._rows(index)):
            row -= len(self._rows(index))
            index += 1
        return Position(index, max(0, row))

    def _last_top(self) -> Position:
        return self._moved(Position(len(self._pieces), 0), -self.size.height)

    def _settled_top(self) -> Position:
        top = self._top
        height = self.size.height
        if self.following or (top.piece >= len(self._pieces) and self._to_reveal is None):
            return self._last_top()
        if top.piece < len(self._pieces):
            top = Position(top.piece, min(top.row, len(self._rows(top.piece)) - 1))
        if self._to_reveal is not None and self._to_reveal < len(self._pieces):
            start = Position(self._to_reveal, 0)
            end = Position(self._to_reveal + 1, 0)
            if start < top or end > self._moved(top, height):
                rows = self._rows(start.piece)
                passage = highlighted_row(rows, self.palette) if len(rows) > height else 0
                margin = (
                    height // 4 if passage else min(max(0, height - len(rows)) // 3, height // 4)
                )
                top = self._moved(start, passage - margin)
        self._to_reveal = None
        # The end is laid out only if this page reaches it.
        return self._last_top() if self._moved(top, height).piece >= len(self._pieces) else top

    def _thumb(self) -> range:
        """The scrollbar goes by pieces, since the heights of most are unknown."""
        height = self.size.height
        total = len(self._pieces)
        if not self._shown:
            return range(0)
        first = self._shown[0]
        last = self._shown[-1]
        start = (first.piece + first.row / len(self._rows(first.piece))) / total
        end = (last.piece + (last.row + 1) / len(self._rows(last.piece))) / total
        if (start, end) == (0, 1):
            return range(0)
        length = max(1, round((end - start) * height))
        top = round(start / (1 - (end - start)) * (height - length))
        return range(top, top + length)

    def _content(self, y: int) -> Row:
        if y >= len(self._shown):
            return []
        position = self._shown[y]
        rows = self._rows(position.piece)
        if position.row == 0 and not rows[0]:
            return []
        return self.gutter_for(position, position.row == (0 if rows[0] else 1)) + self.painted(
            position, rows[position.row]
        )
