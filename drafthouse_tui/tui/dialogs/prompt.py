"""Holds the dialog in which the person writes a comment, a note, a question or a point."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from textual.binding import BindingType
from textual.widget import Widget

from drafthouse_tui.debate.vocabulary import Priority
from drafthouse_tui.tui import keys
from drafthouse_tui.tui.dialogs.dialog import Dialog
from drafthouse_tui.tui.render.rows import Piece
from drafthouse_tui.tui.widgets.hints import fixed_hint
from drafthouse_tui.tui.widgets.virtual_view import VirtualView

if TYPE_CHECKING:
    # Importing it would load Textual's text editor at launch.
    from drafthouse_tui.tui.widgets.composer import Composer

_NEXT_PRIORITY = {
    Priority.LOW: Priority.MEDIUM,
    Priority.MEDIUM: Priority.HIGH,
    Priority.HIGH: Priority.LOW,
}
# The name under which the priority is kept with an unsent text.
_PRIORITY_DETAIL = "priority"


@dataclass(frozen=True)
class Written:
    """Holds what the person wrote."""

    text: str
    priority: Priority
    """It means something only if the dialog asked for one."""


class PromptDialog(Dialog[Written]):
    """Shows what is being written about, above a box to write in."""

    BINDINGS: ClassVar[list[BindingType]] = keys.fixed_bindings(keys.FIXED_IN_PROMPT, at_once=True)

    def __init__(
        self,
        heading: str,
        about: Sequence[Piece],
        composer: "Composer",
        *,
        asks_priority: bool = False,
        may_be_empty: bool = False,
        shows_end: bool = False,
    ) -> None:
        """With `shows_end`, it is the start of `about` that is out of sight if it does not fit."""
        super().__init__(heading, VirtualView(follows=shows_end), [])
        self._composer = composer
        self._asks_priority = asks_priority
        self._may_be_empty = may_be_empty
        try:
            self._priority = Priority(composer.kept(_PRIORITY_DETAIL))
        except ValueError:
            self._priority = Priority.MEDIUM
        self.view.can_focus = False
        self.view.set_pieces(about)
        self._show_hints()

    def parts(self) -> Sequence[Widget]:
        """Return the view, and the box to write in below it."""
        return [self.view, self._composer]

    def action_next_priority(self) -> None:
        """Raise the priority by a level, or go from the highest back to the lowest."""
        self._priority = _NEXT_PRIORITY[self._priority]
        self._composer.keep(_PRIORITY_DETAIL, self._priority)
        self._show_hints()

    def action_send(self) -> None:
        """Close with what is written, once the keys typed ahead have reached the box."""
        self._composer.call_later(self._send)

    def _send(self) -> None:
        if self._composer.text.strip() or self._may_be_empty:
            self.close(Written(self._composer.text, self._priority))

    def _show_hints(self) -> None:
        hints = [fixed_hint("send", "enter")]
        if self._asks_priority:
            hints.append(fixed_hint(f"priority: {self._priority}", "tab"))
        hints += [fixed_hint("new line", "ctrl+j"), fixed_hint("keep for later", "escape")]
        self.hints.show(hints)
