"""What every dialog shares: a titled box that fits its content, a line of keys, and one way to close."""

from collections.abc import Sequence
from typing import ClassVar, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widget import Widget

from drafthouse_tui.text import one_line
from drafthouse_tui.tui.render.rows import styled
from drafthouse_tui.tui.widgets.hints import Hint, Hints
from drafthouse_tui.tui.widgets.virtual_view import VirtualView

_T = TypeVar("_T")


class Dialog(ModalScreen[_T | None]):
    WIDTH: ClassVar[int] = 84
    AUTO_FOCUS = ""
    DEFAULT_CSS = """
    Dialog { align: center middle; background: $background 70%; &:ansi { background: transparent; } }
    Dialog > Vertical {
        max-width: 100%;
        height: auto;
        border: round $primary;
        border-title-style: bold;
        background: $surface;
    }
    Dialog Hints { height: 2; border-top: solid $faint; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "back", show=False, priority=True)]

    def __init__(self, heading: str, view: VirtualView, hints: Sequence[Hint]) -> None:
        super().__init__()
        self.view = view
        self.hints = Hints(hints)
        self.box = Vertical()
        self.set_heading(heading)
        self._has_closed = False

    def set_heading(self, heading: str) -> None:
        self.box.border_title = styled(one_line(heading))

    def parts(self) -> Sequence[Widget]:
        """What stands above the keys. Apart from the view, each has a fixed height."""
        return [self.view]

    def compose(self) -> ComposeResult:
        self.box.styles.width = self.WIDTH
        with self.box:
            yield from (*self.parts(), self.hints)

    def on_mount(self) -> None:
        self.begin()

    def begin(self) -> None:
        self.fit()
        self.set_focus(next(part for part in self.parts() if part.can_focus))

    def on_resize(self) -> None:
        self.fit()

    def fit(self) -> None:
        width, height = self.app.size
        others = (
            part.styles.height for part in self.parts() if part is not self.view and part.display
        )
        self.view.fit_height(
            min(width, self.WIDTH) - 2, height - 4 - sum(int(rows.value) for rows in others if rows)
        )

    def on_click(self, event: events.Click) -> None:
        if not self.box.region.contains_point(event.screen_offset):
            self.close(None)

    def action_back(self) -> None:
        self.close(None)

    def close(self, result: _T | None) -> None:
        # A second key can arrive before the dialog has gone.
        if not self._has_closed:
            self._has_closed = True
            self.dismiss(result)
