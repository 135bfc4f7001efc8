"""Holds the view of a spec that can scroll sideways, and show the text as it was typed."""

from collections.abc import Iterator
from typing import NamedTuple

from textual import events
from textual.message import Message

from drafthouse_tui.tui.render.spec import BlockRows
from drafthouse_tui.tui.render.spec_pieces import Viewing
from drafthouse_tui.tui.widgets.spec.documents_view import DocumentsView

_WHEEL_CELLS = 6
# A key scrolls by a third of the pane.
_KEY_STEPS_A_PANE = 3


class Sights(NamedTuple):
    """Says what there is on screen that a key would show more of."""

    can_scroll_sideways: bool = False
    hides_source: bool = False
    has_image: bool = False


class Image(NamedTuple):
    """Describes an image of the spec."""

    address: str
    description: str
    document: str
    """The name of the document that has it, if there are several."""


class ReadingView(DocumentsView):
    """Keeps how the person wants to see the spec, which lasts from one version to the next."""

    class SightsChanged(Message):
        """Says that other keys are now worth offering."""

    def __init__(self) -> None:
        super().__init__()
        self.viewing = Viewing()
        self.sights = Sights()

    @property
    def images(self) -> list[Image]:
        """Return the images in the selected passage, or else those in view."""
        found = []
        for index, rows in self._blocks_in_view():
            assert self.pages, "there are rows"
            if self.cursor is None or self._cursor_touches(index):
                name = self.pages.file_of(index).name
                found += [Image(link.address, link.description, name) for link in rows.images]
        return list(dict.fromkeys(found))

    def redraw(self) -> None:
        """Make the pieces again, since `viewing` has changed."""
        raise NotImplementedError

    def toggle_source(self) -> None:
        """Show the spec as it was typed, or else as it reads again."""
        self.viewing.as_typed = not self.viewing.as_typed
        self.redraw()
        self.post_message(self.SightsChanged())

    def scroll_sideways(self, cells: int) -> None:
        """Scroll each wide table, diagram or block of code in view to the right, or the left."""
        shifts = self.viewing.shifts
        # The slices of one long block move together.
        reaches: dict[str, int] = {}
        for index, rows in self._blocks_in_view():
            if self.pages and rows.cells_out_of_sight:
                source = self.pages.block_source(index)
                reaches[source] = max(reaches.get(source, 0), rows.cells_out_of_sight)
        for source, reach in reaches.items():
            shift = min(shifts.get(source, 0), reach) + cells
            shifts[source] = max(0, min(shift, reach))
        if reaches:
            self.redraw()
            self.post_message(self.Scrolled())

    def action_next_sentence(self) -> None:
        """Select the next sentence, or scroll to the right if no passage is selected."""
        if self.cursor:
            super().action_next_sentence()
        else:
            self.scroll_sideways(self.size.width // _KEY_STEPS_A_PANE)

    def action_previous_sentence(self) -> None:
        """Select the sentence before, or scroll to the left if no passage is selected."""
        if self.cursor:
            super().action_previous_sentence()
        else:
            self.scroll_sideways(-(self.size.width // _KEY_STEPS_A_PANE))

    def on_mouse_scroll_right(self, event: events.MouseScrollRight) -> None:
        """Scroll to the right by one notch of the wheel."""
        event.stop()
        self.scroll_sideways(_WHEEL_CELLS)

    def on_mouse_scroll_left(self, event: events.MouseScrollLeft) -> None:
        """Scroll to the left by one notch of the wheel."""
        event.stop()
        self.scroll_sideways(-_WHEEL_CELLS)

    def search(self, query: str, by: int = 0) -> tuple[int, int]:
        """Search the spec. A piece that an earlier match had opened is closed again."""
        if self.viewing.found_in is not None:
            self.viewing.found_in = None
            self._keeping_search_texts(self.redraw)
        return super().search(query, by)

    def unfold_piece(self, index: int) -> None:
        """Show all of a piece that has a match out of sight, and if need be show it as typed."""
        for as_typed in (False, True):
            if self.pages and self._has_unseen_match(index):
                self.viewing.found_in = self.pages[index].source
                self.viewing.found_in_markup = as_typed
                self._keeping_search_texts(self.redraw)

    def watch_has_focus(self, has_focus: bool) -> None:
        """Offer the keys that scroll sideways only while this pane has the keys."""
        super().watch_has_focus(has_focus)
        self._look_around()

    def repaint(self) -> None:
        """Lay out the rows in view, and then see what they hold."""
        super().repaint()
        self._look_around()

    def _look_around(self) -> None:
        blocks = [rows for _, rows in self._blocks_in_view()]
        sights = Sights(
            can_scroll_sideways=self.has_focus and any(rows.cells_out_of_sight for rows in blocks),
            hides_source=any(rows.hides_source for rows in blocks),
            has_image=any(rows.images for rows in blocks),
        )
        if sights != self.sights:
            self.sights = sights
            self.post_message(self.SightsChanged())

    def _blocks_in_view(self) -> Iterator[tuple[int, BlockRows]]:
        indexes = range(self._shown[0].piece, self._shown[-1].piece + 1) if self._shown else ()
        for index in indexes:
            rows = self._rows.of(index)
            if isinstance(rows, BlockRows):
                yield index, rows
