"""Shows a diff: of a point or a passage, of one step, or between any two steps."""

import asyncio
from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple

from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.screen import Screen

from drafthouse_tui.engine.reader import Reader
from drafthouse_tui.errors import DraftHouseError
from drafthouse_tui.text import count, one_line
from drafthouse_tui.tui import keys
from drafthouse_tui.tui.base_app import app_of
from drafthouse_tui.tui.keys import Action
from drafthouse_tui.tui.render.changes import Changes, changes_between
from drafthouse_tui.tui.render.rows import styled
from drafthouse_tui.tui.step_words import step_name
from drafthouse_tui.tui.widgets.hints import Hints, hint
from drafthouse_tui.tui.widgets.search_bar import SearchBar
from drafthouse_tui.tui.widgets.text_view import TextView
from drafthouse_tui.tui.widgets.virtual_view import VirtualView

_HINTS = [
    hint("change", Action.NEXT_CHANGE, Action.PREVIOUS_CHANGE),
    hint("scope", Action.DIFF_SCOPE),
    hint("from", Action.BASE_BACK, Action.BASE_FORWARD),
    hint("to", Action.DIFF_BACK, Action.DIFF_FORWARD),
    hint("search", Action.DIFF_SEARCH),
    hint("copy", Action.DIFF_COPY),
    hint("close", Action.DIFF_CLOSE),
]


class _Range(NamedTuple):
    """Holds the indexes of the two steps that are compared."""

    base: int
    end: int


class DiffScreen(Screen[None]):
    """Shows the selection's changes if it is given some, and else those of the step in view."""

    AUTO_FOCUS = "TextView"
    DEFAULT_CSS = """
    DiffScreen { layers: base search; }
    DiffScreen TextView { height: 1fr; border: round $primary; border-title-style: bold; }
    """
    BINDINGS: ClassVar[list[BindingType]] = keys.bindings(keys.DIFF)

    def __init__(self, reader: Reader, step_index: int, of_selection: Changes | None) -> None:
        super().__init__()
        self.view = TextView()
        self._search = SearchBar()
        self._reader = reader
        self._of_selection = of_selection
        self._shows_selection = of_selection is not None
        self._whole_review = _Range(0, step_index)
        self._last_change = self._last_change_up_to(step_index)
        # If the step changed no text, what led up to it says more.
        changed_text = self._last_change.base == step_index - 1
        self._range = _Range(step_index - 1, step_index) if changed_text else self._whole_review
        self._changes = Changes("", [], "")
        self._hunk_number = 0

    def compose(self) -> ComposeResult:
        """Lay out the diff, the footer and the hidden search bar."""
        yield self.view
        yield Hints(_HINTS)
        yield self._search

    def on_mount(self) -> None:
        """Load the first diff."""
        self._reload()

    def action_next_change(self) -> None:
        """Select the next hunk, or the first after the last."""
        self._select_hunk(self._hunk_number + 1)

    def action_previous_change(self) -> None:
        """Select the hunk before, or the last before the first."""
        self._select_hunk(self._hunk_number - 1)

    def action_diff_back(self) -> None:
        """End the comparison a step earlier."""
        self._move_end(-1)

    def action_diff_forward(self) -> None:
        """End the comparison a step later."""
        self._move_end(1)

    def action_base_back(self) -> None:
        """Start the comparison a step earlier."""
        self._compare(self._range.base - 1, self._range.end)

    def action_base_forward(self) -> None:
        """Start the comparison a step later."""
        self._compare(self._range.base + 1, self._range.end)

    def action_diff_scope(self) -> None:
        """Go round from the selection to the last change, to the whole review, and back."""
        if self._shows_selection:
            self._compare(*self._last_change)
        elif self._range == self._whole_review and self._of_selection:
            self._shows_selection = True
            self._reload()
        elif self._range == self._last_change:
            self._compare(*self._whole_review)
        else:
            self._compare(*self._last_change)

    def action_diff_search(self) -> None:
        """Open the search bar on the diff."""
        self._search.open(self.view)

    async def action_diff_copy(self) -> None:
        """Copy what the mouse has selected, or else the whole diff."""
        app = app_of(self)
        if dragged := self.view.dragged_text():
            await app.terminal.copy(dragged)
            app.toast("Copied the selection.")
        elif self._changes.diff:
            await app.terminal.copy(self._changes.diff)
            app.toast("Copied the diff.")

    def action_diff_close(self) -> None:
        """Go back, unless a key just before this one already has."""
        if self.is_active:
            self.dismiss()

    @on(VirtualView.Clicked)
    def _select_clicked(self, message: VirtualView.Clicked) -> None:
        subjects = [self.view.subject_at(index) for index in self._changes.hunk_indexes]
        if message.subject in subjects:
            self._select_hunk(subjects.index(message.subject), reveal=False)

    def _last_change_up_to(self, step_index: int) -> _Range:
        """Return the latest step, up to this one, that changed the text, and the step before."""
        versions = [step.version for step in self._reader.steps[: step_index + 1]]
        end = versions.index(versions[-1])
        return _Range(max(0, end - 1), end)

    def _move_end(self, by: int) -> None:
        """Move the end of the comparison. A diff of one step stays a diff of one step."""
        base, end = self._range
        is_one_step = base >= end - 1
        new_end = end + by
        self._compare(new_end - 1 if is_one_step else base, new_end)

    def _compare(self, base: int, end: int) -> None:
        end = min(max(1, end), len(self._reader.steps) - 1)
        base = max(0, min(base, end - 1))
        self._range = _Range(base, end)
        self._shows_selection = False
        self._reload()

    def _reload(self) -> None:
        # A function and not a coroutine, since the next key may cancel it before it starts.
        load: Callable[[], Any] = self._load
        self.run_worker(load, name="load", exclusive=True)

    async def _load(self) -> None:
        if self._shows_selection and self._of_selection:
            self._changes = self._of_selection
        else:
            try:
                self._changes = await self._changes_in(self._range)
            except DraftHouseError as error:
                app_of(self).toast(str(error), trouble=True)
                return
        self.view.border_title = styled(one_line(self._changes.heading))
        self.view.set_pieces(self._changes.pieces)
        self.view.action_to_start()
        self._select_hunk(0, reveal=False)

    async def _changes_in(self, steps: _Range) -> Changes:
        base = self._reader.steps[steps.base]
        end = self._reader.steps[steps.end]
        before = await self._reader.document_at(base)
        after = await self._reader.document_at(end)
        name = f"From step {steps.base} ({step_name(base)}) to step {steps.end} ({step_name(end)})"
        return await asyncio.to_thread(changes_between, name, base.state, before, end.state, after)

    def _select_hunk(self, number: int, *, reveal: bool = True) -> None:
        hunks = self._changes.hunk_indexes
        if not hunks:
            self._hunk_number = 0
            self.view.selected = None
            self.view.border_subtitle = ""
            self.view.repaint()
            return
        self._hunk_number = number % len(hunks)
        piece_index = hunks[self._hunk_number]
        self.view.selected = self.view.subject_at(piece_index)
        self.view.border_subtitle = f"{self._hunk_number + 1} of {count(len(hunks), 'change')}"
        self.view.repaint()
        if reveal:
            self.view.reveal(piece_index)
