"""The Spec pane: the document, with a mark where each point sits."""

from dataclasses import dataclass

from rich.segment import Segment

from drafthouse_tui.debate.passages import passages
from drafthouse_tui.debate.state import Point, State
from drafthouse_tui.debate.wording import GLYPHS, grouped_points
from drafthouse_tui.spec.document import Document, Span
from drafthouse_tui.tui.render.rows import Row
from drafthouse_tui.tui.render.spec import SpecPiece
from drafthouse_tui.tui.widgets.virtual_view import Position, VirtualView


@dataclass(frozen=True)
class _Blocks:
    document: Document
    highlighted: list[Span]

    def __len__(self) -> int:
        return len(self.document.blocks)

    def __getitem__(self, index: int) -> SpecPiece:
        return SpecPiece.of(self.document, index, self.highlighted)


class SpecPane(VirtualView):
    GUTTER = 3

    def __init__(self) -> None:
        super().__init__(id="spec")
        self.document: Document | None = None
        self._passages: dict[str, list[Span]] = {}
        self._marks: dict[int, list[Point]] = {}

    def show(self, document: Document, state: State) -> None:
        self.document = document
        self._passages, self._marks = {}, {}
        # In the summary's order, so that where points share a block, the one that matters most gives the mark.
        for _, points in grouped_points(state):
            for point in points:
                self._passages[point.id] = passages(point, state, document)
                for index in {document.block_index_of(span.start) for span in self._passages[point.id]}:
                    self._marks.setdefault(index, []).append(point)
        self._update()

    def select(self, point_id: str | None) -> None:
        self.selected = point_id
        self._update()
        if self.document and (spans := self._passages.get(point_id or "")):
            self.reveal(self.document.block_index_of(spans[0].start))

    def point_at(self, index: int) -> str | None:
        """Clicking again goes on to the block's next point."""
        ids = [point.id for point in self._marks.get(index, [])]
        return ids[(ids.index(self.selected) + 1) % len(ids)] if self.selected in ids else next(iter(ids), None)

    def gutter_for(self, position: Position, first_row: bool) -> Row:
        points = self._marks.get(position.piece)
        if not points:
            return [Segment("   ")]
        chosen = next((point for point in points if point.id == self.selected), None)
        status, palette = (chosen or points[0]).status, self.palette
        mark = Segment(f"{GLYPHS[status]} ", palette.status(status) + palette.bold) if first_row else Segment("  ")
        return [Segment("▌", palette.primary) if chosen else Segment(" "), mark]

    def _update(self) -> None:
        if self.document:
            self.set_pieces(_Blocks(self.document, self._passages.get(self.selected or "", [])))
