"""Holds the Spec pane, which shows the document as it was at the step on show."""

from typing import ClassVar

from rich.segment import Segment
from textual.binding import BindingType

from drafthouse_tui.debate.events import Change, Edited
from drafthouse_tui.debate.marks import changes_within, passages
from drafthouse_tui.debate.state import Point, Question, State
from drafthouse_tui.debate.vocabulary import Role
from drafthouse_tui.spec.document import Document, Span
from drafthouse_tui.tui import keys
from drafthouse_tui.tui.point_filter import PointFilter
from drafthouse_tui.tui.render.rows import Row, styled, text_of
from drafthouse_tui.tui.render.spec_pieces import SpecPieces
from drafthouse_tui.tui.widgets.canvas import BLANK_CELL
from drafthouse_tui.tui.widgets.models import spec_cursor
from drafthouse_tui.tui.widgets.models.scrolling import Position
from drafthouse_tui.tui.widgets.models.spec_margin import MarginNote, SpecMargin
from drafthouse_tui.tui.widgets.text_view import Spot, TextView
from drafthouse_tui.views.terms import GLYPHS, speaker

_NO_GLYPH = Segment("  ")


class SpecPane(TextView):
    """Shows the spec, with a glyph where each point sits and a bar beside what has changed.

    Either a point is selected, and its passages are highlighted, or the person has selected a
    passage of their own, which is the `cursor`.
    """

    GUTTER = 3
    BINDINGS: ClassVar[list[BindingType]] = keys.bindings(keys.PASSAGE)

    def __init__(self, plain_seconds: float = 0) -> None:
        """Make an empty pane. Code has no colour in its first frame, nor for `plain_seconds`."""
        super().__init__(id="spec")
        self._plain_seconds = plain_seconds
        self.pages: SpecPieces | None = None
        self.cursor: Span | None = None
        """The passage that the person has selected."""
        self._state = State()
        self._margin: SpecMargin | None = None

    @property
    def document(self) -> Document | None:
        """Return the version of the spec that is on show, once there is one."""
        return None if self.pages is None else self.pages.document

    @property
    def passage(self) -> Span | None:
        """Return the passage that the person has selected, or else the selected point's first."""
        if self.cursor:
            return self.cursor
        spans = self._selected_passages()
        return spans[0] if spans else None

    @property
    def offset_in_view(self) -> int:
        """Return where `passage` starts in the source, or else where the top of the pane does."""
        if passage := self.passage:
            return passage.start
        return self.pages.span(self._top.piece).start if self.pages else 0

    def show(self, document: Document, state: State, wanted: PointFilter) -> None:
        """Show a version of the spec, with the points of that state which the filter admits."""
        if self.pages is None:
            # Loading a lexer takes longer than all the rest of the first frame.
            self.pages = SpecPieces(document, colours_code=False)
            if self._plain_seconds:
                self.set_timer(self._plain_seconds, self._colour_code)
            else:
                self.call_after_refresh(self._colour_code)
        elif self.pages.document.text != document.text:
            self._carry_cursor(self.pages.document, document)
            self.pages = SpecPieces(document)
        self._state = state
        self._margin = SpecMargin(self.pages, state, wanted)
        self._update()

    def select(self, subject: str | None) -> None:
        """Highlight the passages of a point or a question, and scroll to the first."""
        self.selected = subject
        self.cursor = None
        self.dragged = None
        self._update()
        if passage := self.passage:
            self.reveal_offset(passage.start)

    def reveal_offset(self, offset: int, *, at_top: bool = False) -> None:
        """Scroll to the piece that holds this character of the source."""
        if self.pages:
            self.reveal(self.pages.index_of(offset), at_top=at_top)

    def _colour_code(self) -> None:
        if self.pages is not None and not self.pages.colours_code:
            self.pages.colours_code = True
            self._repaint_afresh()

    def _carry_cursor(self, old: Document, new: Document) -> None:
        if self.cursor:
            self.cursor = spec_cursor.carried_over(self.cursor, old.text, new.text)
            self.post_message(self.SelectionChanged())

    def _selected_passages(self) -> list[Span]:
        return passages(self._state.marks, self.selected) if self.selected else []

    def _update(self) -> None:
        if self.pages is None:
            return
        # New highlights would make new pieces, and those would end the drag.
        if not self.dragged:
            self.pages.highlighted = [self.cursor] if self.cursor else self._selected_passages()
        self.set_pieces(self.pages)
        if self.cursor:
            self.border_subtitle = styled(self._provenance(self.pages.document, self.cursor))
        elif self.border_subtitle:
            self.border_subtitle = None

    def _provenance(self, document: Document, span: Span) -> str:
        """Return the line that a passage starts on, and who has changed it."""
        line = document.text.count("\n", 0, span.start) + 1
        changes = [self._state.changes[seq] for seq in changes_within(self._state.marks, span)]
        authors = ", ".join(dict.fromkeys(map(_author_of, changes)))
        history = f"changed by {authors}" if authors else "unchanged"
        return f"line {line} · {history}"

    # The gutter

    def subject_at(self, index: int) -> str | None:
        """Return the piece's first point, or the next if one of its points is selected."""
        ids = [owner.id for owner in self._note_at(index).owners]
        if self.selected is not None and self.selected in ids:
            following = ids.index(self.selected) + 1
            return ids[following % len(ids)]
        return ids[0] if ids else None

    def click_piece(self, index: int, *, double: bool) -> None:
        """Select the piece's point, or else select its text."""
        if self.subject_at(index) and not double and not self.cursor:
            super().click_piece(index, double=False)
        else:
            self._select_block(index)

    def gutter_for(self, position: Position, first_row: bool) -> Row:
        """Return a bar if the piece is selected or changed, and on its first row a glyph."""
        note = self._note_at(position.piece)
        chosen = next((owner for owner in note.owners if owner.id == self.selected), None)
        is_selected = self._cursor_touches(position.piece) if self.cursor else chosen is not None
        if is_selected:
            bar = Segment("▌", self.palette.primary)
        elif note.is_changed:
            bar = Segment("│", self.palette.good)
        else:
            bar = BLANK_CELL
        if first_row and note.owners:
            return [bar, self._glyph_of(chosen or note.owners[0])]
        return [bar, _NO_GLYPH]

    def _note_at(self, index: int) -> MarginNote:
        if self._margin is None:
            return MarginNote(owners=[], is_changed=False)
        return self._margin.note_at(index)

    def _cursor_touches(self, index: int) -> bool:
        if not (self.cursor and self.pages):
            return False
        start, end = self.pages.span(index)
        return self.cursor.start < end and start < self.cursor.end

    def _glyph_of(self, owner: Point | Question) -> Segment:
        palette = self.palette
        if isinstance(owner, Question):
            return Segment("? ", palette.role(Role.PERSON) + palette.bold)
        return Segment(f"{GLYPHS[owner.status]} ", palette.status(owner.status) + palette.bold)

    # Selecting a passage

    def start_selecting(self) -> None:
        """Select the block that holds `passage`, or else the first that starts in view."""
        if not self.pages:
            return
        index = self.pages.index_of(self.offset_in_view)
        if not self.passage and self._top.row > 0:
            index += 1
        self._select_block(index)

    def action_row_up(self) -> None:
        """Select the block above, or scroll if no passage is selected."""
        if self.cursor and self.pages:
            self._select_block(self.pages.index_of(self.cursor.start) - 1)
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
        self.cursor = Span(start, end) if start < end else None
        self._show_selection()

    def _as_drawn(self, spot: Spot) -> tuple[str, int]:
        """Return the text of a spot's piece as it is on screen, and the spot's offset in that."""
        index, row = spot.position
        lines = [text_of(drawn_row) for drawn_row in self._rows.of(index)]
        line_start = sum(len(line) + 1 for line in lines[:row])
        return "\n".join(lines), line_start + min(spot.character, len(lines[row]))

    def _select_block(self, index: int) -> None:
        if self.pages:
            self._set_cursor(spec_cursor.whole_block(self.pages, index))

    def _set_cursor(self, span: Span, *, reveal_end: bool = False) -> None:
        self.cursor = span
        self.dragged = None
        self._show_selection()
        self.reveal_offset(span.end - 1 if reveal_end else span.start)

    def _show_selection(self) -> None:
        self._update()
        self.post_message(self.SelectionChanged())


def _author_of(change: Change) -> str:
    """Return the ID of the point that a change was made for, or else who made it."""
    return speaker(change.role) if isinstance(change, Edited) else change.id
