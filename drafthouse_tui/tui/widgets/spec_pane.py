"""Holds the Spec pane, which shows the document as it was at the step on show."""

from collections.abc import Iterator, Sequence

from rich.segment import Segment
from rich.text import Text

from drafthouse_tui.debate.events import Change, Edited
from drafthouse_tui.debate.marks import changes_within, passages, place_of
from drafthouse_tui.debate.state import Point, Question, State
from drafthouse_tui.debate.vocabulary import Role
from drafthouse_tui.spec.document import Document, Span
from drafthouse_tui.tui.documents import line_words
from drafthouse_tui.tui.point_filter import PointFilter
from drafthouse_tui.tui.redline.drawing import shows_change
from drafthouse_tui.tui.redline.pieces import RedlinedPieces
from drafthouse_tui.tui.render.rows import Row, styled
from drafthouse_tui.tui.render.spec_pieces import SpecPieces
from drafthouse_tui.tui.widgets.canvas import BLANK_CELL
from drafthouse_tui.tui.widgets.models.scrolling import Position
from drafthouse_tui.tui.widgets.spec.cursor import carried_over
from drafthouse_tui.tui.widgets.spec.margin import MarginNote, SpecMargin
from drafthouse_tui.tui.widgets.spec.overlay import NOTHING, Overlay
from drafthouse_tui.tui.widgets.spec.reading_view import ReadingView
from drafthouse_tui.views.terms import ARRIVING, GLYPHS, speaker

_NO_GLYPH = Segment("  ")


