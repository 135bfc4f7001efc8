"""A box to write in. What is typed is kept as a draft until it has been sent."""

from typing import ClassVar

from textual import on
from textual.binding import Binding, BindingType
from textual.widgets import TextArea

from drafthouse_tui.files.unsent import UnsentTexts
from drafthouse_tui.text import visible


class Composer(TextArea):
    DEFAULT_CSS = (
        "Composer, Composer:focus { height: 4; padding: 0 1; border: none; background: $panel; }"
    )
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+j,shift+enter", "new_line", show=False)]

    def __init__(
        self, unsent_texts: UnsentTexts, name: str, placeholder: str, text: str = ""
    ) -> None:
        super().__init__(
            visible(unsent_texts.texts.get(name, text)),
            placeholder=placeholder,
            highlight_cursor_line=False,
        )
        self._unsent_texts = unsent_texts
        self._draft_name = name
        self.cursor_blink = False

    def on_mount(self) -> None:
        self.move_cursor(self.document.end)

    def kept(self, detail: str) -> str:
        return self._unsent_texts.texts.get(f"{self._draft_name}\n{detail}", "")

    def keep(self, detail: str, value: str) -> None:
        """Something that goes with the draft, and is dropped with it."""
        self._unsent_texts.keep(f"{self._draft_name}\n{detail}", value)

    def action_new_line(self) -> None:
        self.insert("\n")

    @on(TextArea.Changed)
    def _keep_draft(self) -> None:
        self._unsent_texts.keep(self._draft_name, self.text)
