"""A dialog to write something in: a comment, a note, a question or a point."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.widget import Widget

from drafthouse_tui.debate.vocabulary import Priority
from drafthouse_tui.tui.dialogs.dialog import Dialog
from drafthouse_tui.tui.render.rows import Piece
from drafthouse_tui.tui.widgets.composer import Composer
from drafthouse_tui.tui.widgets.virtual_view import VirtualView


@dataclass(frozen=True)
class Written:
    text: str
    priority: Priority


class PromptDialog(Dialog[Written]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "send", show=False, priority=True),
        Binding("tab", "next_priority", show=False, priority=True),
    ]

    def __init__(
        self,
        heading: str,
        about: Sequence[Piece],
        composer: Composer,
        *,
        asks_priority: bool = False,
        may_be_empty: bool = False,
    ) -> None:
        super().__init__(heading, VirtualView(), [])
        self._composer = composer
        self._asks_priority = asks_priority
        self._may_be_empty = may_be_empty
        self._priority = next(
            (level for level in Priority if level == composer.kept("priority")), Priority.MEDIUM
        )
        self.view.can_focus = False
        self.view.set_pieces(about)
        self._show_keys()

    def parts(self) -> Sequence[Widget]:
        return [self.view, self._composer]

    def _show_keys(self) -> None:
        priority = [("tab", f"priority: {self._priority}")] * self._asks_priority
        self.hints.show(
            [("enter", "send"), *priority, ("ctrl+j", "new line"), ("escape", "keep for later")]
        )

    def action_next_priority(self) -> None:
        order = list(Priority)
        self._priority = order[order.index(self._priority) - 1]
        self._composer.keep("priority", self._priority)
        self._show_keys()

    def action_send(self) -> None:
        # Behind the keys that are still on their way into the box.
        self._composer.call_later(self._send)

    def _send(self) -> None:
        if self._composer.text.strip() or self._may_be_empty:
            self.close(Written(self._composer.text, self._priority))
