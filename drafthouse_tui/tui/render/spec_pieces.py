"""Presents a document as a series of pieces, each made only when it is asked for.

A document is a series of chunks, and a chunk a series of blocks. Each block is one piece, except
that a very long block is cut into several, so that a glimpse of it does not cost the whole.
"""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate, pairwise
from pathlib import PurePosixPath
from typing import NamedTuple

from drafthouse_tui.spec.blocks import NO_DEFINITIONS, Block, BlockKind, Chunk, Syntax
from drafthouse_tui.spec.document import Document, File, Span
from drafthouse_tui.text import split_lines
from drafthouse_tui.tui.render.blocks.layout import RULED_LEVELS
from drafthouse_tui.tui.render.spec import SpecPiece

_MOST_LINES_UNSLICED = 150
_MOST_LINES_READ_WHOLE = 1000
_LINES_IN_A_SLICE = 50
# No slice starts this near the end of its block, where it might hold only a closing fence.
_LINES_KEPT_AT_END = 2

_FENCE = re.compile(r" {0,3}(```|~~~)")
# A later part of what starts so would be misread by itself: HTML, a comment, a directive, a
# diagram, and the tables and delimited blocks of reStructuredText and AsciiDoc.
_READ_WHOLE = re.compile(
    r"\s*(?:[<\[{%]|\.\S|::|[!?]{3}|\$\$|[-+=|/*_][-=/*_]|```+\s*(?:mermaid|\{))"
)
_TABLE_RULE = re.compile(r"[\s:|-]*-[\s:|-]*$")
_LINE_END = re.compile(r"\n")
_SENTENCE_END = re.compile(
    r"""
      (?<=[^\d\s][.?!]) (?<!e\.g\.) (?<!i\.e\.)
      \s+ (?![a-z])                         # after a stop, unless a small letter follows
    | (?<=[。？！])                          # after a Chinese or Japanese stop
    | \n (?=\s* (?:[-*+|]|\d+[.)]) [ ])     # before a list item or a row of a table
    | \n\s*\n                               # between paragraphs
    """,
    re.VERBOSE,
)


class _Slice(NamedTuple):
    """Locates the text of one piece within its chunk. Most slices are a whole block."""

    start: int
    end: int
    block: Block
    gap: bool
    """Whether an empty row belongs above it."""
    lead: str = ""
    """What it needs in front to be read as what it is: a fence's opening, or a table's header."""
    as_typed: bool = False


@dataclass
class Viewing:
    """Holds how the person has asked to see a spec, in a view where they can ask."""

    as_typed: bool = False
    found_in: str | None = None
    """The source of a piece in which a search has a match out of sight. All of it is shown."""
    found_in_markup: bool = False
    """Whether that piece must also be shown as typed."""
    shifts: dict[str, int] = field(default_factory=dict)
    """How far blocks are scrolled sideways, by their source."""


