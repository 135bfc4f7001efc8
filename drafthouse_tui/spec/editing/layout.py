"""What the line breaks and margins of a document mean: which lines are only wrapped, and what holds each in place."""

import re
from typing import NamedTuple

from drafthouse_tui.spec.blocks import Block, BlockKind, Syntax
from drafthouse_tui.spec.document import Document, Span

FENCES = ("```", "~~~")
HEADING = re.compile(r"#{1,6} ")
LIST_MARKER = re.compile(r"(?:[-*+•]|\d{1,9}[.)]|#\.)[ \t]+")
_LEAD = re.compile(rf"(?:[ \t>]|{LIST_MARKER.pattern})*+")
# A heading, a table's row, a fence, a rule or an underline, or the title of an alert.
_LINE_OF_ITS_OWN = re.compile(
    r"#{1,6}\s|\||```|~~~|:::|\$\$|!!! |\[!\w+\]\s*$|([-=*_~^+])\1{2,}\s*$"
)
# A definition, a field, a directive, an AsciiDoc list's item, or an HTML block's tag.
_OPENS_BLOCK = re.compile(
    r"\[[^\]]+\]:|:[\w -]*:?\s|\.\. |[.*]+ |</?(?:table|t[rdh]|thead|tbody|[uod]l|li|p|div|h\d|details|summary)\b"
)
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[-|:> \t]++$")
_BAR = re.compile(r"(?<!\\)\|")


class LayoutError(Exception):
    """An edit would damage the layout. Worded for the agent."""


class Margin(NamedTuple):
    """What a new line must start with to stay where an existing line is."""

    quote: str
    """Up to the last `>` and the space after it. Empty outside a block quote."""
    hang: str
    """After `quote`, for more of the same paragraph or code."""
    item: str
    """After `quote`, for another item of the same list."""


def lead_of(line: str) -> str:
    """The indentation, quote markers and list markers that a line starts with."""
    match = _LEAD.match(line)
    return match[0] if match else ""


def opens_block(words: str) -> bool:
    """Whether these words would stop being part of a sentence if they came first on a line."""
    return bool(lead_of(words) or _LINE_OF_ITS_OWN.match(words) or _OPENS_BLOCK.match(words))


def count_cells(row: str) -> int:
    """How many cells a table's row has, with or without bars at its ends."""
    inside = row.strip("> \t\n").removeprefix("|").removesuffix("|")
    return len(_BAR.split(inside))


def split_quote(lead: str) -> tuple[str, str]:
    """A line's lead as the part that puts it in a block quote, and the rest."""
    end = lead.rfind(">") + 1
    if end and lead.startswith(" ", end):
        end += 1
    return lead[:end], lead[end:]


