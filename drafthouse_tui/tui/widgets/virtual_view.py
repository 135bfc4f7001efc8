"""Holds the scrolling view behind every pane, whose cost depends on the screen, not the content.

How it works:

- The content is a series of **pieces**, such as the blocks of a spec. The series may make each
  piece on demand, so the view asks only for those that it needs.
- A piece renders to **rows**, each a line on screen. That happens when it first comes into view.
- A **position** is a piece and a row within it, and the view remembers only the position of its
  top row. So it needs no height for anything out of sight, and nothing jumps when something above
  changes. There is no total height, and no row number counted from the start.
- The only **guess** is the scrollbar's, which takes all pieces to be equally tall.
- There are three **caches**. The view keeps rendered rows by piece and width, which serves any
  later content that has an equal piece. `PieceRows` keeps them by index, until the content or the
  width changes. `Canvas` keeps finished lines, and refreshes only those that differ.

After any change, `repaint` settles the top position, walks down from it until the view is full,
and hands the rows to the canvas. A subclass draws beside each row in `gutter_for`, and over it in
`painted`. Neither is cached, so they can show what changes often, such as the selection.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import ClassVar

from rich.segment import Segment
from textual import events
from textual.binding import BindingType
from textual.cache import LRUCache
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip

from drafthouse_tui.tui import keys
from drafthouse_tui.tui.render.rows import Piece, Row, highlighted_row
from drafthouse_tui.tui.widgets.canvas import BLANK_CELL, Canvas, Line
from drafthouse_tui.tui.widgets.models.scrolling import (
    START,
    PieceRows,
    Pieces,
    Position,
    index_near,
)

_CACHED_PIECES = 400
_WHEEL_ROWS = 3
_ROWS_KEPT_BY_PAGING = 2
# The scrollbar, and a space before it.
_RIGHT_MARGIN = 2
_NARROWEST_TEXT = 4
# At most a quarter of the view lies above a piece that is scrolled to.
_SHARE_ABOVE_REVEALED = 4


class VirtualView(Canvas, can_focus=True):
    """Scrolls through pieces, and renders only those in sight."""

    GUTTER: ClassVar[int] = 1
    """How many cells `gutter_for` draws to the left of each row."""
    ROOM_BELOW_REVEALED: ClassVar[int] = 0
    """A piece with fewer rows than this in view below it is scrolled to, though it can be seen."""
    BINDINGS: ClassVar[list[BindingType]] = keys.bindings(keys.SCROLL)

    @dataclass
    class Clicked(Message):
        """Says that the person clicked a piece that has a subject."""

        subject: str
        double: bool = False

    class Scrolled(Message):
        """Says that the person has scrolled, other than to an end that the view then follows."""

    def __init__(self, *, id: str | None = None, follows: bool = False) -> None:
        """Make an empty view. One that `follows` stays at its end, until the person scrolls up."""
        super().__init__(id=id)
        self.selected: str | None = None
        """The subject whose pieces have a bar in the gutter."""
        self.following = follows
        """Whether the view is keeping to its end at present."""
        self._can_follow = follows
        self._pieces: Pieces = []
        self._rows = PieceRows(self._pieces, self._rows_at_present_width)
        self._rendered: LRUCache[tuple[Piece, int], list[Row]] = LRUCache(_CACHED_PIECES)
        self._top = START
        self._to_reveal: int | None = None
        """A piece to scroll to, as soon as the view has a size."""
        self._shown: list[Position] = []
        """The position of each row on screen. It is empty while the view is hidden."""
        self._rows_width = 0
        self._painted_size = Size()

    def on_mount(self) -> None:
        """Render everything afresh whenever the theme changes."""
        self.app.theme_changed_signal.subscribe(self, lambda _: self._restyle())

    # Content

    def set_pieces(self, pieces: Pieces, top: int | None = None) -> None:
        """Replace the content, and put the piece with the index `top` at the top.

        Without `top`, the piece that is at the top stays there if it still exists.
        """
        if top is not None:
            self._put_at_top(top)
        elif self._top != START and not self.following and self._top.piece < len(self._pieces):
            index = index_near(pieces, self._pieces[self._top.piece], self._top.piece)
            self._top = Position(index, self._top.row)
        self._pieces = pieces
        self._forget_rows()
        self.repaint()

    def prepare(self, pieces: Pieces, first: int | None = None) -> Iterator[None]:
        """Render a page of pieces that may be shown next, one at each step of the iterator.

        The page starts at the index `first`, or else where the view is.
        """
        if not self._shown:
            return
        room = self.size.height
        if first is None:
            first = self._top.piece
            room += self._top.row
        for index in range(first, len(pieces)):
            if room <= 0:
                return
            room -= len(self._rows_of(pieces[index], self._rows_width))
            yield

    def prepare_around(self, pieces: Pieces, index: int) -> Iterator[None]:
        """Render the page that revealing one of these pieces would show, as `prepare` does."""
        if not self._shown:
            return
        room_above = self.size.height // _SHARE_ABOVE_REVEALED
        first = index
        while first > 0 and room_above > 0:
            first -= 1
            room_above -= len(self._rows_of(pieces[first], self._rows_width))
            yield
        yield from self.prepare(pieces, index)

    def fit_height(self, width: int, most: int) -> None:
        """Make the view as tall as its content is at this width, up to `most` rows."""
        indexes = range(min(most, len(self._pieces)))
        rows = sum(len(self._rows_of(self._pieces[index], width)) for index in indexes)
        self.styles.height = max(1, min(rows, most)) + self.styles.gutter.height

    # What subclasses may override

    def subject_at(self, index: int) -> str | None:
        """Return what a click on this piece selects."""
        return self._pieces[index].subject

    def click_piece(self, index: int, *, double: bool) -> None:
        """Answer a click on a piece, by posting `Clicked` if it has a subject."""
        if subject := self.subject_at(index):
            self.post_message(self.Clicked(subject, double))

    def gutter_for(self, position: Position, first_row: bool) -> Row:
        """Return the cells to the left of a row. `first_row` is its piece's first with text."""
        is_selected = self.selected is not None and self.subject_at(position.piece) == self.selected
        bar = Segment("▌", self.palette.primary) if is_selected else BLANK_CELL
        return [bar, Segment(" " * (self.GUTTER - 1))]

    def painted(self, position: Position, row: Row) -> Row:
        """Return the row with whatever lies over it for the moment, such as a search's matches."""
        return row

    def edges(self, height: int) -> list[tuple[Segment, ...]]:
        """Return the cells at the right of each line, which are those of the scrollbar."""
        thumb = self._thumb()
        thumb_cell = Segment("▐", self.palette.faint)
        return [(thumb_cell if y in thumb else BLANK_CELL,) for y in range(height)]

    def row_to_reveal(self, rows: list[Row]) -> int:
        """Return which row to scroll to, in a piece that is too tall to be seen whole."""
        return highlighted_row(rows, self.palette)

    # Painting

    def repaint(self) -> None:
        """Lay out the rows in view, and refresh those that differ from what is on screen."""
        self._painted_size = self.size
        width, height = self._painted_size
        if not (width and height and self.display):
            self._shown = []
            return
        if width != self._rows_width:
            self._rows_width = width
            self._forget_rows()
        self._top = self._settled_top(height)
        self._shown = list(islice(self._rows.positions_from(self._top), height))
        lines = []
        for y, edge in enumerate(self.edges(height)):
            row = self._decorated_row(self._shown[y]) if y < len(self._shown) else []
            lines.append(Line(row, edge))
        self.paint(lines)

    def render_lines(self, crop: Region) -> list[Strip]:
        """Give Textual the lines to draw, after laying them out again if the size has changed."""
        # The message about a new size comes only after a frame has been drawn at it.
        if self._painted_size != self.size:
            self.repaint()
        return super().render_lines(crop)

    def on_resize(self) -> None:
        """Wrap the content to the new size."""
        self.repaint()

    def on_show(self) -> None:
        """Catch up with whatever changed while the view was hidden."""
        self.repaint()

    def _decorated_row(self, position: Position) -> Row:
        rows = self._rows.of(position.piece)
        first_with_text = 0 if rows[0] else 1
        if position.row < first_with_text:
            # The gap above a piece is no part of it, and so has no gutter.
            return []
        gutter = self.gutter_for(position, position.row == first_with_text)
        return gutter + self.painted(position, rows[position.row])

    def _thumb(self) -> range:
        if not self._shown:
            return range(0)
        return self._rows.thumb(self._shown[0], self._shown[-1], self._painted_size.height)

    @property
    def text_width(self) -> int:
        """Return how many cells a row may take, between the gutter and the scrollbar."""
        return self._text_width_in(self.size.width)

    def _text_width_in(self, view_width: int) -> int:
        return max(_NARROWEST_TEXT, view_width - self.GUTTER - _RIGHT_MARGIN)

    def _rows_of(self, piece: Piece, view_width: int) -> list[Row]:
        text_width = self._text_width_in(view_width)
        rows = self._rendered.get((piece, text_width))
        if rows is None:
            rows = piece.render(text_width, self.palette) or [[]]
            self._rendered[piece, text_width] = rows
        return rows

    def _rows_at_present_width(self, piece: Piece) -> list[Row]:
        return self._rows_of(piece, self._rows_width or self.size.width)

    def _forget_rows(self) -> None:
        self._rows = PieceRows(self._pieces, self._rows_at_present_width)

    def _restyle(self) -> None:
        self._rendered.clear()
        # The widget's own colours change only with the next refresh.
        self.call_after_refresh(self._repaint_afresh)

    def _repaint_afresh(self) -> None:
        self._forget_rows()
        self.repaint()

    # Scrolling

    @property
    def top(self) -> Position:
        """Return the position of the first row in view."""
        return self._top

    def reveal(self, index: int, *, at_top: bool = False) -> None:
        """Scroll to a piece, unless all of it is in view. With `at_top`, put it at the top."""
        if at_top:
            self._put_at_top(index)
            self.repaint()
            return
        self.following = False
        self._to_reveal = index
        self.repaint()
        if self._can_follow and self._shown:
            self.following = self._top == self._rows.last_top(self.size.height)

    def scroll_rows(self, rows: int) -> None:
        """Scroll down by this many rows, or up if it is negative."""
        if self._shown:
            self.scroll_to_position(self._rows.moved(self._top, rows))

    def _put_at_top(self, index: int) -> None:
        self._top = Position(index, 0)
        self._to_reveal = None
        self.following = False

    def scroll_to_position(self, position: Position) -> None:
        """Put this row of this piece at the top, or as near to it as the content allows."""
        has_moved = position != self._top
        self._top = position
        self._to_reveal = None
        self.following = self._can_follow and self._is_at_end(position)
        if has_moved and not self.following:
            self.post_message(self.Scrolled())
        self.repaint()

    def _is_at_end(self, top: Position) -> bool:
        return top >= self._rows.end or top >= self._rows.last_top(self.size.height)

    def _scroll_to_bar(self, y: int) -> None:
        """Scroll to the place that this row of the scrollbar stands for."""
        last_y = max(1, self.size.height - 1)
        index = max(0, y) * len(self._pieces) // last_y
        self.scroll_to_position(Position(index, 0))

    def _settled_top(self, height: int) -> Position:
        """Return where the top must be, given the content, the height and any piece to reveal."""
        rows = self._rows
        top = self._top
        if self.following or (top >= rows.end and self._to_reveal is None):
            return self._last_top(height)
        if top < rows.end:
            # The piece may have become shorter.
            last_row = len(rows.of(top.piece)) - 1
            top = Position(top.piece, min(top.row, last_row))
        if self._to_reveal is not None and self._to_reveal < len(self._pieces):
            top = self._top_revealing(self._to_reveal, top, height)
        self._to_reveal = None
        # The last page is rendered only if this one reaches it.
        reaches_end = rows.moved(top, height) >= rows.end
        return min(top, self._last_top(height)) if reaches_end else top

    def _last_top(self, height: int) -> Position:
        """Return the top of the view when it is scrolled as far as it goes."""
        return self._rows.last_top(height)

    def _top_revealing(self, index: int, top: Position, height: int) -> Position:
        """Return a top from which a piece is in view, with a little of what comes before it."""
        start = Position(index, 0)
        end = Position(index + 1, 0)
        if top <= start and end <= self._rows.moved(top, height - self.ROOM_BELOW_REVEALED):
            return top
        rows = self._rows.of(index)
        most_above = height // _SHARE_ABOVE_REVEALED
        if len(rows) > height:
            # It cannot all be seen, so its highlighted passage is shown, or else its start.
            passage_row = self.row_to_reveal(rows)
            passage = Position(index, passage_row)
            if passage_row and top <= passage < self._rows.moved(top, height - most_above):
                return top
            return self._rows.moved(passage, -most_above) if passage_row else start
        spare_rows = height - len(rows)
        return self._rows.moved(start, -min(spare_rows // 3, most_above))

    # Mouse and keys

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        """Scroll up by one notch of the wheel."""
        event.stop()
        self.scroll_rows(-_WHEEL_ROWS)

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        """Scroll down by one notch of the wheel."""
        event.stop()
        self.scroll_rows(_WHEEL_ROWS)

    def on_click(self, event: events.Click) -> None:
        """Pass a click to the scrollbar, or to the piece under the pointer."""
        offset = event.get_content_offset(self)
        if offset is None or offset.y >= len(self._shown):
            return
        if offset.x >= self.size.width - 1 and self._thumb():
            self._scroll_to_bar(offset.y)
        else:
            self.click_piece(self._shown[offset.y].piece, double=event.chain > 1)

    def action_row_up(self) -> None:
        """Scroll up by one row."""
        self.scroll_rows(-1)

    def action_row_down(self) -> None:
        """Scroll down by one row."""
        self.scroll_rows(1)

    def action_page_up(self) -> None:
        """Scroll up by a page, keeping a little of this one in view."""
        self.scroll_rows(-self._page_rows())

    def action_page_down(self) -> None:
        """Scroll down by a page, keeping a little of this one in view."""
        self.scroll_rows(self._page_rows())

    def action_to_start(self) -> None:
        """Scroll to the first row."""
        self.scroll_to_position(START)

    def action_to_end(self) -> None:
        """Scroll to the last row, and stay there if this view follows."""
        self.scroll_to_position(self._rows.end)

    def _page_rows(self) -> int:
        return max(1, self.size.height - _ROWS_KEPT_BY_PAGING)
