"""Builds a table from cells that may span several columns or rows."""

from collections.abc import Sequence

from drafthouse_tui.spec.reading.nodes import Kind, Node

_WIDEST_SPAN = 50
_EMPTY_CELL = Node(Kind.CELL)


class TableBuilder:
    """Takes a table's cells in order, and fills with empty ones what a spanning cell covers."""

    def __init__(self) -> None:
        self._rows: list[Node] = []
        self._cells: list[Node] = []
        self._covered: set[tuple[int, int]] = set()

    def skip_to_free_column(self) -> int:
        """Fill the columns that a spanning cell covers, and return the one for the next cell."""
        while (len(self._rows), len(self._cells)) in self._covered:
            self._cells.append(_EMPTY_CELL)
        return len(self._cells)

    def add_cell(self, content: Sequence[Node], columns: int = 1, rows: int = 1) -> None:
        """Add a cell to the present row."""
        first_column = self.skip_to_free_column()
        for down in range(min(rows, _WIDEST_SPAN)):
            for across in range(min(columns, _WIDEST_SPAN)):
                self._covered.add((len(self._rows) + down, first_column + across))
        self._cells.append(Node(Kind.CELL, children=content))

    def end_row(self, *, is_header: bool = False) -> None:
        """End the present row, if it has any cells."""
        if self._cells:
            kind = Kind.HEADER_ROW if is_header else Kind.ROW
            self._rows.append(Node(kind, children=self._cells))
            self._cells = []

    def table(self) -> Node:
        """Return the table, all of whose rows are equally long."""
        self.end_row()
        columns = max((len(row.children) for row in self._rows), default=0)
        rows = []
        for row in self._rows:
            padding = [_EMPTY_CELL] * (columns - len(row.children))
            rows.append(row._replace(children=[*row.children, *padding]))
        return Node(Kind.TABLE, children=rows)
