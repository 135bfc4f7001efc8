"""Lays changes over the pieces of a document. Every piece keeps its index."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace

from drafthouse_tui.spec.blocks import BlockKind, Syntax
from drafthouse_tui.spec.document import Document
from drafthouse_tui.spec.joined import NAME_LINE_START, joined
from drafthouse_tui.spec.redline import counterparts
from drafthouse_tui.spec.splices import Splice, spliced
from drafthouse_tui.tui.redline.drawing import BlockChange, RedlinePiece
from drafthouse_tui.tui.render.rows import Piece
from drafthouse_tui.tui.render.spec import SpecPiece
from drafthouse_tui.tui.render.spec_pieces import SpecPieces


@dataclass
class _Stretch:
    """Holds some neighbouring pieces, and the splices that fall within them."""

    first: int
    last: int
    splices: list[Splice]


class RedlinedPieces:
    """Gives the pieces of a document, with those that differ in another version drawn as changes.

    The splices, which are in order, make that other version. It is the later of the two if
    `lead_on`, as for a proposed fix, and otherwise the earlier. Only the blocks around a splice are
    ever parsed, and only once they are asked for.
    """

    def __init__(self, pages: SpecPieces, splices: Sequence[Splice], *, lead_on: bool) -> None:
        self._pages = pages
        self._leads_on = lead_on
        self._stretches = _stretches_of(pages, splices)
        self._redlined: dict[int, Piece] = {}

    def __len__(self) -> int:
        return len(self._pages)

    def __getitem__(self, index: int) -> Piece:
        begun = bisect_right(self._stretches, index, key=lambda stretch: stretch.first)
        if begun == 0 or index > self._stretches[begun - 1].last:
            return self._pages[index]
        if index not in self._redlined:
            self._redline(self._stretches[begun - 1])
        return self._redlined[index]

    def _redline(self, stretch: _Stretch) -> None:
        own = [self._pages[index] for index in range(stretch.first, stretch.last + 1)]
        other = self._other_version(stretch)
        if self._leads_on:
            changes = _block_changes(own, other, first_gap=own[0].gap)
        else:
            changes = _block_changes(other, own, first_gap=own[0].gap)
        # A block that only the other version has goes with the next piece, or else with the last.
        groups: list[list[BlockChange]] = [[] for _ in own]
        pieces_passed = 0
        for change in changes:
            groups[min(pieces_passed, len(own) - 1)].append(change)
            own_side = change.old if self._leads_on else change.new
            if own_side:
                pieces_passed += 1
        for number, piece in enumerate(own):
            self._redlined[stretch.first + number] = RedlinePiece(piece, tuple(groups[number]))

    def _other_version(self, stretch: _Stretch) -> list[SpecPiece]:
        document = self._pages.document
        start = self._pages.extent(stretch.first).start
        end = self._pages.extent(stretch.last).end
        splices = [splice.moved(-start) for splice in stretch.splices]
        text = self._pages.lead(stretch.first) + spliced(document.text[start:end], splices)
        file = document.file_holding(start - 1)
        if NAME_LINE_START in text:
            # It goes under the name of the document that it continues, to be read in that syntax.
            other = Document(joined({file.name: text}), document.syntax)
        else:
            other = Document(self._lead_of_literal(stretch.first) + text, file.document.read_as)
        viewing = self._pages.viewing
        pages = SpecPieces(other, colours_code=self._pages.colours_code, viewing=viewing)
        first = 1 if other.is_joined else 0
        pieces = [pages[index] for index in range(first, len(pages))]
        return [replace(piece, definitions=file.document.definitions) for piece in pieces]

    def _lead_of_literal(self, index: int) -> str:
        """Return what makes indented reStructuredText code, if the paragraph above it did so."""
        piece = self._pages[index]
        is_code = piece.syntax is Syntax.RST and piece.block.kind is BlockKind.CODE
        return "::\n\n" if is_code and piece.source[:1].isspace() else ""


def _stretches_of(pages: SpecPieces, splices: Sequence[Splice]) -> list[_Stretch]:
    stretches: list[_Stretch] = []
    for splice in splices:
        first = pages.index_of(splice.start)
        last = pages.index_of(max(splice.start, splice.end - 1))
        if stretches and first <= stretches[-1].last:
            stretches[-1].last = last
            stretches[-1].splices.append(splice)
        else:
            stretches.append(_Stretch(first, last, [splice]))
    return stretches


def _block_changes(
    old: list[SpecPiece], new: list[SpecPiece], *, first_gap: bool
) -> list[BlockChange]:
    old_sources = [piece.source.rstrip() for piece in old]
    new_sources = [piece.source.rstrip() for piece in new]
    changes: list[BlockChange] = []
    for old_index, new_index in counterparts(old_sources, new_sources):
        before = None if old_index is None else old[old_index]
        after = None if new_index is None else new[new_index]
        block = after or before
        assert block
        # A version's first block was parsed with nothing above it, and so has no gap of its own.
        is_first = 0 in (old_index, new_index)
        gap = block.gap or (is_first and block.block.kind is not BlockKind.LIST_ITEM)
        changes.append(BlockChange(before, after, gap if changes else first_gap))
    return changes
