"""The footer: the few keys that matter now. Each can be clicked."""

from collections.abc import Sequence
from itertools import accumulate

from rich.text import Text
from textual import events
from textual.widget import Widget

from drafthouse_tui.tui import keys
from drafthouse_tui.tui.base_app import app_of
from drafthouse_tui.tui.render.rows import styled

Hint = tuple[str, str]
"""Names of actions, or of keys that cannot be remapped, with spaces between; and a word or two."""

_GAP = "   "


class Hints(Widget):
    ALLOW_SELECT = False
    DEFAULT_CSS = "Hints { height: 1; padding: 0 1; }"

    def __init__(self, hints: Sequence[Hint] = ()) -> None:
        super().__init__()
        self._hints = list(hints)
        self._ends: list[tuple[int, str]] = []

    def show(self, hints: Sequence[Hint]) -> None:
        """Where they do not all fit, the last stays, and those before it go first."""
        if list(hints) != self._hints:
            self._hints = list(hints)
            self.refresh()

    def render(self) -> Text:
        app = app_of(self)
        palette = app_of(self).palette
        parts = []
        for names, label in self._hints:
            pressed = [app.keys_for(name) if name in keys.BY_ID else name for name in names.split()]
            shown = " ".join(keys.shown(key)[0] for key in pressed)
            parts.append(
                (
                    pressed,
                    styled((shown, palette.primary + palette.bold), (f" {label}", palette.muted)),
                )
            )
        gap = (
            _GAP
            if sum(text.cell_len + len(_GAP) for _, text in parts) <= self.size.width + len(_GAP)
            else _GAP[1:]
        )
        while len(parts) > 2 and sum(
            text.cell_len + len(gap) for _, text in parts
        ) > self.size.width + len(gap):
            del parts[-2]
        line = Text(no_wrap=True)
        self._ends = []
        for pressed, text in parts:
            ends = accumulate(
                (len(keys.shown(key)[0]) + 1 for key in pressed), initial=line.cell_len + 1
            )
            self._ends += zip([*ends][1:-1], pressed, strict=False)
            self._ends.append((line.append_text(text).append(gap).cell_len, pressed[-1]))
        return line

    def on_click(self, event: events.Click) -> None:
        if key := next(
            (key for end, key in self._ends if event.x - self.gutter.left < end - 1), None
        ):
            self.app.simulate_key(keys.names_of(key)[0])
