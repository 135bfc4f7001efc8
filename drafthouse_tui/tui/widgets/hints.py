"""Holds the footer, which shows the few keys that matter at the moment."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.text import Text
from textual import events
from textual.widget import Widget

from drafthouse_tui.tui import keys
from drafthouse_tui.tui.base_app import app_of
from drafthouse_tui.tui.render.rows import styled

_GAP = "   "
_NARROW_GAP = "  "
_FEWEST_HINTS = 2


class Hint(NamedTuple):
    """Holds one entry of a footer: some keys, and a word or two on what they do."""

    label: str
    actions: tuple[keys.Action, ...] = ()
    """Their keys are looked up when the hint is drawn, since the config may have changed them."""
    fixed_keys: tuple[str, ...] = ()


def hint(label: str, *actions: keys.Action) -> Hint:
    """Return a hint that shows the keys of some actions, and then the label."""
    return Hint(label, actions=actions)


def fixed_hint(label: str, *fixed_keys: str) -> Hint:
    """Return a hint for keys that the config cannot change, given by Textual's names for them."""
    return Hint(label, fixed_keys=fixed_keys)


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
        hints = [self._drawn(entry) for entry in self._hints]
        gap = _GAP if self._fit(hints, _GAP) else _NARROW_GAP
        while len(hints) > _FEWEST_HINTS and not self._fit(hints, gap):
            del hints[-2]
        line = Text(no_wrap=True)
        self._targets = []
        for drawn in hints:
            *earlier_keys, last_key = drawn.bound_keys
            end = line.cell_len
            for key in earlier_keys:
                end += len(_label_of(key)) + 1
                self._targets.append(_Target(key, end))
            line.append_text(drawn.text)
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

    def _drawn(self, entry: Hint) -> _DrawnHint:
        app = app_of(self)
        palette = app.palette
        bound_keys = [*map(app.keys_for, entry.actions), *entry.fixed_keys]
        labels = " ".join(map(_label_of, bound_keys))
        text = styled((labels, palette.primary + palette.bold), (f" {entry.label}", palette.muted))
        return _DrawnHint(bound_keys, text)

    def _fit(self, hints: list[_DrawnHint], gap: str) -> bool:
        gaps = len(gap) * (len(hints) - 1)
        return sum(drawn.text.cell_len for drawn in hints) + gaps <= self.size.width


def _label_of(key: str) -> str:
    return keys.shown(key)[0]
