"""Shows a file of the record, such as a prompt or a reply, or a context file."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.screen import Screen

from drafthouse_tui.spec.blocks import Syntax
from drafthouse_tui.spec.document import Document
from drafthouse_tui.spec.joined import joined
from drafthouse_tui.text import one_line
from drafthouse_tui.tui import keys
from drafthouse_tui.tui.base_app import app_of
from drafthouse_tui.tui.render.rows import Caption, styled
from drafthouse_tui.tui.render.spec_pieces import SpecPieces
from drafthouse_tui.tui.themes import Tone
from drafthouse_tui.tui.widgets.hints import Hints, fixed_hint
from drafthouse_tui.tui.widgets.search_bar import SearchBar
from drafthouse_tui.tui.widgets.text_view import TextView

_HINTS = [fixed_hint("search", "slash"), fixed_hint("copy", "y"), fixed_hint("close", "escape")]


class FileScreen(Screen[None]):
    """Lets the person read, search and copy a plain text."""

    AUTO_FOCUS = "TextView"
    DEFAULT_CSS = """
    FileScreen { layers: base search; }
    FileScreen TextView { height: 1fr; border: round $primary; border-title-style: bold; }
    """
    BINDINGS: ClassVar[list[BindingType]] = keys.fixed_bindings(keys.FIXED_IN_FILE)

    def __init__(self, name: str, text: str) -> None:
        super().__init__()
        self._text = text
        self._view = TextView()
        self._search = SearchBar()
        self._view.border_title = styled(one_line(name))
        if text:
            self._view.set_pieces([Caption(line, Tone.PLAIN) for line in text.split("\n")])
        else:
            self._view.set_pieces([Caption("It is empty.")])

    def compose(self) -> ComposeResult:
        """Lay out the text, the footer and the hidden search bar."""
        yield self._view
        yield Hints(_HINTS)
        yield self._search

    def action_search(self) -> None:
        """Open the search bar on the text."""
        self._search.open(self._view)

    async def action_copy(self) -> None:
        """Copy what the mouse has selected, or else the whole file."""
        await app_of(self).terminal.copy(self._view.dragged_text() or self._text)
        app_of(self).toast("Copied.")

    def action_close(self) -> None:
        """Go back, unless a key just before this one already has."""
        if self.is_active:
            self.dismiss()


class ContextScreen(FileScreen):
    """Shows a context file, rendered as the spec is, in a frame that sets it apart from that."""

    DEFAULT_CSS = """
    ContextScreen { align-horizontal: center; }
    ContextScreen TextView { max-width: 110; border: round $warning; }
    """

    def __init__(self, name: str, text: str) -> None:
        super().__init__("Context, not under review", text)
        self._view.border_subtitle = "The agents read this, and never change it"
        self._view.set_pieces(SpecPieces(Document(joined({one_line(name): text}), Syntax.MARKDOWN)))
