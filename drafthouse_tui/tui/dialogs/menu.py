"""A list to choose from: by a key of its own, or by typing part of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar

from textual import events, on
from textual.binding import Binding, BindingType
from textual.widget import Widget
from textual.widgets import Input

from drafthouse_tui.text import one_line
from drafthouse_tui.tui import keys
from drafthouse_tui.tui.dialogs.dialog import Dialog
from drafthouse_tui.tui.render.rows import Caption, Piece, Row, one_row, styled
from drafthouse_tui.tui.themes import Palette
from drafthouse_tui.tui.widgets.list_view import ListView
from drafthouse_tui.tui.widgets.virtual_view import VirtualView


@dataclass(frozen=True)
class Item(Piece):
    value: str
    label: str
    detail: str = ""
    hotkey: str = ""
    depth: int = 0

    @property
    def subject(self) -> str:
        return self.value

    def render(self, width: int, palette: Palette) -> list[Row]:
        key = keys.shown(self.hotkey)[0] if self.hotkey else ""
        right = styled(
            (one_line(self.detail, width // 2), palette.muted),
            (f"  {key}" * bool(key), palette.primary + palette.bold),
        )
        left = styled("  " * self.depth + one_line(self.label))
        left.truncate(width - right.cell_len - 1, overflow="ellipsis", pad=True)
        return [one_row(left.append(" ").append_text(right), width)]


class Menu(Dialog[str]):
    """It gives the value of the chosen item."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "choose", show=False, priority=True)]

    def __init__(
        self,
        heading: str,
        items: Sequence[Item],
        above: Sequence[Piece] = (),
        selected: str | None = None,
    ) -> None:
        self.list = ListView()
        super().__init__(
            heading, self.list, [("up down", "move"), ("enter", "choose"), ("escape", "cancel")]
        )
        self.items = items
        self.list.show([*above, *items], selected)

    def on_key(self, event: events.Key) -> None:
        if self.list.has_focus and (
            item := next(
                (i for i in self.items if i.hotkey and event.key in keys.names_of(i.hotkey)), None
            )
        ):
            event.stop()
            self.close(item.value)

    @on(VirtualView.Clicked)
    def action_choose(self) -> None:
        if self.list.selected is not None:
            self.close(self.list.selected)


class Finder(Menu):
    DEFAULT_CSS = """
    Finder { align: center top; }
    Finder > Vertical { margin-top: 1; }
    Finder Input, Finder Input:focus { height: 1; padding: 0 1; background: $panel; background-tint: transparent; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(key, f"move({by})", show=False, priority=True)
        for key, by in (("up", -1), ("down", 1), ("pageup", -10), ("pagedown", 10))
    ]

    def __init__(
        self,
        heading: str,
        items: Sequence[Item],
        selected: str | None = None,
        of_typed: Callable[[str], list[Item]] = lambda _: [],
    ) -> None:
        """`of_typed` makes further items out of what has been typed."""
        super().__init__(heading, items, [] if items else [Caption("Nothing to list.")], selected)
        self._of_typed = of_typed
        self._typed = ""
        self._input = Input(placeholder="Type to narrow the list", compact=True)
        self._input.cursor_blink = self.list.can_focus = False

    def parts(self) -> Sequence[Widget]:
        return [self._input, self.list]

    def fit(self) -> None:
        width, height = self.app.size
        self.list.fit_height(min(width, self.WIDTH) - 2, min(height - 6, 30))

    def action_move(self, by: int) -> None:
        self._narrow()
        self.list.move(by)

    def action_choose(self) -> None:
        # Behind the keys that are still on their way into the box.
        self._input.call_later(self._choose)

    def _choose(self) -> None:
        self._narrow()
        super().action_choose()

    @on(Input.Changed)
    def _narrow(self) -> None:
        if (typed := self._input.value.strip()) == self._typed:
            return
        self._typed = typed
        words = typed.casefold().split()
        found = [
            item
            for item in self.items
            if all(word in f"{item.label} {item.detail}".casefold() for word in words)
        ]
        found.sort(
            key=lambda item: f" {typed}".casefold() not in f" {item.label} {item.detail}".casefold()
        )
        shown = [
            *found,
            *(
                item
                for item in self._of_typed(typed)
                if item.value not in {known.value for known in found}
            ),
        ]
        self.list.show(shown or [Caption("No match.")])
        self.fit()
