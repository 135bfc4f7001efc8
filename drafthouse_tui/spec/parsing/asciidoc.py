"""Reads AsciiDoc as blocks: enough to find headings and to tell prose from code."""

import re

from drafthouse_tui.spec.blocks import Block, BlockKind, Chunk
from drafthouse_tui.spec.parsing.chunks import CachingParser, HeadingStyles, parse_in_chunks
from drafthouse_tui.text import split_lines

_BEFORE_HEADING = re.compile(r"\n\n(?=[=#]{1,6} )")
# The marks before a title may be repeated after it.
_HEADING = re.compile(r"(?P<marks>={1,6}|#{1,6})[ \t]+(?P<title>\S.*?)(?:[ \t]+(?P=marks))?\s*$")
# What opens a listing, a literal, a passthrough, a comment or a table.
_FENCE = re.compile(r"(?P<marks>-{4,}|\.{4,}|\+{4,}|/{4,}|\|={3,}|```)[\w+-]*\s*$")
# An attribute of the document, or of the next block.
_METADATA = re.compile(r":[\w!-]+:|\[.*\]\s*$")


def parse_asciidoc(text: str) -> list[Chunk]:
    """Return the chunks of a text, cut at its headings."""
    return parse_in_chunks(text, _BEFORE_HEADING, _parse_chunk)


@CachingParser
def _parse_chunk(text: str, _styles: HeadingStyles) -> Chunk:
    lines = split_lines(text)
    blocks: list[Block] = []
    at = 0
    while at < len(lines):
        if lines[at].strip():
            blocks.append(_block_at(lines, at))
            at = blocks[-1].end
        else:
            at += 1
    # A cut comes after an empty line, and only a fence that is still open takes that line in.
    ends_cleanly = not blocks or blocks[-1].end < len(lines)
    return Chunk(text, len(lines), tuple(blocks), ends_cleanly=ends_cleanly)


def _block_at(lines: list[str], at: int) -> Block:
    line = lines[at]
    if fence := _FENCE.match(line):
        kind = BlockKind.COMMENT if line.startswith("/") else BlockKind.CODE
        return Block(kind, at, _fence_end(lines, at, fence["marks"]))
    if heading := _HEADING.match(line):
        title = heading["title"].replace("`", "")
        return Block(BlockKind.HEADING, at, at + 1, len(heading["marks"]), title)
    if line.startswith("//"):
        return Block(BlockKind.COMMENT, at, at + 1)
    if _METADATA.match(line):
        return Block(BlockKind.METADATA, at, at + 1)
    end = at + 1
    while end < len(lines) and lines[end].strip() and not _FENCE.match(lines[end]):
        end += 1
    return Block(BlockKind.PROSE, at, end)


def _fence_end(lines: list[str], at: int, marks: str) -> int:
    for number in range(at + 1, len(lines)):
        if lines[number].rstrip() == marks:
            return number + 1
    return len(lines)
