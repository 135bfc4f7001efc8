"""The diff screen: of a point or a passage, of a step, or between any two steps."""

import asyncio
from collections.abc import Callable
from typing import Any, ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.screen import Screen

from drafthouse_tui.errors import DraftHouseError
from drafthouse_tui.store.history import History
from drafthouse_tui.text import count, one_line
from drafthouse_tui.tui import keys
from drafthouse_tui.tui.base_app import app_of
from drafthouse_tui.tui.render.changes import Changes, changes_between
from drafthouse_tui.tui.render.rows import styled
from drafthouse_tui.tui.render.steps import step_name
from drafthouse_tui.tui.widgets.hints import Hints
from drafthouse_tui.tui.widgets.search_bar import SearchBar
from drafthouse_tui.tui.widgets.text_view import TextView
from drafthouse_tui.tui.widgets.virtual_view import VirtualView

_HINTS = [
    ("next_change previous_change", "change"),
    ("diff_scope", "scope"),
    ("base_back base_forward", "from"),
    ("diff_back diff_forward", "to"),
    ("diff_search", "search"),
    ("diff_copy", "copy"),
    ("diff_close", "close"),
]


class DiffScreen(Screen[None]):
    AUTO_FOCUS = "TextView"
    DEFAULT_CSS = """
    DiffScreen { layers: base search; }
    DiffScreen TextView { height: 1fr; border: round $primary; border-title-style: bold; }
    """
    BINDINGS: ClassVar[list[BindingType]] = keys.bindings(keys.DIFF)

    def __init__(self, history: History, step: int, of_selection: Changes | None) -> None:
        super().__init__()
        self.view = TextView()
        self._search = SearchBar()
        self._history = history
        self._of_selection = of_selection
        self._step, self._base = step, self._one_step(step)[0]
        if self._base != step - 1:
            # The step changed no text, so what led up to it says more.
            self._base = 0
        self._origin = step
        self._shows_selection = of_selection is not None
        self._changes = Changes("", [], "")
        self._number = 0

    def compose(self) -> ComposeResult:
        yield from (self.view, Hints(_HINTS), self._search)

    def on_mount(self) -> None:
        self._reload()

    def _reload(self) -> None:
        load: Callable[[], Any] = self._load
        self.run_worker(load, name="load", exclusive=True)

    async def _load(self) -> None:
        if self._shows_selection and self._of_selection:
            self._changes = self._of_selection
        else:
            base = self._history.steps[self._base]
            step = self._history.steps[self._step]
            try:
                before = await self._history.document_at(base)
                after = await self._history.document_at(step)
            except DraftHouseError as error:
                app_of(self).toast(str(error), trouble=True)
                return
            name = f"From step {self._base} ({step_name(base)}) to step {self._step} ({step_name(step)})"
            self._changes = await asyncio.to_thread(
                changes_between, name, base.state, before, step.state, after
            )
        self.view.border_title = styled(one_line(self._changes.heading))
        self.view.set_pieces(self._changes.pieces)
        self.view.action_to_start()
        self._choose(0, reveal=False)

    @property
    def _hunks(self) -> list[int]:
        return self._changes.hunk_indexes

    def _choose(self, number: int, *, reveal: bool = True) -> None:
        self._number = number % len(self._hunks) if self._hunks else 0
        self.view.selected = (
            self.view.subject_at(self._hunks[self._number]) if self._hunks else None
        )
        self.view.border_subtitle = (
            f"{self._number + 1} of {count(len(self._hunks), 'change')}" * bool(self._hunks)
        )
        self.view.repaint()
        if self._hunks and reveal:
            self.view.reveal(self._hunks[self._number])

    @on(VirtualView.Clicked)
    def _choose_clicked(self, message: VirtualView.Clicked) -> None:
        if message.subject in (names := [self.view.subject_at(index) for index in self._hunks]):
            self._choose(names.index(message.subject), reveal=False)

    def action_next_change(self) -> None:
        self._choose(self._number + 1)

    def action_previous_change(self) -> None:
        self._choose(self._number - 1)

    def action_diff_back(self) -> None:
        self._end_at(self._step - 1)

    def action_diff_forward(self) -> None:
        self._end_at(self._step + 1)

    def _end_at(self, step: int) -> None:
        """A diff of one step stays a diff of one step."""
        self._span(step - 1 if self._base >= self._step - 1 else self._base, step)

    def action_base_back(self) -> None:
        self._span(self._base - 1, self._step)

    def action_base_forward(self) -> None:
        self._span(self._base + 1, self._step)

    def action_diff_scope(self) -> None:
        one_step = self._one_step(self._origin)
        whole = (0, self._origin)
        if not self._shows_selection and (self._base, self._step) == whole and self._of_selection:
            self._shows_selection = True
            self._reload()
        else:
            self._span(
                *(
                    whole
                    if (self._base, self._step) == one_step and not self._shows_selection
                    else one_step
                )
            )

    def _one_step(self, last: int) -> tuple[int, int]:
        """The latest step, up to this one, that changed the text; and the one before it."""
        sizes = [step.version for step in self._history.steps[: last + 1]]
        step = sizes.index(sizes[-1])
        return max(0, step - 1), step

    def _span(self, base: int, step: int) -> None:
        self._step = min(max(1, step), len(self._history.steps) - 1)
        self._base = max(0, min(base, self._step - 1))
        self._shows_selection = False
        self._reload()

    def action_diff_search(self) -> None:
        self._search.open(self.view)

    async def action_diff_copy(self) -> None:
        app = app_of(self)
        dragged = self.view.dragged_text()
        if text := dragged or self._changes.diff:
            await app.terminal.copy(text)
            app.toast(f"Copied the {'selection' if dragged else 'diff'}.")

    def action_diff_close(self) -> None:
        if self.is_active:
            self.dismiss()
