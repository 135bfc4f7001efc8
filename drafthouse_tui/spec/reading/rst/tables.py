"""Reads a grid table or a simple table, cell by cell.

The cells of a row share its lines, so their words are not in the order of the source. Each cell
is therefore read with a placer of its own, which sees only that cell's part of each line.
"""

import re
from collections.abc import Callable
from itertools import accumulate
from textwrap import dedent

from docutils.parsers.rst import tableparser
from docutils.statemachine import StringList

from drafthouse_tui.spec.reading.nodes import Node
from drafthouse_tui.spec.reading.placer import MisreadError, Placer
from drafthouse_tui.spec.reading.reader import Reader
from drafthouse_tui.spec.reading.rst.table_lines import GRID_BORDER, SIMPLE_BORDER, table_end
from drafthouse_tui.spec.reading.tables import TableBuilder
from drafthouse_tui.spec.spans import Span
from drafthouse_tui.text import split_lines

_BORDER = re.compile(f"{GRID_BORDER.pattern}|{SIMPLE_BORDER.pattern}", re.MULTILINE)
_PADDING = tableparser.TableParser.double_width_pad_char
_TAKEN = "\0"
# Any cell may hold this, to say that it is empty.
_EMPTY_CELL = ".."


def read_table(placer: Placer, reader_for: Callable[[Placer], Reader]) -> Node:
    """Return the table that comes next in the placer's source, and move the placer past it."""
    border = placer.upcoming(_BORDER)
    line_start = placer.source.rfind("\n", 0, border.start()) + 1
    # The first line may also hold a bullet.
    lines = split_lines(" " * (border.start() - line_start) + placer.source[border.start() :])
    lines = lines[: table_end(lines, 0) or 0]
    if not lines:
        raise MisreadError(border[0])
    cells = _Cells(placer, lines, line_start)
    builder = TableBuilder()
    header_rows, body_rows = _parse(lines)
    for number, row in enumerate([*header_rows, *body_rows]):
        for more_rows, more_columns, first_line, texts in filter(None, row):
            content = cells.read(list(texts), first_line, reader_for)
            builder.add_cell(content, more_columns + 1, more_rows + 1)
        builder.end_row(is_header=number < len(header_rows))
    cells.finish()
    placer.pass_over(Span(border.start(), line_start + sum(map(len, lines))))
    return builder.table()


_Row = list[tuple[int, int, int, list[str]] | None]


def _parse(lines: list[str]) -> tuple[list[_Row], list[_Row]]:
    block = StringList([line.rstrip() for line in dedent("".join(lines)).expandtabs().splitlines()])
    block.pad_double_width(_PADDING)
    is_grid = block[0].startswith("+")
    parser = tableparser.GridTableParser() if is_grid else tableparser.SimpleTableParser()
    try:
        _, header_rows, body_rows = parser.parse(block)
    except (tableparser.TableMarkupError, AssertionError, IndexError) as error:
        # docutils checks a table's outline before it calls these parsers, which rely on that.
        raise MisreadError(lines[0]) from error
    return header_rows, body_rows


class _Cells:
    """Finds each cell's text in the lines of a table, and sees that none is left over."""

    def __init__(self, placer: Placer, lines: list[str], start: int) -> None:
        self._placer = placer
        self._untaken = list(lines)
        self._offsets = list(accumulate(map(len, lines), initial=start))

    def read(
        self, texts: list[str], first_line: int, reader_for: Callable[[Placer], Reader]
    ) -> list[Node]:
        """Return the content of the cell that has these lines."""
        numbered = enumerate(texts, first_line)
        spans = [self._take(text.strip(), line) for line, text in numbered if text.strip()]
        text = "\n".join(texts).strip("\n")
        if not spans or text.strip() == _EMPTY_CELL:
            return []
        part = self._placer.part(spans)
        nodes = reader_for(part).blocks(text)
        part.finish()
        return nodes

    def finish(self) -> None:
        """Raise `MisreadError` if the table has a word that no cell had."""
        Placer("".join(self._untaken), lambda offset: offset).finish()

    def _take(self, text: str, line: int) -> Span:
        untaken = self._untaken[line] if line < len(self._untaken) else ""
        start = untaken.find(text)
        if start < 0:
            raise MisreadError(text)
        end = start + len(text)
        self._untaken[line] = untaken[:start] + _TAKEN * len(text) + untaken[end:]
        return Span(start, end).moved(self._offsets[line])
