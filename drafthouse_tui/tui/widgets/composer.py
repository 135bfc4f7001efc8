"""Holds the box that the person writes in."""

from typing import ClassVar

from textual import on
from textual.binding import BindingType
from textual.widgets import TextArea

from drafthouse_tui.files.unsent import UnsentTexts
from drafthouse_tui.text import visible
from drafthouse_tui.tui import keys


class Composer(TextArea):
    """Takes a few lines of text, and saves them as they are typed until they have been sent."""

    DEFAULT_CSS = """
    Composer, Composer:focus { height: 4; padding: 0 1; border: none; background: $panel; }
    """
    BINDINGS: ClassVar[list[BindingType]] = keys.fixed_bindings(keys.FIXED_IN_COMPOSER)

    def __init__(
        self, unsent_texts: UnsentTexts, name: str, placeholder: str, text: str = ""
    ) -> None:
        """Start with whatever is saved under `name`, or else with `text`."""
        super().__init__(
            visible(unsent_texts.texts.get(name, text)),
            placeholder=placeholder,
            highlight_cursor_line=False,
        )
        self._unsent_texts = unsent_texts
        self._saved_name = name
        self.cursor_blink = False

    def on_mount(self) -> None:
        """Put the cursor after any text that is there already."""
        self.move_cursor(self.document.end)

    def keep(self, detail: str, value: str) -> None:
        """Save something that goes with the text, such as a choice, and is dropped with it."""
        self._unsent_texts.keep(self._name_of(detail), value)

    def kept(self, detail: str) -> str:
        """Return what `keep` has saved, or an empty string."""
        return self._unsent_texts.texts.get(self._name_of(detail), "")

    def action_new_line(self) -> None:
        """Start a new line, which Enter cannot do because it sends the text."""
        self.insert("\n")

    @on(TextArea.Changed)
    def _save_text(self) -> None:
        self._unsent_texts.keep(self._saved_name, self.text)

    def _name_of(self, detail: str) -> str:
        return f"{self._saved_name}\n{detail}"
