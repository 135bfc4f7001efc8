"""A document as a series of pieces, made only when they are asked for."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from drafthouse_tui.spec.blocks import Block, BlockKind, Chunk
from drafthouse_tui.spec.document import Document, Span
from drafthouse_tui.text import split_lines
from drafthouse_tui.tui.render.markdown import RULED_LEVELS
from drafthouse_tui.tui.render.spec import SpecPiece

# A block of more lines is shown in slices, so that a glimpse of it does not cost the whole.
_LONGEST_WHOLE = 150
_SLICE = 50
_FENCE = re.compile(r" {0,3}(```|~~~)")
_TABLE_RULE = re.compile(r"[\s:|-]*-[\s:|-]*$")
_SENTENCE_END = re.compile(
    r"(?<=[^\d\s][.?!])(?<!e\.g\.)(?<!i\.e\.)\s+(?![a-z])|(?<=[。？！])|\n(?=\s*(?:[-*+|]|\d+[.)]) )|\n\s*\n"
)


class _Part(NamedTuple):
    start: int
    end: int
    """Offsets in its chunk."""
    block: Block
    gap: bool
    lead: str = ""
    """What a slice needs in front of it to be read as what it is: a fence's opening, or a table's header."""


class Pages:
    def __init__(
        self, document: Document, highlighted: Sequence[Span] = (), *, colours_code: bool = True
    ) -> None:
        self.document = document
        self.highlighted = highlighted
        self._colours_code = colours_code
        self._parts, self._firsts, self._offsets = _index_of(document)

    def __len__(self) -> int:
        return self._firsts[-1]

    def __getitem__(self, index: int) -> SpecPiece:
        document = self.document
        part, _ = self._part(index)
        start, end = self.span(index)
        source = document.text[start:end]
        inside = (Span(max(start, span.start), min(end, span.end)) for span in self.highlighted)
        highlights = tuple(
            document.text[slice(*piece)]
            for span in inside
            for piece in self._split(span, part.block)
        )
        previous = self._part(index - 1)[0].block if index else None
        gap = previous is not None and part.gap and not 0 < previous.level <= RULED_LEVELS
        labels = document.link_labels if "[" in source else frozenset()
        block = part.block._replace(start=0, end=0)
        return SpecPiece(
            part.lead + source, block, document.syntax, labels, gap, highlights, self._colours_code
        )

    def span(self, index: int) -> Span:
        part, offset = self._part(index)
        return Span(offset + part.start, min(offset + part.end, len(self.document.text)))

    def index_of(self, offset: int) -> int:
        """The piece that holds this character, or the one before a character that is in none."""
        chunk = min(bisect_right(self._offsets, offset), len(self._parts)) - 1
        within = bisect_right(
            self._parts[chunk], offset - self._offsets[chunk], key=lambda part: part.start
        )
        return max(0, self._firsts[chunk] + within - 1)

    def sentences(self, index: int) -> list[Span]:
        """In code, its lines."""
        return self._split(self.span(index), self._part(index)[0].block) or [self.span(index)]

    def _split(self, span: Span, block: Block) -> list[Span]:
        text = self.document.text
        ending = re.compile(r"\n") if block.kind is BlockKind.CODE else _SENTENCE_END
        cuts = [span.start, *(match.end() for match in ending.finditer(text, *span)), span.end]
        return [Span(a, a + len(words)) for a, b in pairwise(cuts) if (words := text[a:b].rstrip())]

    def _part(self, index: int) -> tuple[_Part, int]:
        chunk = bisect_right(self._firsts, index) - 1
        return self._parts[chunk][index - self._firsts[chunk]], self._offsets[chunk]


@lru_cache(maxsize=4)
def _index_of(document: Document) -> tuple[list[tuple[_Part, ...]], list[int], list[int]]:
    """For each chunk: its parts, how many come before them, and its offset."""
    parts = [_parts_of(chunk) for chunk in document.chunks]
    return (
        parts,
        [0, *accumulate(map(len, parts))],
        [0, *accumulate(len(chunk.text) for chunk in document.chunks)],
    )


@lru_cache(maxsize=16384)
def _parts_of(chunk: Chunk) -> tuple[_Part, ...]:
    lines = split_lines(chunk.text)
    at = [0, *accumulate(map(len, lines))]
    parts = list[_Part]()
    for block in chunk.blocks:
        in_one_list = bool(parts) and parts[-1].block.kind is block.kind is BlockKind.LIST_ITEM
        gap = not (in_one_list and lines[block.start - 1].strip())
        for start, end in pairwise([*_slice_starts(block), block.end]):
            first = start == block.start
            parts.append(
                _Part(
                    at[start], at[end], block, gap and first, "" if first else _lead(block, lines)
                )
            )
    return tuple(parts)


def _slice_starts(block: Block) -> Iterator[int]:
    yield block.start
    if block.end - block.start > _LONGEST_WHOLE:
        for line in range(_SLICE, block.end - block.start - 2, _SLICE):
            if not any(start < line < end for start, end in block.nested_code):
                yield block.start + line


def _lead(block: Block, lines: list[str]) -> str:
    first, second = lines[block.start : block.start + 2]
    if block.kind is BlockKind.CODE:
        return first if _FENCE.match(first) else ""
    return first + second if "|" in second and _TABLE_RULE.match(second) else ""
