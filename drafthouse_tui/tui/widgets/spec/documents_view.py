"""Holds the view of a spec that knows which of several documents is in view, and says so."""

from rich.text import Text
from textual import events
from textual.message import Message

from drafthouse_tui.debate.state import Point, State
from drafthouse_tui.spec.document import Document, File
from drafthouse_tui.tui.documents import open_points_by_document
from drafthouse_tui.tui.layout.tabbed_row import TITLE_INDENT
from drafthouse_tui.tui.render.linked_row import LinkedRow
from drafthouse_tui.tui.render.rows import styled
from drafthouse_tui.tui.render.spec_pieces import SpecPieces
from drafthouse_tui.tui.widgets.models.scrolling import Position
from drafthouse_tui.tui.widgets.spec.ruled_view import RuledView
from drafthouse_tui.tui.widgets.spec.strip import Strip

_GAP_BEFORE_STRIP = " "


class DocumentsView(RuledView):
    """Scrolls through all the documents as one, with a strip of their names in its title.

    The document in view is the one at the top, unless the view has just gone to a place in another
    that is on screen too. A spec that is a single file has no strip.
    """

    class MenuWanted(Message):
        """Says that the person has clicked the name of the document in view, or its number."""

    def __init__(self) -> None:
        super().__init__()
        self._gone_to: str | None = None
        """The document of the last place that was revealed, until the person scrolls."""
        self._pane_title = styled()
        self._strip = LinkedRow()
        self._strip_made_for: object = None
        self._counted_state: State | None = None
        self._open_points: dict[str, list[Point]] = {}

    @property
    def number_in_view(self) -> int:
        """Return the index of the document in view."""
        if not self.pages:
            return 0
        first = self.pages.file_number(self._top.piece)
        files = self.pages.document.files
        # Behind another tab, it has yet to scroll to the place, which may be in any document.
        numbers = range(len(files))
        if self._shown:
            numbers = range(first, self.pages.file_number(self._shown[-1].piece) + 1)
        return next((number for number in numbers if files[number].name == self._gone_to), first)

    @property
    def file_in_view(self) -> File:
        """Return the document in view. The pane must have been given a spec."""
        assert self.document
        return self.document.files[self.number_in_view]

    @property
    def offset_in_view(self) -> int:
        """Return the place that keys should act on, which is always in the document in view."""
        offset = super().offset_in_view
        if not (self.pages and self.pages.document.is_joined):
            return offset
        file = self.file_in_view
        if self.pages.document.file_holding(offset).name != file.name:
            offset = self.pages.span(self._top.piece).start
        return max(offset, file.offset)

    def go_to_document(self, number: int) -> None:
        """Put the banner of the document with this index at the top."""
        if self.pages:
            self.scroll_to_position(_banner_of(self.pages, number))

    def set_title(self, title: Text) -> None:
        """Show the pane's own name or its tabs in the border, ahead of any strip."""
        self._pane_title = title
        self._strip = LinkedRow()
        self._strip_made_for = None
        self.border_title = title
        self._draw_strip()

    def place_of_match(self) -> str:
        """Return the name of the document that the search is at, if there are several."""
        if not (self.pages and self._hit):
            return ""
        return self.pages.file_of(self._hit.piece).name

    def search(self, query: str, by: int = 0) -> tuple[int, int]:
        """Search all the documents. The one that has the match becomes the one in view."""
        found = super().search(query, by)
        if name := self.place_of_match():
            self._gone_to = name
            self._draw_strip()
        return found

    def repaint(self) -> None:
        """Lay out the rows in view, and then say which document they are in."""
        if self.pages and self._to_reveal is not None:
            self._gone_to = self.pages.file_of(self._to_reveal).name
        super().repaint()
        self._draw_strip()

    def scroll_to_position(self, position: Position) -> None:
        """Scroll as the person has asked, after which the document at the top is in view."""
        self._gone_to = None
        super().scroll_to_position(position)

    def on_click(self, event: events.Click) -> None:
        """Go to the document whose name was clicked in the title, or else ask for the menu."""
        column = event.x - self._strip_start
        if event.y != 0 or not 0 <= column < self._strip.width:
            return
        number = self._strip.position_at(column)
        if number is None:
            self.post_message(self.MenuWanted())
        else:
            self.go_to_document(number)

    def _put_at_top(self, index: int) -> None:
        self._gone_to = None
        super()._put_at_top(index)

    def _last_top(self, height: int) -> Position:
        """Let even a short last document be scrolled to the top, where it counts as in view."""
        last_top = super()._last_top(height)
        return max(last_top, _banner_of(self.pages, -1)) if self.pages else last_top

    @property
    def _strip_start(self) -> int:
        return TITLE_INDENT + self._pane_title.cell_len + len(_GAP_BEFORE_STRIP)

    def _draw_strip(self) -> None:
        document = self.document
        if not (document and document.is_joined and self._shown):
            return
        room = self.outer_size.width - self._strip_start - TITLE_INDENT
        self._count_open_points(document)
        made_for = (self.number_in_view, room)
        if made_for == self._strip_made_for:
            return
        self._strip_made_for = made_for
        names = [file.name for file in document.files]
        strip = Strip(names, self.number_in_view, self._open_points, self.palette).row(room)
        # A new title has the whole pane drawn again.
        if strip.parts != self._strip.parts:
            self.border_title = self._pane_title + styled(_GAP_BEFORE_STRIP, *strip.parts)
        self._strip = strip

    def _count_open_points(self, document: Document) -> None:
        if self.state is not self._counted_state:
            self._counted_state = self.state
            self._open_points = open_points_by_document(self.state, document)
            self._strip_made_for = None


def _banner_of(pages: SpecPieces, number: int) -> Position:
    """Return the row on which a document starts, below the gap that all but the first have."""
    index = pages.first_of_file(number)
    return Position(index, 1 if index else 0)
