"""Keeps in line what reStructuredText needs so: a table's columns, and a title's underline."""

import re

from drafthouse_tui.spec.blocks import Block, BlockKind, Syntax
from drafthouse_tui.spec.comparing.runs import shared_ends
from drafthouse_tui.spec.document import Document, read_document
from drafthouse_tui.spec.editing.layout import LayoutError
from drafthouse_tui.spec.reading.nodes import Kind, every_node
from drafthouse_tui.spec.splices import Splice, spliced
from drafthouse_tui.text import columns_of

# The rest of a cell's words, and the spaces between them and the next bar or column.
_REST_OF_CELL = re.compile(r"(?P<words>.*?)(?P<spaces> +(?=\|)|  +(?=\S))")
_OUT_OF_LINE = (
    "the replacement does not fit the columns of its table. Keep it within its cell, or replace "
    "the whole table in one edit, with its borders in line"
)


def with_columns_in_line(document: Document, splice: Splice) -> Splice:
    """Return the splice, with its cell padded or its underline lengthened if need be.

    Raise `LayoutError` if it would still leave a table unreadable.
    """
    line = document.line_at(splice.start)
    block = document.block_at(line) if document.read_as is Syntax.RST else None
    if block and block.kind is BlockKind.HEADING:
        return _with_adornments(document, block, splice)
    if block is None or not _has_table(document, block):
        return splice
    for attempt in (_padded(document, splice), splice):
        after = read_document(spliced(document.text, [attempt]), document.syntax)
        block = after.block_at(line)
        if block is None or after.reading_of(block).is_understood:
            return attempt
    raise LayoutError(_OUT_OF_LINE)


def _has_table(document: Document, block: Block) -> bool:
    if not re.search(r"\+--|== +==", document.source(block.start, block.end)):
        return False
    return any(node.kind is Kind.TABLE for node in every_node(document.reading_of(block).nodes))


def _padded(document: Document, splice: Splice) -> Splice:
    old = document.text[splice.start : splice.end]
    # The edit may repeat the next cells, which must stay where they are.
    head, tail = shared_ends(old, splice.text)
    change_end = splice.end - tail
    changed = splice.text[: len(splice.text) - tail]
    rest = _REST_OF_CELL.match(document.rest_of_line(change_end))
    if rest is None or "\n" in old[head : len(old) - tail] + changed[head:]:
        return splice
    growth = columns_of(splice.text) - columns_of(old)
    spaces = len(rest["spaces"]) - growth
    if spaces < 1 or growth == 0:
        return splice
    cell_end = change_end + rest.end()
    later = document.text[cell_end : splice.end]
    text = changed + rest["words"] + " " * spaces + later
    return Splice(splice.start, max(cell_end, splice.end), text)


def _with_adornments(document: Document, heading: Block, splice: Splice) -> Splice:
    """Return a change to a title, with the lines over and under it made as long as it now is."""
    start, end = document.span(heading.start, heading.end)
    old = document.text[start:end].split("\n")
    new = spliced(document.text[start:end], [splice.moved(-start)]).split("\n")
    title = heading.end - heading.start - 2
    keeps_adornments = len(new) == len(old) and new[title + 1] == old[title + 1]
    if splice.end > end or not keeps_adornments or columns_of(new[title]) <= len(old[title + 1]):
        return splice
    adornment = old[title + 1][0] * columns_of(new[title])
    new[title + 1] = adornment
    new[:title] = [adornment] * title
    return Splice(start, end, "\n".join(new))
