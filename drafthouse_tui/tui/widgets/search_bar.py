"""Holds the line in which a search is typed. It takes the footer's place while it is open."""

from typing import TYPE_CHECKING, ClassVar

from textual.binding import BindingType
from textual.containers import Horizontal
from textual.widgets import Static

from drafthouse_tui.text import one_line
from drafthouse_tui.tui import keys
from drafthouse_tui.tui.widgets.text_view import TextView

if TYPE_CHECKING:
    from textual.widgets import Input

_LONGEST_PLACE = 30


class SearchBar(Horizontal):
    """Searches one view as the person types, and says which match they are at."""

    DEFAULT_CSS = """
    SearchBar {
        display: none;
        dock: bottom;
        layer: search;
        height: 1;
        padding: 0 1;
        background: $panel;
    }
    SearchBar Static { width: auto; color: $muted; }
    SearchBar Input, SearchBar Input:focus {
        width: 1fr;
        background: $panel;
        background-tint: transparent;
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = keys.fixed_bindings(keys.FIXED_IN_SEARCH)

    def __init__(self) -> None:
        super().__init__()
        self._input: Input | None = None
        self._count = Static(markup=False)
        self._view: TextView | None = None
        """The view that is being searched, while the bar is open."""

    def open(self, view: TextView) -> None:
        """Show the bar and take the keys. Whatever was typed last time is searched for again."""
        if self._input is None:
            self._input = self._mount_input()
        self._view = view
        self.display = True
        self.screen.set_focus(self._input)
        self.action_go(0)

    def on_input_changed(self) -> None:
        """Go to the nearest match of what has been typed so far."""
        self.action_go(0)

    def on_input_submitted(self) -> None:
        """Go on to the next match when Enter is pressed."""
        self.action_go(1)

    def on_descendant_blur(self) -> None:
        """Close when the person clicks elsewhere, but not when they only leave the window."""
        if self.app.app_focus and self.screen.focused is not self._input:
            self._hide()

    def action_go(self, by: int) -> None:
        """Go that many matches on, or back if it is negative, and show the count."""
        if self._view is None or self._input is None:
            return
        query = self._input.value
        number, total = self._view.search(query, by)
        if total:
            place = one_line(self._view.place_of_match(), _LONGEST_PLACE)
            found = f"{number} of {total}, in {place}" if place else f"{number} of {total}"
        elif query.strip():
            found = "no match"
        else:
            found = ""
        self._count.update(f"{found}   ↓ next  ↑ previous  esc done")

    def action_close(self) -> None:
        """End the search, and give the keys back to the view."""
        if view := self._view:
            self._hide()
            self.screen.set_focus(view)

    def _mount_input(self) -> "Input":
        """Fill the bar. This waits for the first search, so that it does not delay the launch."""
        from textual.widgets import Input

        box = Input(compact=True)
        box.cursor_blink = False
        self.mount(Static("/ "), box, self._count)
        return box

    def _hide(self) -> None:
        if self._view:
            self._view.search("")
        self._view = None
        self.display = False
