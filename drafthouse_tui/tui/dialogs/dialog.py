"""Holds what every dialog shares: a titled box, a line of key hints, and one way to close."""

from collections.abc import Sequence
from typing import ClassVar, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widget import Widget

from drafthouse_tui.text import one_line
from drafthouse_tui.tui import keys
from drafthouse_tui.tui.render.rows import styled
from drafthouse_tui.tui.widgets.hints import Hint, Hints
from drafthouse_tui.tui.widgets.virtual_view import VirtualView

_Result = TypeVar("_Result")

BORDER_CELLS = 2
"""How many columns, and how many rows, the border of a dialog takes."""
_HINT_ROWS = 2


class Dialog(ModalScreen[_Result | None]):
    """Shows a view in a box that fits it. It closes with a result, or with None if cancelled."""

    WIDTH: ClassVar[int] = 84
    AUTO_FOCUS = ""
    DEFAULT_CSS = """
    Dialog {
        align: center middle;
        background: $background 70%;
        &:ansi { background: transparent; }
    }
    Dialog > Vertical {
        max-width: 100%;
        height: auto;
        border: round $primary;
        border-title-style: bold;
        background: $surface;
    }
    Dialog Hints { height: 2; border-top: solid $faint; }
    """
    BINDINGS: ClassVar[list[BindingType]] = keys.fixed_bindings(keys.FIXED_IN_DIALOG, at_once=True)

    def __init__(self, heading: str, view: VirtualView, hints: Sequence[Hint]) -> None:
        super().__init__()
        self.view = view
        self.hints = Hints(hints)
        self.box = Vertical()
        self._heading = ""
        self.set_heading(heading)
        self._has_closed = False

    def set_heading(self, heading: str) -> None:
        """Show these words in the top border, as they are and never as markup."""
        # A new title has the whole box drawn again, which is too slow to do at each key.
        if heading != self._heading:
            self._heading = heading
            self.box.border_title = styled(one_line(heading))

    def parts(self) -> Sequence[Widget]:
        """Return the widgets above the hints. Apart from the view, each has a fixed height."""
        return [self.view]

    def compose(self) -> ComposeResult:
        """Put the parts in the box, with the hints below them."""
        self.box.styles.width = self.WIDTH
        with self.box:
            yield from self.parts()
            yield self.hints

    def on_mount(self) -> None:
        """Call `begin`, which a subclass can replace. Textual would run both classes' handlers."""
        self.begin()

    def begin(self) -> None:
        """Size the box, and focus the first part that takes keys."""
        self.fit()
        self.set_focus(next(part for part in self.parts() if part.can_focus))

    def on_resize(self) -> None:
        """Keep the box within the terminal."""
        self.fit()

    def fit(self) -> None:
        """Make the view as tall as its content, or as tall as the terminal allows."""
        inner_width = min(self.app.size.width, self.WIDTH) - BORDER_CELLS
        self.view.fit_height(inner_width, self.most_view_rows())

    def most_view_rows(self) -> int:
        """Return the rows that the border, the hints and the other parts leave for the view."""
        rows = self.app.size.height - BORDER_CELLS - _HINT_ROWS
        for part in self.parts():
            if part is not self.view and part.display and part.styles.height:
                rows -= int(part.styles.height.value)
        return rows

    def on_click(self, event: events.Click) -> None:
        """Cancel the dialog if the click is outside its box."""
        if not self.box.region.contains_point(event.screen_offset):
            self.close(None)

    async def action_back(self) -> None:
        """Cancel the dialog."""
        self.close(None)

    def close(self, result: _Result | None) -> None:
        """Give the result to whoever opened the dialog. Only the first call counts."""
        # A second key can arrive before the dialog has gone.
        if not self._has_closed:
            self._has_closed = True
            self.dismiss(result)
