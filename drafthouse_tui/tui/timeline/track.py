"""Draws the timeline's upper row: a bar that is cut into rounds, with a mark for each stop.

The bar is thick up to the marker, and thin after it.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from rich.style import Style

from drafthouse_tui.debate.vocabulary import Role
from drafthouse_tui.tui.render.linked_row import LinkedRow
from drafthouse_tui.tui.themes import Palette
from drafthouse_tui.tui.timeline.spacing import Slot
from drafthouse_tui.tui.timeline.stops import StepIndex, StopKind

PASSED = "━"
AHEAD = "─"
MORE_AFTER = " ›"
_UNDERLINE = Style(underline=True)


@dataclass(frozen=True)
class Track:
    """Holds all that decides how the track looks, other than its spacing."""

    index: StepIndex
    rounds: Sequence[int]
    current: int
    underlined: Collection[int]
    """The positions of the steps that added to the selected thread."""
    palette: Palette

    def row(self, slots: Sequence[Slot]) -> LinkedRow:
        """Return the track, in which each slot leads to its stop."""
        row = LinkedRow()
        first = slots[0].position
        for slot in slots:
            start = row.width
            if slot.heading:
                is_current = self.rounds[slot.position] == self.rounds[self.current]
                row.add(slot.heading, self.palette.bold if is_current else self.palette.plain)
            if slot.position == first and first > 0:
                # This heading has the arrow, which leads out of the window.
                start = row.width
            self._add_stop(row, slot)
            row.link(start, slot.position)
        if slots[-1].position < len(self.rounds) - 1:
            row.add(MORE_AFTER, self.palette.muted)
        return row

    def _add_stop(self, row: LinkedRow, slot: Slot) -> None:
        position = slot.position
        kind = self.index.kind(position)
        is_current = position == self.current
        words = str(kind)
        if slot.label:
            words = f" {kind} {slot.label} "
        elif is_current:
            words = f" {kind} "
        style = self.palette.reverse if is_current else self._style_of(kind, slot)

        before = (slot.width - len(words)) // 2
        after = slot.width - len(words) - before
        # At the last stop nothing lies ahead, unless its turn is still under way.
        is_at_end = self.current == len(self.index.steps) - 1 == len(self.rounds) - 1
        self._add_bar(row, before, is_passed=position <= self.current)
        if position in self.underlined and not is_current:
            left, mark, right = words.partition(kind)
            row.add(left, style)
            row.add(mark, style + _UNDERLINE)
            row.add(right, style)
        else:
            row.add(words, style)
        self._add_bar(row, after, is_passed=position < self.current or is_at_end)

    def _add_bar(self, row: LinkedRow, cells: int, *, is_passed: bool) -> None:
        if cells and is_passed:
            row.add(PASSED * cells, self.palette.primary)
        elif cells:
            row.add(AHEAD * cells, self.palette.faint)

    def _style_of(self, kind: StopKind, slot: Slot) -> Style:
        palette = self.palette
        match kind:
            case StopKind.CHANGE:
                return palette.good
            case StopKind.FAILURE:
                return palette.bad
            case StopKind.ACTION | StopKind.QUESTION:
                return palette.role(Role.PERSON)
            case _:
                is_part_of_bar = slot.position < self.current and not slot.label
                return palette.primary if is_part_of_bar else palette.muted
