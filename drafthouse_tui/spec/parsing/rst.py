"""Cuts reStructuredText into blocks, by its indentation alone.

docutils takes seconds over a long document, so it is given only the blocks that someone looks at.
"""

import re
from typing import NamedTuple

from drafthouse_tui.spec.blocks import Block, BlockKind, Chunk, Syntax
from drafthouse_tui.spec.parsing.chunks import CachingParser, HeadingStyles, parse_in_chunks
from drafthouse_tui.spec.reading.read import title_as_read
from drafthouse_tui.spec.reading.rst.table_lines import QUOTES_A_LITERAL, table_end
from drafthouse_tui.text import split_lines

_PUNCTUATION = r"[!-/:-@\[-`{-~]"
# The line over or under a title: one punctuation mark, repeated.
_ADORNMENT = re.compile(rf"({_PUNCTUATION})\1+\s*$")
# An unindented line after an empty one always starts a block, so a wrong guess does no harm.
_BEFORE_HEADING = re.compile(rf"\n\n(?=({_PUNCTUATION})\1+\n|\S.*+\n({_PUNCTUATION})\2+\n)")
_CODE_DIRECTIVE = re.compile(
    r"\.\.\s+(code|code-block|sourcecode|math|raw|parsed-literal|productionlist)::"
)
# A directive, a footnote or a substitution.
_DIRECTIVE = re.compile(r"\.\.\s+([\w:.+-]+ ?::|\[|\|)")
_ITEM = re.compile(r"(?:[-*+•]|\(?(?:(?P<figures>\d{1,9})|(?P<automatic>\#)|[a-zA-Z])[.)])(?:\s|$)")
# An underline of this length makes a heading even if the title is longer.
_LONG_UNDERLINE = 4


class _Heading(NamedTuple):
    """Describes a heading whose level is not yet known."""

    style: str
    """The mark that underlines it, doubled if it has an overline too."""
    title: str
    height: int


def parse_rst(text: str) -> list[Chunk]:
    """Return the chunks of a text, cut at its headings."""
    return parse_in_chunks(text, _BEFORE_HEADING, _parse_chunk)


@CachingParser
def _parse_chunk(text: str, styles: HeadingStyles) -> Chunk:
    lines = split_lines(text)
    blocks: list[Block] = []
    at = 0
    while at < len(lines):
        if not lines[at].strip():
            at += 1
            continue
        if heading := _heading_at(lines, at):
            # A style's level is set by the order in which styles first appear.
            if heading.style not in styles:
                styles = (*styles, heading.style)
            level = styles.index(heading.style) + 1
            title = title_as_read(heading.title, Syntax.RST)
            block = Block(BlockKind.HEADING, at, at + heading.height, level, title)
        else:
            block = _body_block(lines, at, previous=blocks[-1] if blocks else None)
        blocks.append(block)
        at = block.end
    return Chunk(text, len(lines), tuple(blocks), heading_styles=styles)


def _heading_at(lines: list[str], at: int) -> _Heading | None:
    padded = [*lines[at : at + 3], "", ""]
    first, second, third = (line.rstrip() for line in padded[:3])
    if _ADORNMENT.match(first):
        if second and third == first:
            return _Heading(style=first[:2], title=second.strip(), height=3)
        return None
    is_long_enough = len(second) >= min(len(first), _LONG_UNDERLINE)
    if _ADORNMENT.match(second) and is_long_enough and not first[0].isspace():
        return _Heading(style=second[0], title=first, height=2)
    return None


def _body_block(lines: list[str], at: int, previous: Block | None) -> Block:
    """Return the block that starts at this line, with all that is indented under it."""
    line = lines[at]
    follows_colons = previous is not None and _introduces_literal(lines[previous.end - 1])
    is_literal = line.rstrip() == "::" or (follows_colons and _indent(line) > 0)
    if is_literal or _CODE_DIRECTIVE.match(line):
        return Block(BlockKind.CODE, at, _indented_end(lines, at, 0))
    if follows_colons and line.startswith(QUOTES_A_LITERAL):
        return Block(BlockKind.CODE, at, _paragraph_end(lines, at))
    if not _indent(line) and (end := _laid_out_end(lines, at)):
        return Block(BlockKind.CODE, at, end)
    if _indent(line) or _DIRECTIVE.match(line):
        return _with_code(lines, Block(BlockKind.PROSE, at, _indented_end(lines, at, 0)))
    if line.startswith((".. ", "..\n")):
        kind = BlockKind.METADATA if line.startswith(".. _") else BlockKind.COMMENT
        # Two dots with nothing directly under them end what is above, and hold nothing.
        is_empty = line.strip() == ".." and _paragraph_end(lines, at) == at + 1
        return Block(kind, at, at + 1 if is_empty else _indented_end(lines, at, 0))
    return _with_code(lines, _item_at(lines, at, previous) or _paragraph_at(lines, at))


def _item_at(lines: list[str], at: int, previous: Block | None) -> Block | None:
    item = _ITEM.match(lines[at])
    below = "".join(lines[at + 1 : at + 2])
    # "A. Lovelace wrote" starts no item if its sentence goes on at the margin.
    if item is None or (below[:1].strip() and not _ITEM.match(below)):
        return None
    ordinal = int(item["figures"]) if item["figures"] else None
    if item["automatic"]:
        ordinal = (previous.ordinal or 0) + 1 if previous else 1
    return Block(BlockKind.LIST_ITEM, at, _indented_end(lines, at, 0), ordinal=ordinal)


def _paragraph_at(lines: list[str], at: int) -> Block:
    """Return a paragraph, or else terms or fields with the text that is indented under them."""
    end = _paragraph_end(lines, at)
    while _indent(lines[end - 1]) or lines[end - 1].startswith(":"):
        body_end = _indented_end(lines, end - 1, 0)
        if body_end == end:
            break
        end = _paragraph_end(lines, body_end - 1)
    return Block(BlockKind.PROSE, at, end)


def _with_code(lines: list[str], block: Block) -> Block:
    """Return the block with the places of the literal text and the tables that it holds."""
    code = []
    at = block.start
    while at < block.end:
        line = lines[at]
        start = at
        end = _laid_out_end(lines, at) if _indent(line) else None
        if _CODE_DIRECTIVE.match(line.lstrip()):
            end = _indented_end(lines, at, _indent(line))
        elif _introduces_literal(line):
            mark = _ITEM.match(line.lstrip())
            start = at + 1
            end = _indented_end(lines, at, _indent(line) + (mark.end() if mark else 0))
        end = min(end or start, block.end)
        if end > start:
            code.append((start - block.start, end - block.start))
        at = max(end, at + 1)
    return block._replace(nested_code=tuple(code)) if code else block


def _laid_out_end(lines: list[str], at: int) -> int | None:
    """Return the end of a doctest or a table. Where columns matter, text is treated as code."""
    if lines[at].lstrip().startswith(">>>"):
        return _paragraph_end(lines, at)
    return table_end(lines, at)


def _introduces_literal(line: str) -> bool:
    return line.rstrip().endswith("::") and not line.lstrip().startswith("..")


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _paragraph_end(lines: list[str], at: int) -> int:
    end = at + 1
    while end < len(lines) and lines[end].strip():
        end += 1
    return end


def _indented_end(lines: list[str], at: int, outer_indent: int) -> int:
    """Return the end of the lines after `at` that are indented further than `outer_indent`."""
    end = at + 1
    for number in range(at + 1, len(lines)):
        if lines[number].strip():
            if _indent(lines[number]) <= outer_indent:
                break
            end = number + 1
    return end
