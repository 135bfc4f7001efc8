"""Shows the first-run picker: the agents at hand, where the spec would go, and who would pay."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.screen import Screen
from textual.widgets import Static

from drafthouse_tui.debate.vocabulary import RULES_ACTOR
from drafthouse_tui.text import one_line
from drafthouse_tui.tui import keys
from drafthouse_tui.tui.base_app import app_of
from drafthouse_tui.tui.render.rows import Caption, Piece, Row, indented, styled, wrapped
from drafthouse_tui.tui.themes import Palette, Tone
from drafthouse_tui.tui.widgets.hints import Hints, fixed_hint
from drafthouse_tui.tui.widgets.list_view import ListView


@dataclass(frozen=True)
class _Offer(Piece):
    """Draws one agent that can be picked, with what the person should know about it."""

    name: str
    details: tuple[str, ...]

    @property
    def subject(self) -> str:
        """Return the agent's name, by which it is selected."""
        return self.name

    def render(self, width: int, palette: Palette) -> list[Row]:
        """Return a blank row, the name, and the details indented under it."""
        details: list[Row] = []
        for line in self.details:
            details += wrapped(styled((line, palette.muted)), width - 2)
        return [[], *wrapped(styled((self.name, palette.bold)), width), *indented(details)]


@dataclass(frozen=True)
class Picked:
    """Holds the agent that the person chose, and whether to save that in the config."""

    name: str
    remember: bool


_RULES = _Offer(
    RULES_ACTOR,
    ("Mechanical checks, with no model. The spec stays on this machine, and nobody pays.",),
)
_FOOTNOTE = (
    "'drafthouse doctor' says how to add one. "
    "--reviewer and --implementer name two different agents."
)
_HINTS = [
    fixed_hint("choose", "up", "down"),
    fixed_hint("start the review", "enter"),
    fixed_hint("remember", "space"),
    fixed_hint("cancel", "q"),
]


class PickerScreen(Screen[Picked | None]):
    """Asks who should review a spec, when neither the flags nor the config name anyone."""

    DEFAULT_CSS = """
    PickerScreen ListView { height: 1fr; border: round $primary; border-title-style: bold; }
    PickerScreen #remember { height: 1; padding: 0 2; }
    """
    BINDINGS: ClassVar[list[BindingType]] = keys.fixed_bindings(keys.FIXED_IN_PICKER)

    def __init__(
        self, spec_name: str, taken: Sequence[str], find: Callable[[], dict[str, list[str]]]
    ) -> None:
        """Take the notes on what was `taken` to be reviewed, and a way to find the agents.

        `find` blocks, and returns the details of each agent but the rules.
        """
        super().__init__()
        self._spec_name = spec_name
        self._taken = taken
        self._find = find
        self._remember = False
        self._list = ListView()

    def compose(self) -> ComposeResult:
        """Lay out the list, the tick box and the footer."""
        self._list.border_title = styled(f"Who should review {one_line(self._spec_name, 50)}?")
        yield self._list
        yield Static(id="remember")
        yield Hints(_HINTS)

    def on_mount(self) -> None:
        """Offer the built-in rules at once, and look for other agents in the background."""
        # Keys that were pressed before this could be seen must not choose where the spec is sent.
        self.call_after_refresh(app_of(self).drop_held_keys)
        self._show([], "Looking for agents on this machine…")
        self._show_remember()
        self.run_worker(self._find_agents())

    async def _find_agents(self) -> None:
        found = await asyncio.to_thread(self._find)
        offers = []
        for name, lines in found.items():
            # What was taken is the same for every agent, and is said once, above them.
            offers.append(_Offer(name, tuple(line for line in lines if line not in self._taken)))
        footnote = _FOOTNOTE if offers else f"No agent with a model was found. {_FOOTNOTE}"
        self._show(offers, footnote)

    def _show(self, offers: list[_Offer], footnote: str) -> None:
        taken = [Caption(one_line(note), Tone.PLAIN) for note in self._taken]
        self._list.show([*taken, _RULES, *offers, Caption(footnote, gap=True)])

    def _show_remember(self) -> None:
        palette = app_of(self).palette
        box = ("[x]", palette.good) if self._remember else ("[ ]", palette.muted)
        line = styled(box, " Remember this choice in the config")
        self.query_one("#remember", Static).update(line)

    def action_remember(self) -> None:
        """Tick or untick the box that saves the choice."""
        self._remember = not self._remember
        self._show_remember()

    def action_start(self) -> None:
        """Close with the selected agent."""
        if self.is_active:
            self.dismiss(Picked(str(self._list.selected), self._remember))

    def action_cancel(self) -> None:
        """Close without starting a review."""
        if self.is_active:
            self.dismiss(None)
