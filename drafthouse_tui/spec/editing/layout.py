"""Tells what a document's line breaks and margins mean.

It knows which lines are only wrapped, and what holds each line in its quote, list or code.
"""

import re
from typing import NamedTuple

from drafthouse_tui.spec.blocks import Block, BlockKind
from drafthouse_tui.spec.document import Document, Span
from drafthouse_tui.spec.markers import BULLET, FENCES, ITEM_NUMBER

HEADING = re.compile(r"#{1,6} ")
LIST_MARKER = re.compile(rf"(?:{BULLET}|{ITEM_NUMBER}|•|#\.)[ \t]+")
"""Takes reStructuredText's markers as well as Markdown's."""
MARGIN_CHARACTERS = "> \t\n"
"""What a line may hold and still count as blank, in a block quote or outside one."""

_LEAD = re.compile(rf"(?:[ \t>]|{LIST_MARKER.pattern})*+")
_LINE_OF_ITS_OWN = re.compile(
    r"""
      \#{1,6}\s                     # a heading
    | \|                            # a table's row
    | ``` | ~~~ | ::: | \$\$        # a fence
    | !!![ ] | \[!\w+\]\s*$         # the title of an alert
    | ([-=*_~^+])\1{2,}\s*$         # a rule or an underline
    """,
    re.VERBOSE,
)
_OPENS_BLOCK = re.compile(
    r"""
      \[[^\]]+\]:                   # a definition
    | :[\w -]*:?\s                  # a field
    | [.*]+[ ]                      # a directive, or an AsciiDoc list's item
    | </?(?:table|t[rdh]|thead|tbody|[uod]l|li|p|div|h\d|details|summary)\b
    """,
    re.VERBOSE,
)
# The line under a table's header, which has at least one bar and one dash.
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[-|:> \t]++$")
_OPENS_A_BODY = ("!!!", "???", "===", ".. ")
_BAR = re.compile(r"(?<!\\)\|")
_INDENTED_GREATER_THAN = re.compile(r"( {4}|\t)>.*")


class LayoutError(Exception):
    """Says that an edit would damage the layout. The message is worded for the agent."""


class Margin(NamedTuple):
    """Holds what a new line must start with to stay where an existing line is."""

    quote: str
    """Up to the last `>` and the space after it. Empty outside a block quote."""
    hang: str
    """After `quote`, for more of the same paragraph or code."""
    item: str
    """After `quote`, for another item of the same list."""


class _Line(NamedTuple):
    """Holds a line as its lead, which `lead_of` defines, and the words after that."""

    lead: str
    words: str


def lead_of(line: str) -> str:
    """Return the indentation, quote markers and list markers that a line starts with."""
    match = _LEAD.match(line)
    return match[0] if match else ""


def opens_block(words: str) -> bool:
    """Return whether these words would stop being part of a sentence if they started a line."""
    return bool(lead_of(words) or _LINE_OF_ITS_OWN.match(words) or _OPENS_BLOCK.match(words))


def opens_item(words: str) -> bool:
    """Return whether these words would start a list's item if they started a line."""
    return bool(LIST_MARKER.match(words))


def count_cells(row: str) -> int:
    """Return how many cells a table's row has, with or without bars at its ends."""
    inside = row.strip(MARGIN_CHARACTERS).removeprefix("|").removesuffix("|")
    return len(_BAR.split(inside))


def split_quote(lead: str) -> tuple[str, str]:
    """Return a line's lead as the part that puts it in a block quote, and the rest."""
    end = lead.rfind(">") + 1
    if end and lead.startswith(" ", end):
        end += 1
    return lead[:end], lead[end:]


