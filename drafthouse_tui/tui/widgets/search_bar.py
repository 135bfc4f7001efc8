"""The line in which a search is typed. It takes the footer's place while it is open."""

from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Input, Static

from drafthouse_tui.tui.widgets.text_view import TextView


class SearchBar(Horizontal):
    DEFAULT_CSS = """
    SearchBar { display: none; dock: bottom; layer: search; height: 1; padding: 0 1; background: $panel; }
    SearchBar Static { width: auto; color: $muted; }
    SearchBar Input, SearchBar Input:focus { width: 1fr; background: $panel; background-tint: transparent; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "go(1)", show=False),
        Binding("up", "go(-1)", show=False),
        Binding("escape,tab", "close", show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._input = Input(compact=True)
        self._count = Static(markup=False)
        self._input.cursor_blink = False
        self._view: TextView | None = None

    def compose(self) -> ComposeResult:
        yield from (Static("/ "), self._input, self._count)

    def open(self, view: TextView) -> None:
        self._view = view
        self.display = True
        self.screen.set_focus(self._input)
        self.action_go(0)

    @on(Input.Changed)
    def _look(self) -> None:
        self.action_go(0)

    @on(Input.Submitted)
    def _look_further(self) -> None:
        self.action_go(1)

    def action_go(self, by: int) -> None:
        if self._view:
            number, total = self._view.search(self._input.value, by)
            found = (
                f"{number} of {total}" if total else "no match" if self._input.value.strip() else ""
            )
            self._count.update(f"{found}   ↓ next  ↑ previous  esc done")

    def on_descendant_blur(self) -> None:
        if self.app.app_focus and self.screen.focused is not self._input:
            self._hide()

    def action_close(self) -> None:
        if view := self._view:
            self._hide()
            self.screen.set_focus(view)

    def _hide(self) -> None:
        if self._view:
            self._view.search("")
        self._view = None
        self.display = False
