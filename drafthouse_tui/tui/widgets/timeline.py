"""Holds the timeline, which has two rows that can be clicked to go to a step.

The upper row is the track, with one stop for each step. The lower starts with the trend of open
points. After that comes the selected point's thread, or else what the step on show did. Where not
everything fits, a row shows a window around the step on show.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import NamedTuple

from rich.cells import cell_len
from rich.style import Style
from textual import events
from textual.message import Message

from drafthouse_tui.debate.state import Entry
from drafthouse_tui.debate.turn_order import Turn
from drafthouse_tui.store.history import Step
from drafthouse_tui.tui.render.rows import styled
from drafthouse_tui.tui.step_words import step_name, step_words
from drafthouse_tui.tui.widgets.canvas import Canvas
from drafthouse_tui.tui.widgets.models.timeline_stops import (
    StepIndex,
    Stop,
    ThreadEntry,
    live_stop,
    window_around,
)
from drafthouse_tui.views.entries import describe
from drafthouse_tui.views.terms import GLYPHS

_STOP_LINK = " ─ "
_THREAD_LINK = " → "
_MORE_BEFORE = "‹ "
_MORE_AFTER = " ›"
_CURRENT_GLYPH = "◉"
# A glyph, and the space between it and a label.
_GLYPH_CELLS = 2
# A click on this many cells of the link after a stop counts for that stop.
_LINK_CELLS_OF_STOP = 2
_TREND_BARS = "▁▂▃▄▅▆▇█"
_LONGEST_TREND = 16


class _Target(NamedTuple):
    """Holds the columns of a row in which a click goes to a step."""

    step: int
    columns: range


class _ClickableRow:
    """Builds one row from left to right, and remembers which step each part of it stands for."""

    def __init__(self) -> None:
        self.parts: list[tuple[str, Style]] = []
        self.targets: list[_Target] = []
        self.width = 0

    def add(self, words: str, style: Style) -> None:
        """Append words to the row."""
        self.parts.append((words, style))
        self.width += cell_len(words)

    def link_to(self, step: int, start: int, end: int) -> None:
        """Make a click between these columns go to a step. Of two links, the earlier wins."""
        self.targets.append(_Target(step, range(start, end)))

    def step_at(self, column: int) -> int | None:
        """Return the step that a click in this column goes to."""
        for target in self.targets:
            if column in target.columns:
                return target.step
        return None


class Timeline(Canvas):
    """Shows the steps of a review, and which of them the panes are at."""

    DEFAULT_CSS = "Timeline { height: 2; padding: 0 0 0 1; }"

    @dataclass
    class Chosen(Message):
        """Says that the person clicked a step. The turn under way comes after the last step."""

        step: int

    def __init__(self) -> None:
        super().__init__()
        self._index = StepIndex()
        self._scrubbed_to: int | None = None
        self._turn: Turn | None = None
        self._selected: str | None = None
        self._track = _ClickableRow()
        self._caption = _ClickableRow()

    def show(
        self,
        steps: Sequence[Step],
        scrubbed_to: int | None,
        turn: Turn | None,
        selected: str | None,
    ) -> None:
        """Show the steps and any turn under way, with the thread of the `selected` point.

        The marker is on the step with the index `scrubbed_to`, or for None on the last stop.
        """
        before = (self._scrubbed_to, self._turn, self._selected)
        if steps is self._index.steps and before == (scrubbed_to, turn, selected):
            return
        self._index.update(steps)
        self._scrubbed_to = scrubbed_to
        self._turn = turn
        self._selected = selected
        self._draw()

    def on_mount(self) -> None:
        """Draw again whenever the theme changes."""
        self.app.theme_changed_signal.subscribe(self, lambda _: self._draw())

    def on_resize(self) -> None:
        """Show as many stops as fit the new width."""
        self._draw()

    def on_click(self, event: events.Click) -> None:
        """Post `Chosen` if the click is on something that stands for a step."""
        row = self._track if event.y == 0 else self._caption
        step = row.step_at(event.x - self.gutter.left)
        if step is not None:
            self.post_message(self.Chosen(step))

    def _draw(self) -> None:
        if not self._index.steps:
            return
        room = self.size.width - len(_MORE_BEFORE) - len(_MORE_AFTER)
        self._track = self._track_row(room)
        self._caption = self._caption_row(room)
        self.paint_text([styled(*self._track.parts), styled(*self._caption.parts)])

    # The track

    def _track_row(self, room: int) -> _ClickableRow:
        palette = self.palette
        count = len(self._index.steps)
        if self._turn:
            count += 1
        current = count - 1 if self._scrubbed_to is None else self._scrubbed_to
        # Each step that moved the selected point shows the status in which it left it.
        thread = self._index.thread(self._selected)
        statuses = {step: entry.status for step, entry in thread if entry.status}

        def width_of(index: int) -> int:
            width = _GLYPH_CELLS + len(self._stop(index).label)
            return width + _GLYPH_CELLS if index in statuses else width

        shown = window_around(
            current, count=count, width_of=width_of, gap=len(_STOP_LINK), room=room
        )
        row = _ClickableRow()
        if shown.start > 0:
            row.add(_MORE_BEFORE, palette.muted)
        for index in shown:
            if index > shown.start:
                row.add(_STOP_LINK, palette.faint)
            start = row.width
            self._add_stop(row, self._stop(index), is_current=index == current)
            if status := statuses.get(index):
                row.add(f" {GLYPHS[status]}", palette.status(status) + palette.bold)
            # The last cell of the link before a stop counts for that stop.
            first_column = start - 1 if index > shown.start else start
            row.link_to(index, first_column, row.width + _LINK_CELLS_OF_STOP)
        if shown.stop < count:
            row.add(_MORE_AFTER, palette.muted)
        return row

    def _stop(self, index: int) -> Stop:
        if self._turn and index == len(self._index.steps):
            return live_stop(self._turn)
        return self._index.stop(index)

    def _add_stop(self, row: _ClickableRow, stop: Stop, *, is_current: bool) -> None:
        palette = self.palette
        style = palette.bad if stop.failed else palette.role(stop.role)
        glyph = stop.glyph
        if is_current:
            glyph = _CURRENT_GLYPH
            style = style + palette.bold if self._scrubbed_to is None else palette.reverse
        row.add(f"{glyph} {stop.label}", style)

    # The caption

    def _caption_row(self, room: int) -> _ClickableRow:
        palette = self.palette
        steps = self._index.steps
        current = len(steps) - 1 if self._scrubbed_to is None else self._scrubbed_to
        row = _ClickableRow()
        self._add_trend(row, current)
        if thread := self._index.thread(self._selected):
            row.add(f"{self._selected} ", palette.bold)
            self._add_thread(row, thread, current, room - row.width)
        else:
            step = steps[current]
            row.add(step_name(step), palette.role(step.role))
            row.add(f"  {step_words(step)}", palette.plain)
        return row

    def _add_trend(self, row: _ClickableRow, current: int) -> None:
        """Append a bar for each step near the current one, as high as its count of open points."""
        palette = self.palette
        counts = self._index.open_counts
        highest = max(1, *counts)
        shown = window_around(
            current, count=len(counts), width_of=lambda _: 1, gap=0, room=_LONGEST_TREND
        )
        for index in shown:
            if index < current:
                style = palette.muted
            elif index == current:
                style = palette.primary
            else:
                style = palette.faint
            level = ceil(counts[index] * (len(_TREND_BARS) - 1) / highest)
            row.link_to(index, row.width, row.width + 1)
            row.add(_TREND_BARS[level], style)
        row.add(f" {counts[current]} open   ", palette.muted)

    def _add_thread(
        self, row: _ClickableRow, thread: list[ThreadEntry], current: int, room: int
    ) -> None:
        """Append the moves of a thread, around the last that had been made by the current step."""
        labels = [_label_of(entry) for _, entry in thread]
        made = len([move for move in thread if move.step <= current])
        shown = window_around(
            max(0, made - 1),
            count=len(thread),
            width_of=lambda index: len(labels[index]),
            gap=len(_THREAD_LINK),
            room=room,
        )
        for index in shown:
            start = row.width
            if index > shown.start:
                row.add(_THREAD_LINK, self.palette.muted)
            elif index > 0:
                row.add(_MORE_BEFORE, self.palette.muted)
            row.add(labels[index], self._style_of(thread[index], current))
            row.link_to(thread[index].step, start, row.width)
        if shown.stop < len(thread):
            row.add(_MORE_AFTER, self.palette.muted)

    def _style_of(self, move: ThreadEntry, current: int) -> Style:
        palette = self.palette
        if move.step == self._scrubbed_to:
            return palette.reverse
        if move.step > current:
            return palette.muted
        if move.entry.status:
            return palette.status(move.entry.status)
        return palette.role(move.entry.event.role)


def _label_of(entry: Entry) -> str:
    """Return a move in a word or two, and its round, such as "fixed R2"."""
    return f"{describe(entry).short_verb} R{entry.event.round}"