class Layout:
    """Answers questions about the lines of one document, which are counted from 0.

    What it learns of a line or a block is kept, so that a long one is read only once.
    """

    def __init__(self, document: Document) -> None:
        self.document = document
        self._lines: dict[int, _Line] = {}
        self._paragraph_starts: dict[int, int] = {}
        # These two go by the first line of a block, and then by a line in it.
        self._columns: dict[int, dict[int, int]] = {}
        self._code_starts: dict[int, dict[int, int]] = {}

    def is_code(self, line: int) -> bool:
        """Return whether the line is code, at the top level or inside an item or a quote."""
        return self._code_start(line) is not None

    def is_held_by_indentation(self, line: int) -> bool:
        """Return whether the line is code, or in the indented body of an admonition or the like."""
        if self.is_code(line):
            return True
        block = self.document.block_at(line)
        if block is None or line == block.start:
            return False
        return self.document.lines[block.start].startswith(_OPENS_A_BODY)

    def is_wrapped(self, line: int) -> bool:
        """Return whether the line only carries on the one above, so that the two could be one."""
        block = self.document.block_at(line)
        if block is None or line == block.start:
            return False
        if block.kind in (BlockKind.HEADING, BlockKind.METADATA):
            return False
        if self.is_code(line) or self.is_code(line - 1) or self.columns_at(line):
            return False
        above = self._line(line - 1)
        own = self._line(line)
        if not above.words or not own.words:
            return False
        if LIST_MARKER.search(own.lead) or own.lead.count(">") > above.lead.count(">"):
            return False
        return not (_LINE_OF_ITS_OWN.match(above.words) or opens_block(own.words))

    def is_item(self, line: int) -> bool:
        """Return whether the line is the first of a list's item, at any depth."""
        return not self.is_code(line) and bool(LIST_MARKER.search(self._line(line).lead))

    def touches_quote(self, span: Span) -> bool:
        """Return whether any of this text is in a block quote."""
        lines = self.lines_of(span)
        return any(">" in self.document.lines[line] and self.margin(line).quote for line in lines)

    def lines_of(self, span: Span) -> range:
        """Return the lines that hold this text."""
        last_character = max(span.start, span.end - 1)
        return range(self.document.line_at(span.start), self.document.line_at(last_character) + 1)

    def columns_at(self, line: int) -> int:
        """Return how many columns the table has that this line is in, or 0 outside a table."""
        block = self.document.block_at(line)
        if block is None or self.is_code(line):
            return 0
        if block.start not in self._columns:
            self._columns[block.start] = self._table_rows(block)
        return self._columns[block.start].get(line, 0)

    def block_goes_on(self, offset: int) -> bool:
        """Return whether the block that holds this character has more text from here on."""
        block = self.document.block_at(self.document.line_at(offset))
        if block is None:
            return False
        end = self.document.span(block.start, block.end).end
        rest = self.document.text[offset:end]
        if block.kind is BlockKind.CODE:
            # Indented code may be cut in two at a blank line, and neither half is the worse.
            rest = rest.partition("\n\n")[0]
        return bool(rest.strip())

    def margin(self, line: int) -> Margin:
        """Return what a line that is added after this one must start with."""
        code_start = self._code_start(line)
        quote, rest = self._quote_and_rest(line if code_start is None else code_start)
        item_lead = rest
        first = self._paragraph_start(line)
        if self.is_item(first):
            _, item_lead = self._quote_and_rest(first)
        return Margin(
            quote=re.sub(r"[^>\t]", " ", quote),
            hang=re.sub(r"\S", " ", rest),
            item=item_lead.removesuffix(item_lead.lstrip()),
        )

    def _quote_and_rest(self, line: int) -> tuple[str, str]:
        """Split the line's lead. A `>` marks a quote only in Markdown, and outside code."""
        lead, words = self._line(line)
        if not self.document.read_as.is_markdown:
            return "", lead.partition(">")[0]
        if self.is_code(line) and not words.startswith(FENCES):
            # Code that has no fence starts after its indentation.
            lead = _INDENTED_GREATER_THAN.sub(r"\1", lead)
        return split_quote(lead)

    def _paragraph_start(self, line: int) -> int:
        top = line
        while top not in self._paragraph_starts and self.is_wrapped(top):
            top -= 1
        first = self._paragraph_starts.get(top, top)
        self._paragraph_starts.update(dict.fromkeys(range(top, line + 1), first))
        return first

    def _line(self, line: int) -> _Line:
        if line not in self._lines:
            text = self.document.lines[line]
            lead = lead_of(text)
            self._lines[line] = _Line(lead, text[len(lead) :].rstrip())
        return self._lines[line]

    def _code_start(self, line: int) -> int | None:
        """Return the first line of the code that this line is in, if it is in any."""
        block = self.document.block_at(line)
        if block is None:
            return None
        if block.kind is BlockKind.CODE:
            return block.start
        if block.start not in self._code_starts:
            starts: dict[int, int] = {}
            for start, end in block.nested_code:
                lines = range(block.start + start, block.start + end)
                starts.update(dict.fromkeys(lines, lines.start))
            self._code_starts[block.start] = starts
        return self._code_starts[block.start].get(line)

    def _table_rows(self, block: Block) -> dict[int, int]:
        """Return, for each row of a table in the block, how many columns its table has.

        Rows need not start with a bar, so a table is known by its rule.
        """
        rows: dict[int, int] = {}
        for line in range(block.start + 1, block.end):
            text = self.document.lines[line]
            if line - 1 in rows and self._line(line).words:
                rows[line] = rows[line - 1]
            elif _TABLE_RULE.match(text):
                rows[line] = count_cells(text)
                rows[line - 1] = rows[line]
        return rows
