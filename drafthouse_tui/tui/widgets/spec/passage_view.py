"""Holds the view of a spec in which a passage can be selected, by keys or with the mouse."""

from typing import ClassVar

from textual.binding import BindingType

from drafthouse_tui.spec.document import Document, Span
from drafthouse_tui.tui import keys
from drafthouse_tui.tui.render.rows import text_of
from drafthouse_tui.tui.render.spec_pieces import SpecPieces
from drafthouse_tui.tui.widgets.spec import cursor as spec_cursor
from drafthouse_tui.tui.widgets.text_view import Spot, TextView


class PassageView(TextView):
    """Moves a selection, the `cursor`, through the source of the spec. A subclass draws it."""

    BINDINGS: ClassVar[list[BindingType]] = keys.bindings(keys.PASSAGE)

    def __init__(self) -> None:
        super().__init__(id="spec")
        self.pages: SpecPieces | None = None
        self.cursor: Span | None = None
        """The passage that the person has selected."""

    @property
    def document(self) -> Document | None:
        """Return the version of the spec that is on show, once there is one."""
        return None if self.pages is None else self.pages.document

    @property
    def passage(self) -> Span | None:
        """Return the passage that keys should act on."""
        return self.cursor

    @property
    def offset_in_view(self) -> int:
        """Return where `passage` starts in the source, or else where the top of the pane does."""
        if passage := self.passage:
            return passage.start
        return self.pages.span(self._top.piece).start if self.pages else 0

    def reveal_offset(self, offset: int, *, at_top: bool = False) -> None:
        """Scroll to the piece that holds this character of the source, as the person has asked."""
        if self.pages:
            self.reveal(self.pages.index_of(offset), at_top=at_top)
            self.post_message(self.Scrolled())

    def has_in_view(self, offset: int) -> bool:
        """Return whether any of the piece that holds this character is on screen."""
        if not (self.pages and self._shown):
            return False
        return self._shown[0].piece <= self.pages.index_of(offset) <= self._shown[-1].piece

    def show_selection(self) -> None:
        """Draw the cursor where it has just been put."""
        raise NotImplementedError

    def start_selecting(self) -> None:
        """Select the block that holds `passage`, or else the first that starts in view."""
        if not self.pages:
            return
        index = self.pages.index_of(self.offset_in_view)
        if not self.passage and index == self._top.piece and self._top.row > 0:
            index += 1
        self._select_block(index)

    def action_row_up(self) -> None:
        """Select the block above, or scroll if no passage is selected."""
        if self.cursor and self.pages:
            self._select_block(self.pages.index_of(self.cursor.start) - 1, direction=-1)
        else:
            super().action_row_up()

    def action_row_down(self) -> None:
        """Select the block below, or scroll if no passage is selected."""
        if self.cursor and self.pages:
            self._select_block(self.pages.index_of(self.cursor.end - 1) + 1)
        else:
            super().action_row_down()

    def action_next_sentence(self) -> None:
        """Move the selection on to the next sentence."""
        if self.cursor and self.pages:
            self._set_cursor(spec_cursor.next_sentence(self.pages, self.cursor))

    def action_previous_sentence(self) -> None:
        """Move the selection back to the previous sentence."""
        if self.cursor and self.pages:
            self._set_cursor(spec_cursor.previous_sentence(self.pages, self.cursor))

    def action_extend_sentence(self) -> None:
        """Add the next sentence to the selection."""
        if self.cursor and self.pages:
            span = spec_cursor.extended_by_sentence(self.pages, self.cursor)
            self._set_cursor(span, reveal_end=True)

    def action_extend_down(self) -> None:
        """Add the rest of this block to the selection, or else the block below."""
        if self.cursor and self.pages:
            self._set_cursor(spec_cursor.extended_down(self.pages, self.cursor), reveal_end=True)

    def action_extend_up(self) -> None:
        """Add the start of this block to the selection, or else the block above."""
        if self.cursor and self.pages:
            self._set_cursor(spec_cursor.extended_up(self.pages, self.cursor))

    def end_drag(self) -> None:
        """Select the whole words of the source that the mouse was dragged over."""
        if not (self.dragged and self.pages):
            return
        first, last = self.dragged
        start = spec_cursor.drag_start(self.pages, first.position.piece, *self._as_drawn(first))
        end = spec_cursor.drag_end(self.pages, last.position.piece, *self._as_drawn(last))
        span = spec_cursor.within_first_document(self.pages.document, Span(start, end))
        if span != (start, end):
            # What is highlighted must be what is selected.
            self.dragged = None
        self.cursor = span if span.start < span.end else None
        self.show_selection()

    def _cursor_touches(self, index: int) -> bool:
        if not (self.cursor and self.pages):
            return False
        start, end = self.pages.span(index)
        return self.cursor.start < end and start < self.cursor.end

    def _as_drawn(self, spot: Spot) -> tuple[str, int]:
        """Return the text of a spot's piece as it is on screen, and the spot's offset in that."""
        index, row = spot.position
        lines = [text_of(drawn_row) for drawn_row in self._rows.of(index)]
        line_start = sum(len(line) + 1 for line in lines[:row])
        return "\n".join(lines), line_start + min(spot.character, len(lines[row]))

    def _select_block(self, index: int, direction: int = 1) -> None:
        if self.pages and (block := spec_cursor.block_from(self.pages, index, direction)):
            self._set_cursor(block)

    def _set_cursor(self, span: Span, *, reveal_end: bool = False) -> None:
        self.cursor = span
        self.dragged = None
        self.show_selection()
        self.reveal_offset(span.end - 1 if reveal_end else span.start)