class Layout:
    """Answers for one document. What it learns of a block is kept, so that a long one is read only once."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self._tables: dict[int, dict[int, int]] = {}
        self._code: dict[int, dict[int, int]] = {}
        self._paragraph_starts: dict[int, int] = {}

    def is_code(self, line: int) -> bool:
        return self._code_start(line) is not None

    def is_wrapped(self, line: int) -> bool:
        """Whether this line only carries on the sentence of the line above, so that the two could be one."""
        block = self._block_at(line)
        if (
            block is None
            or line == block.start
            or block.kind in (BlockKind.HEADING, BlockKind.METADATA)
        ):
            return False
        if self.is_code(line) or self.is_code(line - 1) or self.columns_at(line):
            return False
        above_lead, above = self._parts(line - 1)
        lead, words = self._parts(line)
        if (
            not (above and words)
            or LIST_MARKER.search(lead)
            or lead.count(">") > above_lead.count(">")
        ):
            return False
        return not (_LINE_OF_ITS_OWN.match(above) or opens_block(words))

    def is_item(self, line: int) -> bool:
        return not self.is_code(line) and bool(LIST_MARKER.search(self._parts(line)[0]))

    def touches_quote(self, span: Span) -> bool:
        """Whether any of this text is in a block quote."""
        lines = self.lines_of(span)
        return any(">" in self.document.lines[line] and self.margin(line).quote for line in lines)

    def lines_of(self, span: Span) -> range:
        """The lines that hold this text."""
        last_character = max(span.start, span.end - 1)
        return range(self.document.line_at(span.start), self.document.line_at(last_character) + 1)

    def columns_at(self, line: int) -> int:
        """How many columns the table has that this line is in. 0 outside a table."""
        block = self._block_at(line)
        if block is None or self.is_code(line):
            return 0
        return self._table_rows(block).get(line, 0)

    def block_goes_on(self, offset: int) -> bool:
        """Whether the block that holds this character has more text from here on."""
        block = self._block_at(self.document.line_at(offset))
        if block is None:
            return False
        end = self.document.span(block.start, block.end).end
        rest = self.document.text[offset:end]
        if block.kind is BlockKind.CODE:
            # Indented code may be cut in two at a blank line, and neither half is the worse for it.
            rest = rest.partition("\n\n")[0]
        return bool(rest.strip())

    def margin(self, line: int) -> Margin:
        code_start = self._code_start(line)
        quote, rest = self._quote_and_rest(line if code_start is None else code_start)
        first = self._paragraph_start(line)
        item = self._quote_and_rest(first)[1] if self.is_item(first) else rest
        indentation = item[: len(item) - len(item.lstrip())]
        return Margin(re.sub(r"[^>\t]", " ", quote), re.sub(r"\S", " ", rest), indentation)

    def _quote_and_rest(self, line: int) -> tuple[str, str]:
        """The line's lead, split as `split_quote` does. A `>` marks a quote only in Markdown, and outside code."""
        lead, words = self._parts(line)
        if self.document.syntax is not Syntax.MARKDOWN:
            return "", lead.partition(">")[0]
        if self.is_code(line) and not words.startswith(FENCES):
            # Code that has no fence starts after its indentation.
            lead = re.sub(r"( {4}|\t)>.*", r"\1", lead)
        return split_quote(lead)

    def _paragraph_start(self, line: int) -> int:
        passed = [line]
        while passed[-1] not in self._paragraph_starts and self.is_wrapped(passed[-1]):
            passed.append(passed[-1] - 1)
        first = self._paragraph_starts.get(passed[-1], passed[-1])
        self._paragraph_starts.update(dict.fromkeys(passed, first))
        return first

    def _parts(self, line: int) -> tuple[str, str]:
        text = self.document.lines[line]
        lead = lead_of(text)
        return lead, text[len(lead) :].rstrip()

    def _block_at(self, line: int) -> Block | None:
        if not self.document.blocks:
            return None
        block = self.document.blocks[
            self.document.block_index_of(self.document.span(line, line).start)
        ]
        return block if block.start <= line < block.end else None

    def _code_start(self, line: int) -> int | None:
        """The first line of the code that this line is in."""
        block = self._block_at(line)
        if block is None:
            return None
        if block.kind is BlockKind.CODE:
            return block.start
        if block.start not in self._code:
            self._code[block.start] = {
                block.start + number: block.start + start
                for start, end in block.nested_code
                for number in range(start, end)
            }
        return self._code[block.start].get(line)

    def _table_rows(self, block: Block) -> dict[int, int]:
        """For each row, its table's columns. Rows need not start with a bar, so a table is known by its rule."""
        if block.start not in self._tables:
            rows: dict[int, int] = {}
            for line in range(block.start + 1, block.end):
                text = self.document.lines[line]
                if line - 1 in rows and self._parts(line)[1]:
                    rows[line] = rows[line - 1]
                elif _TABLE_RULE.match(text):
                    rows[line] = count_cells(text)
                    rows[line - 1] = rows[line]
            self._tables[block.start] = rows
        return self._tables[block.start]
