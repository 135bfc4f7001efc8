"""Holds the dialogs that offer a list to choose from, by a key or by typing part of an item."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from textual import events, on
from textual.binding import BindingType
from textual.widget import Widget
from textual.widgets import Input

from drafthouse_tui.text import one_line
from drafthouse_tui.tui import keys
from drafthouse_tui.tui.dialogs.dialog import Dialog
from drafthouse_tui.tui.render.rows import Caption, Piece, Row, one_row, styled
from drafthouse_tui.tui.themes import Palette
from drafthouse_tui.tui.widgets.hints import fixed_hint
from drafthouse_tui.tui.widgets.list_view import ListView
from drafthouse_tui.tui.widgets.virtual_view import VirtualView

_INDENT = "  "
_MENU_HINTS = [
    fixed_hint("move", "up", "down"),
    fixed_hint("choose", "enter"),
    fixed_hint("cancel", "escape"),
]
_MOST_FINDER_ROWS = 30
# The margin above a finder, its border, its text box and its hints.
_FINDER_FRAME_ROWS = 6


@dataclass(frozen=True)
class Item(Piece):
    """Shows one row of a menu."""

    value: str
    """What the menu closes with if this is chosen."""
    label: str
    detail: str = ""
    """A few more words, shown faintly on the right."""
    hotkey: str = ""
    """A key that chooses it at once."""
    depth: int = 0
    """How many levels it is indented, as in an outline."""
    within: str = ""
    """What it is listed under. A narrowed list has lost that row, so it names it here."""

    @property
    def subject(self) -> str:
        """Return the value, by which the list knows which item is selected."""
        return self.value

    def render(self, width: int, palette: Palette) -> list[Row]:
        """Return one row, in which the label is cut short to leave room for the rest."""
        right = styled((one_line(self.detail, width // 2), palette.muted))
        if self.hotkey:
            key = keys.shown(self.hotkey)[0]
            right.append_text(styled((f"  {key}", palette.primary + palette.bold)))
        left = styled(_INDENT * self.depth + one_line(self.label))
        left.truncate(width - right.cell_len - 1, overflow="ellipsis", pad=True)
        return [one_row(left.append(" ").append_text(right), width)]


class Menu(Dialog[str]):
    """Offers a short list of items, and closes with the value of the chosen one."""

    BINDINGS: ClassVar[list[BindingType]] = keys.fixed_bindings(keys.FIXED_IN_MENU, at_once=True)

    def __init__(
        self,
        heading: str,
        items: Sequence[Item],
        above: Sequence[Piece] = (),
        selected: str | None = None,
    ) -> None:
        """Show `above` and then the items, with the one whose value is `selected` marked."""
        self.list = ListView()
        super().__init__(heading, self.list, _MENU_HINTS)
        self.items = items
        self.list.show([*above, *items], selected)

    def on_key(self, event: events.Key) -> None:
        """Choose the item that has this hotkey, unless the person is typing in a text box."""
        if not self.list.has_focus:
            return
        for item in self.items:
            if item.hotkey and event.key in keys.names_of(item.hotkey):
                event.stop()
                self.close(item.value)
                return

    @on(VirtualView.Clicked)
    def action_choose(self) -> None:
        """Close with the selected item, if there is one."""
        if self.list.selected is not None:
            self.close(self.list.selected)


class Finder(Menu):
    """Offers a long list of items, which the person narrows by typing."""

    DEFAULT_CSS = """
    Finder { align: center top; }
    Finder > Vertical { margin-top: 1; }
    Finder Input, Finder Input:focus {
        height: 1;
        padding: 0 1;
        background: $panel;
        background-tint: transparent;
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = keys.fixed_bindings(keys.FIXED_IN_FINDER, at_once=True)

    def __init__(
        self,
        heading: str,
        items: Sequence[Item],
        selected: str | None = None,
        of_typed: Callable[[str], list[Item]] = lambda _: [],
    ) -> None:
        """List the items, and those that `of_typed` makes out of what has been typed."""
        above = [] if items else [Caption("Nothing to list.")]
        super().__init__(heading, items, above, selected)
        self._of_typed = of_typed
        self._typed = ""
        self._input = Input(placeholder="Type to narrow the list", compact=True)
        self._input.cursor_blink = False
        self.list.can_focus = False

    def parts(self) -> Sequence[Widget]:
        """Return the text box, and the list below it."""
        return [self._input, self.list]

    def most_view_rows(self) -> int:
        """Return the rows for the list, which does not fill a tall terminal."""
        return min(self.app.size.height - _FINDER_FRAME_ROWS, _MOST_FINDER_ROWS)

    def on_input_changed(self) -> None:
        """Narrow the list as the person types."""
        self._narrow()

    def action_move(self, by: int) -> None:
        """Move the selection, within the items that match what has been typed so far."""
        self._narrow()
        self.list.move(by)

    def action_choose(self) -> None:
        """Close with the selected item, once the keys typed ahead have reached the text box."""
        self._input.call_later(self._choose)

    def _choose(self) -> None:
        self._narrow()
        super().action_choose()

    def _narrow(self) -> None:
        typed = self._input.value.strip()
        if typed == self._typed:
            return
        self._typed = typed
        shown = _matching(list(map(_standing_alone, self.items)), typed) if typed else [*self.items]
        listed_values = {item.value for item in shown}
        shown += [item for item in self._of_typed(typed) if item.value not in listed_values]
        self.list.show(shown or [Caption("No match.")])
        self.fit()


def _standing_alone(item: Item) -> Item:
    if not item.within:
        return item
    return replace(item, detail=f"{item.detail}  {item.within}", depth=0)


def _matching(items: Sequence[Item], typed: str) -> list[Item]:
    """Return the items that hold every typed word. Those with the exact phrase come first."""
    phrase = typed.casefold()
    words = phrase.split()
    best = []
    others = []
    for item in items:
        text = f" {item.label} {item.detail}".casefold()
        if f" {phrase}" in text:
            best.append(item)
        elif all(word in text for word in words):
            others.append(item)
    return best + others
