"""Holds the box that the person writes in."""

import asyncio
from typing import ClassVar

from textual import events, on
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
        self, unsent_texts: UnsentTexts, name: str | None, placeholder: str, text: str = ""
    ) -> None:
        """Start with whatever is saved under `name`, or else with `text`. None saves nothing."""
        super().__init__(
            visible(unsent_texts.texts.get(name or "", text)),
            placeholder=placeholder,
            highlight_cursor_line=False,
        )
        self._unsent_texts = unsent_texts
        self._saved_name = name
        self._saved_text = self.text
        self.cursor_blink = False

    def on_mount(self) -> None:
        """Put the cursor after any text that is there already."""
        self.move_cursor(self.document.end)

    async def on_key(self, event: events.Key) -> None:
        """Carry out an editing key here and now, in its place among the letters.

        Textual would send it up to the app, and the rest of a burst of keys would overtake it.
        """
        if event.is_printable:
            return
        bound = self.screen.active_bindings.get(event.key)
        if bound and bound.node is self:
            event.stop()
            await self.run_action(bound.binding.action)

    def switch_to(self, name: str | None, placeholder: str = "", text: str = "") -> None:
        """Save what is here, and start afresh as a new box with these arguments would."""
        self._save_text()
        self._saved_name = name
        self.placeholder = placeholder
        self.replace_all(visible(self._unsent_texts.texts.get(name or "", text)))
        self._saved_text = self.text

    def replace_all(self, text: str) -> None:
        """Put this text in place of what is here, with the cursor after it."""
        self.load_text(text)
        self.move_cursor(self.document.end)

    async def take_in_keys(self) -> None:
        """Wait until the keys that were typed ahead have reached the box."""
        reached = asyncio.Event()
        if self.call_later(reached.set):
            await reached.wait()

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
        # A text that was only suggested is not the person's, until they change it.
        if self._saved_name and self.text != self._saved_text:
            self._saved_text = self.text
            self._unsent_texts.keep(self._saved_name, self.text)

    def _name_of(self, detail: str) -> str:
        return f"{self._saved_name}\n{detail}"
