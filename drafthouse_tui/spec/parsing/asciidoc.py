"""Cuts AsciiDoc into blocks."""

import re

from drafthouse_tui.spec.blocks import Block, BlockKind, Chunk, Syntax
from drafthouse_tui.spec.parsing.chunks import CachingParser, HeadingStyles, parse_in_chunks
from drafthouse_tui.spec.reading.asciidoc.lines import (
    COMPOUND,
    HEADING,
    ITEM,
    UNDERLINES,
    Extent,
    Form,
    delimiter_of,
    extents_of,
)
from drafthouse_tui.spec.reading.read import title_as_read
from drafthouse_tui.text import split_lines

_BEFORE_HEADING = re.compile(r"\n\n(?=[=#]{1,6} )")


def parse_asciidoc(text: str) -> list[Chunk]:
    """Return the chunks of a text, cut at its headings."""
    return parse_in_chunks(text, _BEFORE_HEADING, _parse_chunk)


@CachingParser
def _parse_chunk(text: str, _styles: HeadingStyles) -> Chunk:
    lines = [line.removesuffix("\n") for line in split_lines(text)]
    blocks = [_block_of(lines, extent) for extent in extents_of(lines)]
    # A cut comes after an empty line, and only a fence that is still open takes that line in.
    ends_cleanly = not blocks or blocks[-1].end < len(lines)
    return Chunk(text, len(lines), tuple(blocks), ends_cleanly=ends_cleanly)


def _block_of(lines: list[str], extent: Extent) -> Block:
    block = Block(BlockKind.PROSE, extent.start, extent.end)
    line = lines[extent.body] if extent.body < extent.end else ""
    match extent.form:
        case Form.HEADING:
            marked = HEADING.match(line)
            level = (
                len(marked["marks"]) if marked else UNDERLINES.index(lines[extent.body + 1][0]) + 1
            )
            title = title_as_read(marked["title"] if marked else line, Syntax.ASCIIDOC)
            return block._replace(kind=BlockKind.HEADING, level=level, title=title)
        case Form.COMMENT:
            return block._replace(kind=BlockKind.COMMENT)
        case Form.SETTINGS:
            return block._replace(kind=BlockKind.METADATA)
        case Form.ITEM:
            item = ITEM.match(line)
            is_numbered = bool(item and item["mark"] and item["mark"].endswith("."))
            ordinal = extent.number if is_numbered else None
            block = block._replace(kind=BlockKind.LIST_ITEM, level=extent.depth, ordinal=ordinal)
        case _ if line[:1].isspace() or _opens_code(line):
            return block._replace(kind=BlockKind.CODE)
    return block._replace(nested_code=_code_in(lines[extent.start : extent.end]))


def _opens_code(line: str) -> bool:
    """Say whether a line opens a listing or a table. Where columns matter, text counts as code."""
    marks = delimiter_of(line)
    return bool(marks) and not COMPOUND.fullmatch(marks)


def _code_in(lines: list[str]) -> tuple[tuple[int, int], ...]:
    code = []
    opening = None
    for number, line in enumerate(lines):
        if opening is None and _opens_code(line):
            opening = number
        elif opening is not None and line.rstrip() == delimiter_of(lines[opening]):
            code.append((opening, number + 1))
            opening = None
    return tuple(code)
