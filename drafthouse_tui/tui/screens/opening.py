"""Draws the first frame, which shows the top of the spec before the engine is even imported."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.screen import Screen

from drafthouse_tui.spec.document import Document
from drafthouse_tui.tui import keys
from drafthouse_tui.tui.base_app import SIDE_BY_SIDE_FROM
from drafthouse_tui.tui.render.spec_pieces import SpecPieces
from drafthouse_tui.tui.widgets.virtual_view import VirtualView


class _Preview(VirtualView):
    """Shows the spec with the gutter of the spec pane, so the text stays put when that opens."""

    GUTTER = 3


class OpeningScreen(Screen[None]):
    """Shows the start of a spec while the review opens. It lies under every other screen."""

    DEFAULT_CSS = """
    OpeningScreen { padding: 1 0 3 0; }
    OpeningScreen VirtualView { height: 1fr; border: round $faint; border-title-color: $muted; }
    """
    BINDINGS: ClassVar[list[BindingType]] = keys.fixed_bindings(keys.FIXED_WHILE_OPENING)

    def __init__(self, preview: Document | None) -> None:
        super().__init__()
        self._preview = preview

    def compose(self) -> ComposeResult:
        """Put the preview where the spec pane will be."""
        if self._preview:
            view = _Preview()
            view.border_title = "Opening…"
            width = self.app.size.width
            view.styles.width = width // 3 if width >= SIDE_BY_SIDE_FROM else "1fr"
            view.set_pieces(SpecPieces(self._preview, colours_code=False))
            yield view

    def on_screen_suspend(self) -> None:
        """Drop the preview, which would otherwise show again between two other screens."""
        self.remove_children()
