"""The first-run picker: the agents on this machine, with where the spec would go and who would pay."""

import asyncio
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widgets import Footer, Static

from drafthouse_tui.debate.vocabulary import RULES_ACTOR
from drafthouse_tui.spec.text import one_line
from drafthouse_tui.tui.render.rows import Caption, Piece, Row, indented, styled, wrapped
from drafthouse_tui.tui.themes import Palette, palette_named
from drafthouse_tui.tui.widgets.virtual_view import VirtualView


@dataclass(frozen=True)
class Offer:
    name: str
    details: tuple[str, ...]

    @property
    def key(self) -> Hashable:
        return self.name

    @property
    def point_id(self) -> str:
        """The view selects by this."""
        return self.name

    def render(self, width: int, palette: Palette) -> list[Row]:
        details = (row for line in self.details for row in wrapped(styled((line, palette.muted)), width - 2))
        return [[], *wrapped(styled((self.name, palette.bold)), width), *indented(details)]


@dataclass(frozen=True)
class Picked:
    name: str
    remember: bool


_RULES = Offer(RULES_ACTOR, ("Mechanical checks, with no model. The spec stays on this machine, and nobody pays.",))


class PickerScreen(Screen[None]):
    DEFAULT_CSS = """
    PickerScreen VirtualView { height: 1fr; border: round $primary; border-title-style: bold; }
    PickerScreen #remember { height: 1; padding: 0 2; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(
            "up,k", "move(-1)", "choose", key_display="↑↓", priority=True, id="previous_agent", tooltip="Previous agent"
        ),
        Binding("down,j", "move(1)", "next", show=False, priority=True, id="next_agent", tooltip="Next agent"),
        Binding(
            "enter", "start", "start the review", id="start_review", tooltip="Review with this agent in both seats"
        ),
        Binding("space", "remember", "remember", id="remember_agent", tooltip="Use it from now on, without asking"),
        Binding("q", "app.quit", "quit", id="quit_picker", tooltip="Quit. Nothing has been sent"),
        Binding("escape,ctrl+c", "app.quit", "quit", show=False, id="leave_picker", tooltip="Quit"),
    ]

    def __init__(self, spec_name: str, find: Callable[[], list[Offer]]) -> None:
        """`find` blocks, and gives the agents other than the rules."""
        super().__init__()
        self._spec_name, self._find = spec_name, find
        self._offers = [_RULES]
        self._remember = False
        self._view = VirtualView()

    def compose(self) -> ComposeResult:
        self._view.border_title = styled(f"Who should review {one_line(self._spec_name, 50)}?")
        yield from (self._view, Static(id="remember"), Footer())

    def on_mount(self) -> None:
        self._view.selected = RULES_ACTOR
        self._show("Looking for agents on this machine…")
        self._show_remember()
        self.run_worker(self._look())

    async def _look(self) -> None:
        self._offers += await asyncio.to_thread(self._find)
        none = "No agent with a model was found. " if len(self._offers) == 1 else ""
        self._show(
            f"{none}'drafthouse doctor' says how to add one. --reviewer and --implementer seat two different agents."
        )

    def _show(self, footnote: str) -> None:
        pieces: list[Piece] = [*self._offers, Caption(footnote, gap=True)]
        self._view.set_pieces(pieces)

    def _show_remember(self) -> None:
        palette = palette_named(self.app.theme)
        box = ("[x]", palette.good) if self._remember else ("[ ]", palette.muted)
        self.query_one("#remember", Static).update(styled(box, " Remember this choice in the config"))

    def action_move(self, by: int) -> None:
        names = [offer.name for offer in self._offers]
        self._select(names[(names.index(str(self._view.selected)) + by) % len(names)])

    @on(VirtualView.PointClicked)
    def _select_clicked(self, message: VirtualView.PointClicked) -> None:
        self._select(message.point_id)

    def _select(self, name: str) -> None:
        self._view.selected = name
        self._view.reveal([offer.name for offer in self._offers].index(name))

    def action_remember(self) -> None:
        self._remember = not self._remember
        self._show_remember()

    def action_start(self) -> None:
        self.app.exit(Picked(str(self._view.selected), self._remember))
