"""The first-run picker: the agents on this machine, with where the spec would go and who would pay."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widgets import Static

from drafthouse_tui.debate.vocabulary import RULES_ACTOR
from drafthouse_tui.text import one_line
from drafthouse_tui.tui.base_app import app_of
from drafthouse_tui.tui.render.rows import Caption, Piece, Row, indented, styled, wrapped
from drafthouse_tui.tui.themes import Palette
from drafthouse_tui.tui.widgets.hints import Hints
from drafthouse_tui.tui.widgets.list_view import ListView


@dataclass(frozen=True)
class _Offer(Piece):
    name: str
    details: tuple[str, ...]

    @property
    def subject(self) -> str:
        return self.name

    def render(self, width: int, palette: Palette) -> list[Row]:
        details = (
            row
            for line in self.details
            for row in wrapped(styled((line, palette.muted)), width - 2)
        )
        return [[], *wrapped(styled((self.name, palette.bold)), width), *indented(details)]


@dataclass(frozen=True)
class Picked:
    name: str
    remember: bool


_RULES = _Offer(
    RULES_ACTOR,
    ("Mechanical checks, with no model. The spec stays on this machine, and nobody pays.",),
)
_HINTS = [
    ("up down", "choose"),
    ("enter", "start the review"),
    ("space", "remember"),
    ("q", "cancel"),
]


class PickerScreen(Screen[Picked | None]):
    DEFAULT_CSS = """
    PickerScreen ListView { height: 1fr; border: round $primary; border-title-style: bold; }
    PickerScreen #remember { height: 1; padding: 0 2; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "close(True)", show=False),
        Binding("space", "remember", show=False),
        Binding("q,escape", "close(False)", show=False),
    ]

    def __init__(self, spec_name: str, find: Callable[[], dict[str, list[str]]]) -> None:
        """`find` blocks, and gives the agents other than the rules."""
        super().__init__()
        self._spec_name = spec_name
        self._find = find
        self._remember = False
        self._list = ListView()

    def compose(self) -> ComposeResult:
        self._list.border_title = styled(f"Who should review {one_line(self._spec_name, 50)}?")
        yield from (self._list, Static(id="remember"), Hints(_HINTS))

    def on_mount(self) -> None:
        self._list.show([_RULES, Caption("Looking for agents on this machine…", gap=True)])
        self._show_remember()
        self.run_worker(self._look())

    async def _look(self) -> None:
        offers = [
            _Offer(name, tuple(lines))
            for name, lines in (await asyncio.to_thread(self._find)).items()
        ]
        none = "" if offers else "No agent with a model was found. "
        footnote = f"{none}'drafthouse doctor' says how to add one. --reviewer and --implementer seat two different agents."
        self._list.show([_RULES, *offers, Caption(footnote, gap=True)])

    def _show_remember(self) -> None:
        palette = app_of(self).palette
        box = ("[x]", palette.good) if self._remember else ("[ ]", palette.muted)
        self.query_one("#remember", Static).update(
            styled(box, " Remember this choice in the config")
        )

    def action_remember(self) -> None:
        self._remember = not self._remember
        self._show_remember()

    def action_close(self, start: bool) -> None:
        if self.is_active:
            self.dismiss(Picked(str(self._list.selected), self._remember) if start else None)
