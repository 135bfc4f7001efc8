"""Reads plain text, such as an RFC, as blocks."""

import re
from itertools import groupby
from typing import NamedTuple

from drafthouse_tui.spec.blocks import Block, BlockKind, Chunk
from drafthouse_tui.spec.parsing.chunks import CachingParser
from drafthouse_tui.spec.parsing.plain_headings import Heading, headings_in
from drafthouse_tui.text import split_lines

_PAGE_EDGE = re.compile(
    r".*\[Page \w+\]\s*$|\[Page \w+\].*|\f?(?:RFC \d+|Internet-Draft)[ ]{2}.*\d{4}\s*$", re.DOTALL
)
# A drawing, columns, an entry of the contents, or code.
_LAID_OUT = re.compile(r"[-=_]{4}|\+--|--[+>]|^\s*\||\S(?:[ ]{4}|\t)|(?:\.[ ]?){5}|[{}]\s*$|[─│]")
_ITEM_MARK = re.compile(r"^\s*(?:[-*+•o]|\(?\w{1,3}[.)]|\[[\w.-]+\])\s+")


class _HeadingShape(NamedTuple):
    """Holds a heading without its place, so that a section which only moves is not parsed again."""

    height: int
    level: int


def parse_plain(text: str) -> list[Chunk]:
    """Return the chunks of a text, cut at its headings. The last ends with a line break."""
    if not text.endswith("\n"):
        text += "\n"
    headings = headings_in(text)
    if not headings or headings[0].offset > 0:
        headings.insert(0, Heading(offset=0, height=0, level=0))
    ends = [*(heading.offset for heading in headings[1:]), len(text)]
    return [
        _parse_chunk(text[heading.offset : end], _HeadingShape(heading.height, heading.level))
        for heading, end in zip(headings, ends, strict=True)
    ]


@CachingParser
def _parse_chunk(text: str, heading: _HeadingShape) -> Chunk:
    """Parse one section's own text, given the height and the level of its heading."""
    lines = split_lines(text)
    start = min(heading.height, len(lines))
    blocks = []
    if start:
        words = [line for line in lines[:start] if any(map(str.isalnum, line))]
        title = " ".join("".join(words).split())
        blocks.append(Block(BlockKind.HEADING, 0, start, heading.level, title))
    for is_blank, run in groupby(lines[start:], key=str.isspace):
        paragraph = list(run)
        if not is_blank:
            blocks.append(Block(_kind_of(paragraph), start, start + len(paragraph)))
        start += len(paragraph)
    return Chunk(text, len(lines), tuple(blocks))


def _kind_of(lines: list[str]) -> BlockKind:
    if len(lines) == 1 and _PAGE_EDGE.match(lines[0]):
        return BlockKind.METADATA
    laid_out = [line for line in lines if _LAID_OUT.search(_ITEM_MARK.sub("", line).rstrip())]
    # One odd line does not make a long paragraph a drawing.
    return BlockKind.CODE if 3 * len(laid_out) >= len(lines) else BlockKind.PROSE
