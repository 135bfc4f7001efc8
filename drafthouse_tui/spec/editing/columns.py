"""Keeps the columns of a reStructuredText table in line, without which it is no table."""

import re

from drafthouse_tui.spec.blocks import Syntax
from drafthouse_tui.spec.document import Document, read_document
from drafthouse_tui.spec.editing.layout import LayoutError
from drafthouse_tui.spec.reading.nodes import Kind, every_node
from drafthouse_tui.spec.splices import Splice, spliced

# The rest of a cell's words, and the spaces between them and the next bar or column.
_REST_OF_CELL = re.compile(r"(?P<words>.*?)(?P<spaces> +(?=\|)|  +(?=\S))")
_OUT_OF_LINE = (
    "the replacement does not fit the columns of its table. Keep it within its cell, or replace "
    "the whole table in one edit, with its borders in line"
)


def with_columns_in_line(document: Document, splice: Splice) -> Splice:
    """Return the splice, with its cell padded to the old width if a table needs that.

    Raise `LayoutError` if it would still leave a table unreadable.
    """
    line = document.line_at(splice.start)
    if document.dialect is not Syntax.RST or not _has_table(document, line):
        return splice
    for attempt in (_padded(document, splice), splice):
        after = read_document(spliced(document.text, [attempt]), document.syntax)
        block = after.block_at(line)
        if block is None or after.reading_of(block).is_understood:
            return attempt
    raise LayoutError(_OUT_OF_LINE)


def _has_table(document: Document, line: int) -> bool:
    block = document.block_at(line)
    if block is None or not re.search(r"\+--|== +==", document.source(block.start, block.end)):
        return False
    return any(node.kind is Kind.TABLE for node in every_node(document.reading_of(block).nodes))


def _padded(document: Document, splice: Splice) -> Splice:
    old = document.text[splice.start : splice.end]
    rest = _REST_OF_CELL.match(document.rest_of_line(splice.end))
    if rest is None or "\n" in old + splice.text:
        return splice
    spaces = len(rest["spaces"]) + len(old) - len(splice.text)
    if spaces < 1:
        return splice
    return Splice(splice.start, splice.end + rest.end(), splice.text + rest["words"] + " " * spaces)
