"""A box to write in. What is typed is kept as a draft until it has been sent."""

from typing import ClassVar

from textual import on
from textual.binding import Binding, BindingType
from textual.widgets import TextArea

from drafthouse_tui.files.unsent import Drafts
from drafthouse_tui.text import visible


class Composer(TextArea):
    DEFAULT_CSS = "Composer, Composer:focus { height: 4; padding: 0 1; border: none; background: $panel; }"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+j,shift+enter", "new_line", show=False)]

    def __init__(self, drafts: Drafts, name: str, placeholder: str, text: str = "") -> None:
        super().__init__(visible(drafts.texts.get(name, text)), placeholder=placeholder, highlight_cursor_line=False)
        self._drafts, self._draft_name = drafts, name
        self.cursor_blink = False

    def on_mount(self) -> None:
        self.move_cursor(self.document.end)

    def kept(self, detail: str) -> str:
        return self._drafts.texts.get(f"{self._draft_name}\n{detail}", "")

    def keep(self, detail: str, value: str) -> None:
        """Something that goes with the draft, and is dropped with it."""
        self._drafts.keep(f"{self._draft_name}\n{detail}", value)

    def action_new_line(self) -> None:
        self.insert("\n")

    @on(TextArea.Changed)
    def _keep_draft(self) -> None:
        self._drafts.keep(self._draft_name, self.text)
