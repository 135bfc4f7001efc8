"""A file of the record, exactly as it is."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen

from drafthouse_tui.text import one_line
from drafthouse_tui.tui.base_app import app_of
from drafthouse_tui.tui.render.rows import Caption, styled
from drafthouse_tui.tui.widgets.hints import Hints
from drafthouse_tui.tui.widgets.search_bar import SearchBar
from drafthouse_tui.tui.widgets.text_view import TextView


class FileScreen(Screen[None]):
    AUTO_FOCUS = "TextView"
    DEFAULT_CSS = """
    FileScreen { layers: base search; }
    FileScreen TextView { height: 1fr; border: round $primary; border-title-style: bold; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("slash", "search", show=False),
        Binding("y", "copy", show=False),
        Binding("escape,q", "close", show=False),
    ]

    def __init__(self, name: str, text: str) -> None:
        super().__init__()
        self._text = text
        self._view = TextView()
        self._search = SearchBar()
        self._view.border_title = styled(one_line(name))
        self._view.set_pieces(
            [Caption(line, "plain") for line in text.split("\n")]
            if text
            else [Caption("It is empty.")]
        )

    def compose(self) -> ComposeResult:
        yield from (
            self._view,
            Hints([("slash", "search"), ("y", "copy"), ("escape", "close")]),
            self._search,
        )

    def action_search(self) -> None:
        self._search.open(self._view)

    async def action_copy(self) -> None:
        await app_of(self).terminal.copy(self._view.dragged_text() or self._text)
        app_of(self).toast("Copied.")

    def action_close(self) -> None:
        if self.is_active:
            self.dismiss()
