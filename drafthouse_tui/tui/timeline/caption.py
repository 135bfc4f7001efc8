"""Draws the timeline's lower row, which says what the stop at the marker is, and where it is."""

from collections.abc import Sequence
from dataclasses import dataclass

from rich.style import Style

from drafthouse_tui.debate.turn_order import Turn
from drafthouse_tui.tui.render.linked_row import LinkedRow
from drafthouse_tui.tui.step_words import step_name, step_words
from drafthouse_tui.tui.themes import Palette
from drafthouse_tui.tui.timeline.stops import StepIndex, StopKind, ThreadEntry
from drafthouse_tui.tui.timeline.track import AHEAD, PASSED
from drafthouse_tui.views.entries import describe

GAUGE_CELLS = 12
"""The width of the small bar that stands for the whole review, when the track cannot."""
_KNOB = "●"
_THREAD_LINK = " → "
_LEFT_OUT = "…"
_WORDY_FROM = 100


def position_on_gauge(cell: int, last: int) -> int:
    """Return the position that a cell of the gauge stands for, or that its nearer end does."""
    return max(0, min(round(cell * last / (GAUGE_CELLS - 1)), last))


@dataclass(frozen=True)
class StopCaption:
    """Holds all that decides what the lower row says."""

    index: StepIndex
    current: int
    turn: Turn | None
    palette: Palette

    def description(self, selected: str | None, room: int) -> LinkedRow:
        """Return whose step this is, and then the selected thread, or else what the step did."""
        palette = self.palette
        steps = self.index.steps
        row = LinkedRow()
        if self.turn and self.current == len(steps):
            name = f"round {self.turn.round}, {self.turn.role}"
            role = self.turn.role
            words = "under way"
        else:
            step = steps[self.current]
            name = step_name(step)
            role = step.role
            words = step_words(step)
        row.add(f"{name.capitalize()}  ", palette.role(role))
        if thread := self.index.thread(selected):
            row.add(f"{selected} ", palette.bold)
            self._add_thread(row, thread, room)
            return row
        row.add(words, palette.plain)
        if self.index.kind(self.current) is StopKind.CHANGE:
            change = f"  {StopKind.CHANGE} text changed"
            if row.width + len(change) <= room:
                row.add(change, palette.good)
        return row

    def place(self, width: int, *, with_gauge: bool) -> LinkedRow:
        """Return how many points were open at this step, and where it is among all the steps."""
        palette = self.palette
        steps = self.index.steps
        last = len(steps) - 1
        number = min(self.current, last)
        if self.current > last:
            place = "live"
        elif width >= _WORDY_FROM:
            place = f"step {number} of {last}"
        else:
            place = f"{number}/{last}"
        row = LinkedRow()
        row.add(f"  {len(steps[number].state.unfinished)} open · {place}", palette.muted)
        if with_gauge:
            passed = round(number * (GAUGE_CELLS - 1) / max(1, last))
            row.add(f" {PASSED * passed}{_KNOB}", palette.primary)
            row.add(AHEAD * (GAUGE_CELLS - 1 - passed), palette.faint)
        return row

    def _add_thread(self, row: LinkedRow, thread: Sequence[ThreadEntry], room: int) -> None:
        """Append a thread's moves, leaving out early ones until the latest one made is in view."""
        verbs = [describe(move.entry).short_verb for move in thread]
        made = len([move for move in thread if move.step <= self.current])
        # The move after that one is kept in view too, so that it can be clicked.
        wanted = verbs[: made + 1]
        first = 0
        while first < made - 1 and row.width + _width_from(first, wanted) > room:
            first += 1
        if first > 0:
            row.add(_LEFT_OUT, self.palette.muted)
        for number in range(first, len(thread)):
            start = row.width
            if number > 0:
                row.add(_THREAD_LINK, self.palette.muted)
            row.add(verbs[number], self._style_of(thread[number]))
            row.link(start, thread[number].step)

    def _style_of(self, move: ThreadEntry) -> Style:
        palette = self.palette
        if move.step > self.current:
            return palette.muted
        status = move.entry.status
        style = palette.status(status) if status else palette.role(move.entry.event.role)
        return style + Style(bold=True, underline=True) if move.step == self.current else style


def _width_from(first: int, verbs: Sequence[str]) -> int:
    shown = [_LEFT_OUT, *verbs[first:]] if first else verbs
    return len(_THREAD_LINK.join(shown))
