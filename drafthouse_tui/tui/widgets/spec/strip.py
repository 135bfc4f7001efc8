"""Draws the strip in the Spec pane's title, which names the documents and the one in view."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from drafthouse_tui.debate.state import Point
from drafthouse_tui.text import one_line
from drafthouse_tui.tui.documents import status_of_several
from drafthouse_tui.tui.render.linked_row import LinkedRow
from drafthouse_tui.tui.render.rows import path_cut_to
from drafthouse_tui.tui.themes import Palette
from drafthouse_tui.views.terms import GLYPHS

_MOST_SIDE_BY_SIDE = 12


@dataclass(frozen=True)
class Strip:
    """Holds all that decides what the strip says."""

    names: Sequence[str]
    in_view: int
    open_points: Mapping[str, Sequence[Point]]
    palette: Palette

    def row(self, room: int) -> LinkedRow:
        """Return every document if there is room, and otherwise only the one in view.

        A click on any of the others leads to its index.
        """
        if len(self.names) <= _MOST_SIDE_BY_SIDE:
            stems = [PurePosixPath(name).stem for name in self.names]
            for labels in (self.names, stems):
                row = self._row_of(dict(enumerate(labels)))
                if row.width <= room and len(set(labels)) == len(labels):
                    return row
        room_for_name = room - self._row_of({self.in_view: ""}).width
        return self._row_of({self.in_view: path_cut_to(self.names[self.in_view], room_for_name)})

    def _row_of(self, labels: Mapping[int, str]) -> LinkedRow:
        palette = self.palette
        row = LinkedRow()
        row.add(f"· {self.in_view + 1} of {len(self.names)} ", palette.muted)
        for index, label in labels.items():
            start = row.width
            is_in_view = index == self.in_view
            style = palette.primary + palette.bold if is_in_view else palette.muted
            opening, closing = "[]" if is_in_view else "  "
            row.add(opening + one_line(label), style)
            if points := self.open_points.get(self.names[index]):
                status = status_of_several(points)
                row.add(f" {GLYPHS[status]} {len(points)}", palette.status(status))
            row.add(closing, style)
            if not is_in_view:
                row.link(start, index)
        return row
