"""A line or a few that take up room only while they have something to say."""

from textual.widgets import Static

from drafthouse_tui.tui.render.rows import styled


class Banner(Static):
    DEFAULT_CSS = "Banner { display: none; height: auto; max-height: 5; padding: 0 1; }"

    def __init__(self, id: str) -> None:
        super().__init__(id=id, markup=False)
        self._words = ""

    def show(self, words: str) -> None:
        if words != self._words:
            self._words = words
            self.display = bool(words)
            self.update(styled(words))
