"""reStructuredText and AsciiDoc as blocks: enough to find headings and to tell prose from code."""

import re

from drafthouse_tui.spec.blocks import Block, BlockKind

_ADORNMENT = re.compile(r"([!-/:-@\[-`{-~])\1+\s*$")
_RST_CODE = re.compile(
    r"\.\.\s+(code|code-block|sourcecode|math|raw|parsed-literal|productionlist)::"
)
# A doctest or a table: where columns matter, text is treated as code.
_RST_LAID_OUT = re.compile(r"\s*(?:>>>|\+[-=]{2}|={2,} +={2})")
_RST_DIRECTIVE = re.compile(r"\.\.\s+([\w:-]+::|\[|\|)")
_ASCIIDOC_HEADING = re.compile(r"(={1,6}|#{1,6})[ \t]+(\S.*?)(?:[ \t]+\1)?\s*$")
_ASCIIDOC_FENCE = re.compile(r"(-{4,}|\.{4,}|\+{4,}|/{4,}|\|={3,}|```)[\w+-]*\s*$")
_ASCIIDOC_METADATA = re.compile(r":[\w!-]+:|\[.*\]\s*$")


def parse_rst(lines: list[str]) -> tuple[Block, ...]:
    blocks: list[Block] = []
    styles: list[str] = []
    literal_follows = False
    at = 0
    while at < len(lines):
        line = lines[at]
        if not line.strip():
            at += 1
            continue
        if heading := _rst_heading(lines, at):
            style, title, height = heading
            # A style's level is set by the order in which styles first appear.
            if style not in styles:
                styles.append(style)
            block = Block(
                BlockKind.HEADING,
                at,
                at + height,
                styles.index(style) + 1,
                re.sub(r"``|\*\*", "", title),
            )
        elif literal_follows and _indent(line) > _indent(lines[blocks[-1].start]):
            block = Block(
                BlockKind.CODE, at, _indented_end(lines, at, _indent(lines[blocks[-1].start]))
            )
        elif line.lstrip().startswith(".. ") or line.strip() == "..":
            block = _rst_explicit(lines, at)
        else:
            kind = BlockKind.CODE if _RST_LAID_OUT.match(line) else BlockKind.PROSE
            block = Block(kind, at, _paragraph_end(lines, at))
        blocks.append(block)
        at = block.end
        opens_literal = lines[at - 1].rstrip().endswith("::") and not lines[
            at - 1
        ].lstrip().startswith("..")
        literal_follows = block.kind is BlockKind.PROSE and opens_literal
    return tuple(blocks)


def _rst_heading(lines: list[str], at: int) -> tuple[str, str, int] | None:
    """The style, title and height of the heading that starts at this line."""
    first, second, third = ([line.rstrip() for line in lines[at : at + 3]] + ["", ""])[:3]
    if _ADORNMENT.match(first):
        return (first[:2], second.strip(), 3) if second and third == first else None
    if _ADORNMENT.match(second) and not first[0].isspace() and len(second) >= min(len(first), 4):
        return second[0], first, 2
    return None


def _rst_explicit(lines: list[str], at: int) -> Block:
    line = lines[at].lstrip()
    if _RST_DIRECTIVE.match(line) and not _RST_CODE.match(line):
        return Block(BlockKind.PROSE, at, _paragraph_end(lines, at))
    kind = BlockKind.CODE if _RST_CODE.match(line) else BlockKind.COMMENT
    return Block(
        BlockKind.METADATA if line.startswith(".. _") else kind,
        at,
        _indented_end(lines, at, _indent(lines[at])),
    )


def parse_asciidoc(lines: list[str]) -> tuple[Block, ...]:
    blocks: list[Block] = []
    at = 0
    while at < len(lines):
        if lines[at].strip():
            blocks.append(_asciidoc_block(lines, at))
            at = blocks[-1].end
        else:
            at += 1
    return tuple(blocks)


def _asciidoc_block(lines: list[str], at: int) -> Block:
    line = lines[at]
    if fence := _ASCIIDOC_FENCE.match(line):
        end = next(
            (n + 1 for n in range(at + 1, len(lines)) if lines[n].rstrip() == fence[1]), len(lines)
        )
        return Block(BlockKind.COMMENT if line.startswith("/") else BlockKind.CODE, at, end)
    if heading := _ASCIIDOC_HEADING.match(line):
        return Block(BlockKind.HEADING, at, at + 1, len(heading[1]), heading[2].replace("`", ""))
    if line.startswith("//"):
        return Block(BlockKind.COMMENT, at, at + 1)
    if _ASCIIDOC_METADATA.match(line):
        return Block(BlockKind.METADATA, at, at + 1)
    end = _paragraph_end(lines, at)
    end = next((n for n in range(at + 1, end) if _ASCIIDOC_FENCE.match(lines[n])), end)
    return Block(BlockKind.PROSE, at, end)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _paragraph_end(lines: list[str], at: int) -> int:
    return next((n for n in range(at + 1, len(lines)) if not lines[n].strip()), len(lines))


def _indented_end(lines: list[str], at: int, outer_indent: int) -> int:
    end = at + 1
    for n in range(at + 1, len(lines)):
        if lines[n].strip():
            if _indent(lines[n]) <= outer_indent:
                break
            end = n + 1
    return end
