"""Holds the widget for a message that stays on screen, such as why a turn failed."""

from textual.widgets import Static

from drafthouse_tui.tui.render.rows import styled


class Banner(Static):
    """Shows a line or a few, and takes up room only while it has something to say."""

    DEFAULT_CSS = "Banner { display: none; height: auto; max-height: 5; padding: 0 1; }"

    def __init__(self, id: str) -> None:
        super().__init__(id=id, markup=False)
        self._words = ""

    def show(self, words: str) -> None:
        """Show these words as written, or hide the banner if there are none."""
        if words != self._words:
            self._words = words
            self.display = bool(words)
            self.update(styled(words))
