"""Holds the footer, which shows the few keys that matter at the moment."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.text import Text
from textual import events
from textual.widget import Widget

from drafthouse_tui.tui import keys
from drafthouse_tui.tui.base_app import app_of
from drafthouse_tui.tui.render.rows import styled

Hint = tuple[str, str]
"""Some names with spaces between them, and a word or two on what they do.

Each name is that of an action, or of a key that cannot be remapped.
"""

_GAP = "   "
_NARROW_GAP = "  "
_FEWEST_HINTS = 2


class _DrawnHint(NamedTuple):
    """Holds a hint as it is shown, and the keys that it stands for."""

    bound_keys: list[str]
    text: Text


class _Target(NamedTuple):
    """Holds a key that a click presses. Its columns start where the previous target's end."""

    key: str
    end: int


class Hints(Widget):
    """Shows keys and what they do, on one line. A click on one of them presses it."""

    ALLOW_SELECT = False
    DEFAULT_CSS = "Hints { height: 1; padding: 0 1; }"

    def __init__(self, hints: Sequence[Hint] = ()) -> None:
        super().__init__()
        self._hints = list(hints)
        self._targets: list[_Target] = []

    def show(self, hints: Sequence[Hint]) -> None:
        """Show these hints. If they do not all fit, the last stays and those before it go."""
        if list(hints) != self._hints:
            self._hints = list(hints)
            self.refresh()

    def render(self) -> Text:
        """Give Textual the hints that fit, and note where each key is for a click."""
        hints = [self._drawn(hint) for hint in self._hints]
        gap = _GAP if self._fit(hints, _GAP) else _NARROW_GAP
        while len(hints) > _FEWEST_HINTS and not self._fit(hints, gap):
            del hints[-2]
        line = Text(no_wrap=True)
        self._targets = []
        for hint in hints:
            *earlier_keys, last_key = hint.bound_keys
            end = line.cell_len
            for key in earlier_keys:
                end += len(_label_of(key)) + 1
                self._targets.append(_Target(key, end))
            line.append_text(hint.text)
            line.append(gap)
            # The last key also takes the words after it, and most of the gap.
            self._targets.append(_Target(last_key, line.cell_len - 1))
        return line

    def on_click(self, event: events.Click) -> None:
        """Press the key that was clicked."""
        column = event.x - self.gutter.left
        for target in self._targets:
            if column < target.end:
                self.app.simulate_key(keys.names_of(target.key)[0])
                return

    def _drawn(self, hint: Hint) -> _DrawnHint:
        app = app_of(self)
        palette = app.palette
        names, meaning = hint
        bound_keys = [app.keys_for(name) if name in keys.BY_ID else name for name in names.split()]
        labels = " ".join(map(_label_of, bound_keys))
        text = styled((labels, palette.primary + palette.bold), (f" {meaning}", palette.muted))
        return _DrawnHint(bound_keys, text)

    def _fit(self, hints: list[_DrawnHint], gap: str) -> bool:
        gaps = len(gap) * (len(hints) - 1)
        return sum(hint.text.cell_len for hint in hints) + gaps <= self.size.width


def _label_of(key: str) -> str:
    return keys.shown(key)[0]
