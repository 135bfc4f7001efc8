"""Reads the commonest Markdown blocks by pattern, many times faster than markdown-it does.

This is only a short cut. A pattern takes nothing but text whose meaning is beyond doubt, and the
rest goes to `parse_commonmark`. The result must be what that gives for the whole text, which
tests/spec/test_versions.py checks.
"""

import re

from drafthouse_tui.spec.blocks import Block, BlockKind, Chunk, Syntax
from drafthouse_tui.spec.markers import BULLET, ITEM_NUMBER
from drafthouse_tui.spec.parsing.chunks import CachingParser
from drafthouse_tui.spec.parsing.commonmark import parse_commonmark
from drafthouse_tui.spec.reading.read import title_as_read

_BLANK = r"(?:[ \t]*+\n)"
_OPENS_IN_A_DIALECT = r"!!!|\?\?\?|\$\$|%|\{/\*|\(.*\)=|(?:im|ex)port\s"
# The rest of a line that opens no block: it starts with a word, emphasis, code or an inline link.
_WORDS = (
    rf"(?!{_OPENS_IN_A_DIALECT})"
    + r"(?:[^\s\d#>*+\-_=`~<\[|:]|[*_]{1,2}[^\W_]|`[^`\n]|\[[^\[\]\\\n]*+\]\().*+\n"
)
_MORE_WORDS = rf"(?:[ \t]*+{_WORDS})"
# After a blank line, this is the start of a line that cannot belong to the block above.
_FRESH_START = rf"(?=\S)(?!(?:{BULLET}|{ITEM_NUMBER})\s)"
_LIST_END = rf"(?:\Z|{_BLANK}++(?:\Z|{_FRESH_START}))"
_NESTED_ITEM = rf"(?:{BULLET}|1\.)[ ]{_WORDS}"

# A first line with a bar in it may be the header of a table, whatever else it looks like.
_SIMPLE_BLOCK = re.compile(
    rf"""
    (?:
        (?P<heading> (?P<hashes>\#{{1,6}}) [ ] (?P<title>[^\n|\#]++) \n )
      | (?P<paragraph> {_WORDS} {_MORE_WORDS}*+ ) (?={_BLANK}|\Z)
      | (?P<fence> ``` [^\n`|]*+ \n (?: (?![ \t]*+```) .*+\n )*+ ```\n )
      | (?P<comment> (?=<!--[^\n|]*+\n) (?>(?s:.*?)-->) \n )
      | (?P<table>
            \|.{{0,300}}\n \|.*+\n      # markdown-it may cut a larger table short
            (?: \| [-|: \t]*+ .++\n ){{0,200}}+
        ) (?={_BLANK}|\Z)
      | (?P<bullets>
            (?: {_BLANK}*+ {BULLET}[ ]{_WORDS} (?: {_MORE_WORDS} | [ ]{{2,9}}{_NESTED_ITEM} )*+ )++
            {_LIST_END}
        )
      | (?P<numbers>
            (?: {_BLANK}*+ [1-9][0-9]?\.[ ]{_WORDS}
                (?: {_MORE_WORDS} | [ ]{{4,9}}{_NESTED_ITEM} )*+
            )++
            {_LIST_END}
        )
    )
    {_BLANK}*+
    """,
    re.VERBOSE,
)
_KINDS = {
    "paragraph": BlockKind.PROSE,
    "table": BlockKind.PROSE,
    "fence": BlockKind.CODE,
    "comment": BlockKind.COMMENT,
}
_LEADING_BLANKS = re.compile(rf"{_BLANK}*+")
_ITEM_START = re.compile(rf"{BULLET} |\d")
_BEFORE_FRESH_START = re.compile(rf"\n{_BLANK}{_FRESH_START}")
# What these open may hold empty lines, and nothing shows that it is still open.
_MAY_SPAN_A_CUT = re.compile(r":::|<table|<TABLE|^(?:im|ex)port\s", re.MULTILINE)

_parse_other = CachingParser[None](lambda text, _context: parse_commonmark(text))


def parse_blocks(text: str) -> Chunk:
    """Return the blocks and link definitions of a text that ends with a line break."""
    if "\r" in text or "\0" in text:
        # markdown-it rewrites these two before it parses.
        return parse_commonmark(text)
    blocks: list[Block] = []
    addresses: dict[str, str] = {}
    ends_cleanly = True
    leading = _LEADING_BLANKS.match(text)
    at = leading.end() if leading else 0
    line = text.count("\n", 0, at)
    while at < len(text):
        if match := _SIMPLE_BLOCK.match(text, at):
            blocks += _blocks_of(match, line)
            end = match.end()
        else:
            other = _other_blocks_at(text, at)
            blocks += [block.moved(line) for block in other.blocks]
            for label, address in other.definitions:
                addresses.setdefault(label, address)
            ends_cleanly = other.ends_cleanly
            end = at + len(other.text)
        line += text.count("\n", at, end)
        at = end
    return Chunk(text, line, tuple(blocks), frozenset(addresses.items()), ends_cleanly)


def _blocks_of(match: re.Match[str], line: int) -> list[Block]:
    """Return the blocks for a match of `_SIMPLE_BLOCK` that starts on this line."""
    form = match.lastgroup or ""
    if form in _KINDS:
        return [Block(_KINDS[form], line, line + match[form].count("\n"))]
    if form == "heading":
        title = title_as_read(match["title"].strip(), Syntax.MARKDOWN)
        return [Block(BlockKind.HEADING, line, line + 1, len(match["hashes"]), title)]
    ordinal = int(match[form].partition(".")[0]) if form == "numbers" else None
    return _items_of(match[form], line, ordinal)


def _items_of(source: str, line: int, ordinal: int | None) -> list[Block]:
    """Return the items of a list. Each takes in the blank lines that follow it."""
    rows = source.split("\n")[:-1]
    starts = [number for number, row in enumerate(rows, line) if _ITEM_START.match(row)]
    ends = [*starts[1:], line + len(rows)]
    items = []
    for start, end in zip(starts, ends, strict=True):
        items.append(Block(BlockKind.LIST_ITEM, start, end, ordinal=ordinal))
        if ordinal is not None:
            ordinal += 1
    return items


def _other_blocks_at(text: str, start: int) -> Chunk:
    """Parse with markdown-it from `start` to a place where the patterns can safely take over."""
    reach = start
    while cut := _BEFORE_FRESH_START.search(text, reach):
        if _MAY_SPAN_A_CUT.search(text, start, cut.end()):
            break
        chunk = _parse_other(text[start : cut.end()], None)
        if chunk.ends_cleanly:
            return chunk
        # The blank line is inside a fence or the like. Doubling keeps the work linear.
        reach = cut.end() + len(chunk.text)
    return _parse_other(text[start:], None)