class SpecPane(ReadingView):
    """Shows the spec, with a glyph where each point sits and a bar beside what has changed.

    Either a point is selected, and its passages are highlighted, or the person has selected a
    passage of their own, which is the `cursor`. Two overlays can lie on the text: the `recorded`
    changes of a step, and what a `streaming` reply proposes. Neither alters `document`.
    """

    GUTTER = 3
    ROOM_BELOW_REVEALED = 2

    def __init__(self, plain_seconds: float = 0) -> None:
        """Make an empty pane. Code has no colour in its first frame, nor for `plain_seconds`."""
        super().__init__()
        self._plain_seconds = plain_seconds
        self._margin: SpecMargin | None = None
        self._caption = styled()

    def on_mount(self) -> None:
        """Give the caption its colour again whenever the theme changes."""
        self.app.theme_changed_signal.subscribe(self, lambda _: self.redraw())

    @property
    def passage(self) -> Span | None:
        """Return the passage that the person has selected, or else the selected point's first."""
        if self.cursor:
            return self.cursor
        spans = self._selected_passages()
        return spans[0] if spans else None

    def show(
        self,
        document: Document,
        state: State,
        wanted: PointFilter,
        recorded: Overlay = NOTHING,
        *,
        go_to_it: bool = False,
    ) -> None:
        """Show a version of the spec, with the points of that state which the filter admits.

        With `go_to_it`, the `recorded` overlay is brought into view.
        """
        if self.pages is None:
            # Loading a lexer takes longer than all the rest of the first frame.
            self.pages = SpecPieces(document, colours_code=False, viewing=self.viewing)
            if self._plain_seconds:
                self.set_timer(self._plain_seconds, self._colour_code)
            else:
                self.call_after_refresh(self._colour_code)
        elif self.pages.document.text != document.text:
            self._carry_cursor(self.pages.document, document)
            self.pages = SpecPieces(document, viewing=self.viewing)
            self.streaming = NOTHING
        self.recorded = recorded
        self.set_points(state, wanted)
        self._margin = SpecMargin(self.pages, state, wanted)
        if go_to_it and not self.cursor:
            self._to_reveal = self._piece_to_go_to(self.pages, state, recorded)
        self.redraw()

    def show_streaming(self, streaming: Overlay, go_to: int | None = None) -> None:
        """Lay what a reply proposes over the text, and scroll to the offset `go_to`."""
        if self.pages is None or (streaming == self.streaming and go_to is None):
            return
        self.streaming = streaming
        if go_to is not None:
            self._to_reveal = self.pages.index_of(go_to)
        self.redraw()

    def prepare_step(self, document: Document, state: State, recorded: Overlay) -> Iterator[None]:
        """Render what going to a step would need, a piece at each step of the iterator."""
        pages = SpecPieces(document, recorded.passages, viewing=self.viewing)
        pieces = RedlinedPieces(pages, recorded.changes, lead_on=False)
        index = self._piece_to_go_to(pages, state, recorded)
        if index is None:
            yield from self.prepare(pieces)
        else:
            yield from self.prepare_around(pieces, index)
        self.ruler_of(document, state)

    def select(self, subject: str | None) -> None:
        """Highlight the passages of a point or a question, and scroll to the first."""
        self.selected = subject
        self.cursor = None
        self.dragged = None
        place = place_of(self.state.marks, subject)
        if self.pages and place is not None:
            self._to_reveal = self.pages.index_of(place)
        self.redraw()

    def show_selection(self) -> None:
        """Highlight the passage that the person has just selected, and announce it."""
        self.redraw()
        self.post_message(self.SelectionChanged())

    def _piece_to_go_to(self, pages: SpecPieces, state: State, recorded: Overlay) -> int | None:
        """Return the piece to show of a step. What the person is looking at goes first."""
        starts = [change.start for change in recorded.changes]
        here = place_of(state.marks, self.selected)
        if here is not None:
            return pages.index_of(min(starts, key=lambda start: abs(start - here), default=here))
        if self._shown:
            in_view = range(self._shown[0].piece + 1, self._shown[-1].piece)
            for index in map(pages.index_of, starts):
                if index in in_view:
                    return index
        return None if recorded.first_place is None else pages.index_of(recorded.first_place)

    def _colour_code(self) -> None:
        if self.pages is not None and not self.pages.colours_code:
            self.pages.colours_code = True
            self.redraw()

    def _carry_cursor(self, old: Document, new: Document) -> None:
        if self.cursor:
            self.cursor = carried_over(self.cursor, old, new)
            self.post_message(self.SelectionChanged())

    def _selected_passages(self) -> list[Span]:
        return passages(self.state.marks, self.selected) if self.selected else []

    def redraw(self) -> None:
        """Make the pieces again, with the highlights and the changes of this moment."""
        if self.pages is None:
            return
        # New highlights would make new pieces, and those would end the drag.
        if not self.dragged:
            self.pages.highlighted = self._highlights()
        self.set_pieces(RedlinedPieces(self.pages, self.changes, lead_on=self.shows_proposals))
        caption = self._caption_for(self.pages.document)
        if caption != self._caption:
            self._caption = caption
            self.border_subtitle = caption or None

    def _highlights(self) -> Sequence[Span]:
        if self.cursor:
            return [self.cursor]
        if self.selected:
            return self._selected_passages()
        return self.streaming.passages or self.recorded.passages

    def _caption_for(self, document: Document) -> Text:
        if self.cursor:
            return styled(self._provenance(document, self.cursor))
        if self.streaming.caption:
            return styled((self.streaming.caption, self.palette.warning))
        if self.viewing.as_typed and not self.recorded.caption:
            return styled(("as typed", self.palette.muted))
        return styled((self.recorded.caption, self.palette.good))

    def _provenance(self, document: Document, span: Span) -> str:
        """Return the line that a passage starts on, and who has changed it."""
        changes = [self.state.changes[seq] for seq in changes_within(self.state.marks, span)]
        authors = ", ".join(dict.fromkeys(map(_author_of, changes)))
        history = f"changed by {authors}" if authors else "unchanged"
        return f"{line_words(document, span.start)} · {history}"

    # The gutter

    def subject_at(self, index: int) -> str | None:
        """Return the piece's first point, or the next if one of its points is selected."""
        return self.next_of([owner.id for owner in self._note_at(index).owners])

    def click_piece(self, index: int, *, double: bool) -> None:
        """Select the piece's point, or else select its text."""
        if self.subject_at(index) and not double and not self.cursor:
            super().click_piece(index, double=False)
        else:
            self._select_block(index)

    def row_to_reveal(self, rows: list[Row]) -> int:
        """Return the first row that shows a change, or else the first with a highlight."""
        changed = (index for index, row in enumerate(rows) if shows_change(row, self.palette))
        return next(changed, None) or super().row_to_reveal(rows)

    def gutter_for(self, position: Position, first_row: bool) -> Row:
        """Return a bar if the piece is selected or changed, and on its first row a glyph."""
        note = self._note_at(position.piece)
        chosen = next((owner for owner in note.owners if owner.id == self.selected), None)
        is_selected = self._cursor_touches(position.piece) if self.cursor else chosen is not None
        bar = self._bar_for(position, note, is_selected=is_selected)
        if first_row and self._has_new_point(position.piece):
            return [bar, Segment(f"{ARRIVING} ", self.palette.warning + self.palette.bold)]
        if first_row and note.owners:
            return [bar, self._glyph_of(chosen or note.owners[0])]
        return [bar, _NO_GLYPH]

    def _bar_for(self, position: Position, note: MarginNote, *, is_selected: bool) -> Segment:
        palette = self.palette
        if self.shows_proposals and shows_change(self._rows.at(position), palette):
            return Segment("┇", palette.warning)
        if is_selected:
            return Segment("▌", palette.primary)
        if note.is_changed:
            return Segment("│", palette.good)
        return BLANK_CELL

    def _note_at(self, index: int) -> MarginNote:
        if self._margin is None:
            return MarginNote(owners=[], is_changed=False)
        return self._margin.note_at(index)

    def _has_new_point(self, index: int) -> bool:
        if not (self.streaming.new_points and self.pages):
            return False
        start, end = self.pages.extent(index)
        return any(start <= offset < end for offset in self.streaming.new_points)

    def _glyph_of(self, owner: Point | Question) -> Segment:
        palette = self.palette
        if isinstance(owner, Question):
            return Segment("? ", palette.role(Role.PERSON) + palette.bold)
        return Segment(f"{GLYPHS[owner.status]} ", palette.status(owner.status) + palette.bold)


def _author_of(change: Change) -> str:
    """Return the ID of the point that a change was made for, or else who made it."""
    if not isinstance(change, Edited):
        return change.id
    return f"draft {change.draft}" if change.draft else speaker(change.role)
