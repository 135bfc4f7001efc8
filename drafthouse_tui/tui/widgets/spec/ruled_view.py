"""Holds the view of a spec whose scrollbar is a ruler, with marks that can be clicked."""

from functools import partial
from typing import NamedTuple

from rich.segment import Segment
from textual import events

from drafthouse_tui.debate.state import State
from drafthouse_tui.spec.document import Document
from drafthouse_tui.spec.splices import Splice
from drafthouse_tui.tui.point_filter import PointFilter
from drafthouse_tui.tui.render.spec_pieces import SpecPieces
from drafthouse_tui.tui.widgets.canvas import BLANK_CELL
from drafthouse_tui.tui.widgets.models.scrolling import START, Position
from drafthouse_tui.tui.widgets.spec.overlay import NOTHING
from drafthouse_tui.tui.widgets.spec.passage_view import PassageView
from drafthouse_tui.tui.widgets.spec.ruler import Ruler
from drafthouse_tui.views.terms import ARRIVING, GLYPHS

_RULER_WIDTH = 2


class _MadeRuler(NamedTuple):
    """Holds the ruler that was made for a state, and all else that it depends on."""

    state: State
    options: tuple[PointFilter, int, int]
    ruler: Ruler


class RuledView(PassageView):
    """Draws the ruler in two columns: one for changes, and one for points and the part in view."""

    def __init__(self) -> None:
        super().__init__()
        self.state = State()
        """The state as of the step on show."""
        self.recorded = NOTHING
        self.streaming = NOTHING
        self._filter = PointFilter()
        self._last_made: _MadeRuler | None = None

    @property
    def shows_proposals(self) -> bool:
        """Return whether the changes on show are only proposed."""
        return bool(self.streaming.changes)

    @property
    def changes(self) -> tuple[Splice, ...]:
        """Return the changes that are drawn in the text, old and new."""
        return self.streaming.changes or self.recorded.changes

    def set_points(self, state: State, wanted: PointFilter) -> None:
        """Say which points and changes the ruler is to show at the next repaint."""
        self.state = state
        self._filter = wanted

    def ruler_of(self, document: Document, state: State) -> Ruler:
        """Return the ruler for a step. The last is kept, as it may have been made in advance."""
        height = self.size.height
        length = len(document.text) + 1
        options = (self._filter, height, length)
        made = self._last_made
        if made is None or made.state is not state or made.options != options:
            ruler = Ruler(state, self._filter, lambda offset: offset * height // length)
            made = _MadeRuler(state, options, ruler)
            self._last_made = made
        return made.ruler

    def next_of(self, subjects: list[str]) -> str | None:
        """Return the first of these subjects, or the next if one of them is selected."""
        if self.selected is not None and self.selected in subjects:
            following = subjects.index(self.selected) + 1
            return subjects[following % len(subjects)]
        return subjects[0] if subjects else None

    def edges(self, height: int) -> list[tuple[Segment, ...]]:
        """Return the ruler's two cells for each line."""
        if not (self.pages and self._shown):
            return super().edges(height)
        palette = self.palette
        ruler = self._ruler_for(self.pages)
        bars = dict.fromkeys(ruler.changes, Segment("▕", palette.good))
        drawn = Segment("▐", palette.warning if self.shows_proposals else palette.good)
        bars |= dict.fromkeys(ruler.rows_of(change.start for change in self.changes), drawn)
        glyphs = {
            row: Segment(GLYPHS[status], palette.status(status))
            for row, status in ruler.statuses.items()
        }
        new_point = Segment(ARRIVING, palette.warning)
        glyphs |= dict.fromkeys(ruler.rows_of(self.streaming.new_points), new_point)
        thumb = self._thumb()
        edges: list[tuple[Segment, ...]] = []
        for y in range(height):
            cell = glyphs.get(y, BLANK_CELL)
            if thumb:
                cell = self._on_track(cell, is_thumb=y in thumb)
            edges.append((bars.get(y, BLANK_CELL), cell))
        return edges

    def on_click(self, event: events.Click) -> None:
        """Select the point at the row of the ruler that was clicked, or else go to its change."""
        offset = event.get_content_offset(self)
        if not (offset and self.pages) or offset.x < self.size.width - _RULER_WIDTH:
            return
        event.prevent_default()
        ruler = self._ruler_for(self.pages)
        starts = [*self.streaming.new_points, *(change.start for change in self.changes)]
        places = ruler.changes | ruler.rows_of(starts)
        if subject := self.next_of(ruler.points_at(offset.y)):
            self.post_message(self.Clicked(subject))
        elif offset.y in places:
            self.reveal_offset(places[offset.y])
        else:
            self._scroll_to_bar(offset.y)

    def _on_track(self, cell: Segment, *, is_thumb: bool) -> Segment:
        palette = self.palette
        if palette.has_backgrounds:
            background = palette.thumb if is_thumb else palette.track
            return Segment(cell.text, background + cell.style)
        return Segment("▐", palette.faint) if is_thumb and cell == BLANK_CELL else cell

    def _ruler_for(self, pages: SpecPieces) -> Ruler:
        if self._is_all_in_view():
            # Each mark can then stand beside its own text.
            return Ruler(self.state, self._filter, partial(self._row_on_screen, pages))
        return self.ruler_of(pages.document, self.state)

    def _is_all_in_view(self) -> bool:
        if not self._shown or self._shown[0] != START:
            return False
        return self._rows.moved(self._shown[-1], 1) >= self._rows.end

    def _row_on_screen(self, pages: SpecPieces, offset: int) -> int:
        index = pages.index_of(offset)
        first_with_text = 0 if self._rows.of(index)[0] else 1
        return self._shown.index(Position(index, 0)) + first_with_text

    def _thumb(self) -> range:
        if not (self.pages and self._shown) or self._is_all_in_view():
            return range(0)
        row_of = self._ruler_for(self.pages).row_of
        first = self._offset_of(self.pages, self._shown[0])
        last_piece, last_row = self._shown[-1]
        last = self._offset_of(self.pages, Position(last_piece, last_row + 1)) - 1
        return range(row_of(first), row_of(last) + 1)

    def _offset_of(self, pages: SpecPieces, position: Position) -> int:
        """Return about where a row starts in the source."""
        start, end = pages.extent(position.piece)
        return start + (end - start) * position.row // len(self._rows.of(position.piece))

    def _scroll_to_bar(self, y: int) -> None:
        """Scroll so that the place that this row of the ruler stands for is near the top."""
        if not self.pages or self._is_all_in_view():
            return
        last_y = max(1, self.size.height - 1)
        if y >= last_y:
            self.action_to_end()
            return
        offset = max(0, y) * len(self.pages.document.text) // self.size.height
        self.scroll_to_position(Position(self.pages.index_of(offset), 0))
