"""The first frame: the top of the spec, drawn before the engine has even been imported."""

from textual.app import ComposeResult
from textual.screen import Screen

from drafthouse_tui.spec.document import Document
from drafthouse_tui.tui.base_app import SIDE_BY_SIDE_FROM
from drafthouse_tui.tui.render.pages import Pages
from drafthouse_tui.tui.widgets.virtual_view import VirtualView


class _Preview(VirtualView):
    GUTTER = 3


class OpeningScreen(Screen[None]):
    DEFAULT_CSS = """
    OpeningScreen { padding: 1 0 3 0; }
    OpeningScreen VirtualView { height: 1fr; border: round $faint; border-title-color: $muted; }
    """
    BINDINGS = [("q", "app.quit")]  # noqa: RUF012

    def __init__(self, preview: Document | None) -> None:
        super().__init__()
        self._preview = preview

    def compose(self) -> ComposeResult:
        if self._preview:
            view = _Preview()
            view.border_title = "Opening…"
            view.styles.width = (
                self.app.size.width // 3 if self.app.size.width >= SIDE_BY_SIDE_FROM else "1fr"
            )
            view.set_pieces(Pages(self._preview, colours_code=False))
            yield view

    def on_screen_suspend(self) -> None:
        """It lies under every other screen, and must not show one review's text between two others."""
        self.remove_children()
