"""Reads reStructuredText as blocks: enough to find headings and to tell prose from code."""

import re
from typing import NamedTuple

from drafthouse_tui.spec.blocks import Block, BlockKind, Chunk
from drafthouse_tui.spec.parsing.chunks import CachingParser, HeadingStyles, parse_in_chunks
from drafthouse_tui.text import split_lines

_PUNCTUATION = r"[!-/:-@\[-`{-~]"
# The line over or under a title: one punctuation mark, repeated.
_ADORNMENT = re.compile(rf"({_PUNCTUATION})\1+\s*$")
# An unindented line after an empty one always starts a block, so a wrong guess does no harm.
_BEFORE_HEADING = re.compile(rf"\n\n(?=({_PUNCTUATION})\1+\n|\S.*+\n({_PUNCTUATION})\2+\n)")
_CODE_DIRECTIVE = re.compile(
    r"\.\.\s+(code|code-block|sourcecode|math|raw|parsed-literal|productionlist)::"
)
# A doctest or a table: where columns matter, text is treated as code.
_LAID_OUT = re.compile(r"\s*(?:>>>|\+[-=]{2}|={2,} +={2})")
# A directive, a footnote or a substitution.
_DIRECTIVE = re.compile(r"\.\.\s+([\w:-]+::|\[|\|)")
_TITLE_MARKUP = re.compile(r"``|\*\*")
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
            title = _TITLE_MARKUP.sub("", heading.title)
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
    """Return the block that starts at this line, which is not a heading."""
    line = lines[at]
    if previous is not None and _introduces_literal(lines, previous):
        outer_indent = _indent(lines[previous.start])
        if _indent(line) > outer_indent:
            return Block(BlockKind.CODE, at, _indented_end(lines, at, outer_indent))
    if line.lstrip().startswith(".. ") or line.strip() == "..":
        return _explicit_markup(lines, at)
    kind = BlockKind.CODE if _LAID_OUT.match(line) else BlockKind.PROSE
    return Block(kind, at, _paragraph_end(lines, at))


def _introduces_literal(lines: list[str], block: Block) -> bool:
    last = lines[block.end - 1].strip()
    return block.kind is BlockKind.PROSE and last.endswith("::") and not last.startswith("..")


def _explicit_markup(lines: list[str], at: int) -> Block:
    """Return the block for a line that starts with two dots."""
    line = lines[at].lstrip()
    if _CODE_DIRECTIVE.match(line):
        kind = BlockKind.CODE
    elif _DIRECTIVE.match(line):
        return Block(BlockKind.PROSE, at, _paragraph_end(lines, at))
    elif line.startswith(".. _"):
        kind = BlockKind.METADATA
    else:
        kind = BlockKind.COMMENT
    return Block(kind, at, _indented_end(lines, at, _indent(lines[at])))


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