class SpecPieces:
    """Gives the pieces of a document by index, and maps between pieces and character offsets."""

    def __init__(
        self,
        document: Document,
        highlighted: Sequence[Span] = (),
        *,
        colours_code: bool = True,
        viewing: Viewing | None = None,
    ) -> None:
        self.document = document
        self.highlighted = highlighted
        """The passages to highlight. They may be changed at any time, as may `colours_code`."""
        self.colours_code = colours_code
        self.viewing = viewing
        """Without one, nothing is folded or cut off at the side."""
        self._chunks = document.chunks
        # Each has an item for where each chunk starts, and one more for where the last ends.
        self._first_pieces = [0, *accumulate(map(_piece_count, self._chunks))]
        self._offsets = document.chunk_offsets
        self._files = document.files
        self._file_starts = [0, *(self.index_of(file.offset - 1) for file in self._files[1:])]

    def __len__(self) -> int:
        return self._first_pieces[-1]

    def __getitem__(self, index: int) -> SpecPiece:
        piece_slice = self._slice(index)
        span = self.span(index)
        file = self.file_of(index)
        source = piece_slice.lead + self.document.text[span.start : span.end]
        if piece_slice.block.names_a_file:
            source = piece_slice.block.title
        syntax = file.document.read_as
        is_code = syntax is Syntax.VERBATIM
        # A piece is told only what can change its look, so that its cached rows serve more often.
        may_have_links = "[" in source
        may_have_code = not syntax.is_markdown or "```" in source or "~~~" in source
        shift = None
        as_typed = piece_slice.as_typed
        if viewing := self.viewing:
            shift = viewing.shifts.get(self.block_source(index), 0) if viewing.shifts else 0
            as_typed = as_typed or viewing.as_typed
            if viewing.found_in == source:
                shift = None
                as_typed = as_typed or viewing.found_in_markup
        return SpecPiece(
            source=source,
            block=piece_slice.block._replace(start=0, end=0),
            syntax=syntax,
            definitions=file.document.definitions if may_have_links else NO_DEFINITIONS,
            gap=self._has_gap(index) or (as_typed and index > 0 and piece_slice.gap),
            highlights=self._highlights_in(span, len(piece_slice.lead)),
            colours_code=self.colours_code and may_have_code,
            language=PurePosixPath(file.name).suffix.removeprefix(".") if is_code else "",
            shift=shift,
            as_typed=as_typed,
        )

    def block_source(self, index: int) -> str:
        """Return the text of all of the block that a piece is, or is a slice of."""
        chunk = self._chunks[self._chunk_of(index)]
        block = self._slice(index).block
        return chunk.text[chunk.line_offsets[block.start] : chunk.line_offsets[block.end]]

    def file_number(self, index: int) -> int:
        """Return the index of the document that a piece is in. A banner is in the one it names."""
        return bisect_right(self._file_starts, index) - 1

    def file_of(self, index: int) -> File:
        """Return the document that a piece is in."""
        return self._files[self.file_number(index)]

    def first_of_file(self, number: int) -> int:
        """Return the first piece of the document with this index. Of several, it is the banner."""
        return self._file_starts[number]

    def is_banner(self, index: int) -> bool:
        """Return whether a piece only names one of several documents, and so is not their text."""
        return self._slice(index).block.names_a_file

    def span(self, index: int) -> Span:
        """Return where in the document a piece's text is."""
        piece_slice = self._slice(index)
        offset = self._offsets[self._chunk_of(index)]
        # The last chunk ends in a newline even if the document does not.
        end = min(offset + piece_slice.end, len(self.document.text))
        return Span(offset + piece_slice.start, end)

    def extent(self, index: int) -> Span:
        """Return a piece's text and the space after it, so that every offset has one piece."""
        start = self.span(index).start if index else 0
        if index + 1 < len(self):
            return Span(start, self.span(index + 1).start)
        return Span(start, len(self.document.text) + 1)

    def lead(self, index: int) -> str:
        """Return what a slice of a long block needs in front, to be read as what it is."""
        return self._slice(index).lead

    def index_of(self, offset: int) -> int:
        """Return the piece that holds this character, or the one before it if it is in none."""
        chunk = min(bisect_right(self._offsets, offset), len(self._chunks)) - 1
        slices_begun = bisect_right(
            _slices_of(self._chunks[chunk]),
            offset - self._offsets[chunk],
            key=lambda piece_slice: piece_slice.start,
        )
        return max(0, self._first_pieces[chunk] + slices_begun - 1)

    def sentences(self, index: int) -> list[Span]:
        """Return the sentences of a piece, or its lines if it is code. There is at least one."""
        span = self.span(index)
        return self._sentences_in(span, self._slice(index).block) or [span]

    def _chunk_of(self, index: int) -> int:
        return bisect_right(self._first_pieces, index) - 1

    def _slice(self, index: int) -> _Slice:
        chunk = self._chunk_of(index)
        return _slices_of(self._chunks[chunk])[index - self._first_pieces[chunk]]

    def _has_gap(self, index: int) -> bool:
        if index == 0:
            return False
        above = self._slice(index - 1).block
        follows_ruled_heading = above.kind is BlockKind.HEADING and 0 < above.level <= RULED_LEVELS
        return self._slice(index).gap and not follows_ruled_heading

    def _highlights_in(self, span: Span, lead: int) -> tuple[Span, ...]:
        """Return where the highlights lie in a piece that has this span, after a lead."""
        overlaps = [
            Span(max(span.start, passage.start), min(span.end, passage.end))
            for passage in self.highlighted
        ]
        return tuple(each.moved(lead - span.start) for each in overlaps if each.start < each.end)

    def _sentences_in(self, span: Span, block: Block) -> list[Span]:
        text = self.document.text
        ending = _LINE_END if block.kind is BlockKind.CODE else _SENTENCE_END
        cuts = [match.end() for match in ending.finditer(text, span.start, span.end)]
        sentences = []
        for start, end in pairwise([span.start, *cuts, span.end]):
            words = text[start:end].rstrip()
            if words:
                sentences.append(Span(start, start + len(words)))
        return sentences


def _piece_count(chunk: Chunk) -> int:
    """Return how many pieces a chunk has, without slicing one that is too short to need it."""
    if chunk.lines <= _MOST_LINES_UNSLICED:
        return len(chunk.blocks)
    return len(_slices_of(chunk))


# Versions of a document share the chunks that have not changed, so they share these too.
@lru_cache(maxsize=2048)
def _slices_of(chunk: Chunk) -> tuple[_Slice, ...]:
    lines = split_lines(chunk.text)
    offsets = [0, *accumulate(map(len, lines))]
    slices: list[_Slice] = []
    for block in chunk.blocks:
        gap = not (slices and _continues_list(slices[-1].block, block, lines))
        is_read_whole = bool(_READ_WHOLE.match(lines[block.start]))
        cuts = _cuts_in(block, _MOST_LINES_READ_WHOLE if is_read_whole else _MOST_LINES_UNSLICED)
        as_typed = is_read_whole and bool(cuts)
        first, *later = pairwise([block.start, *cuts, block.end])
        slices.append(_Slice(offsets[block.start], offsets[first[1]], block, gap, "", as_typed))
        for start, end in later:
            lead = "" if as_typed else _lead_of(block, lines)
            slices.append(_Slice(offsets[start], offsets[end], block, False, lead, as_typed))
    return tuple(slices)


def _continues_list(previous: Block, block: Block, lines: list[str]) -> bool:
    """Return whether both blocks are list items, with no empty line between them."""
    both_are_items = previous.kind is BlockKind.LIST_ITEM and block.kind is BlockKind.LIST_ITEM
    return both_are_items and bool(lines[block.start - 1].strip())


def _cuts_in(block: Block, most_lines: int) -> list[int]:
    """Return the line at which each slice but the first starts. Nested code is never cut."""
    length = block.end - block.start
    if length <= most_lines:
        return []
    cuts = []
    for line in range(_LINES_IN_A_SLICE, length - _LINES_KEPT_AT_END, _LINES_IN_A_SLICE):
        if not any(start < line < end for start, end in block.nested_code):
            cuts.append(block.start + line)
    return cuts


def _lead_of(block: Block, lines: list[str]) -> str:
    first, second = lines[block.start : block.start + 2]
    if block.kind is BlockKind.CODE:
        return first if _FENCE.match(first) else ""
    is_table = "|" in second and _TABLE_RULE.match(second)
    return first + second if is_table else ""
