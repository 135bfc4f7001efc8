"""Sets a table in columns, or else as one record after another."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rich.cells import cell_len
from rich.segment import Segment

from drafthouse_tui.spec.reading.nodes import Kind
from drafthouse_tui.tui.render.blocks.parts import Part
from drafthouse_tui.tui.render.rows import Row, prefixed, styled
from drafthouse_tui.tui.themes import Palette

_GAP = 3
# A longer word may be broken.
_LONGEST_UNBROKEN = 24
# Sentences in a narrower column have hardly two words to a line.
_NARROWEST_FOR_SENTENCES = 14
_WIDEST_WHEN_SCROLLED = 32
# What a bullet, or the bar beside code, takes.
_INDENT = 2
_INDENTED = (Kind.ITEM, Kind.CODE, Kind.QUOTE, Kind.CALLOUT, Kind.TERM)


class _Need(NamedTuple):
    """Says how wide a column has to be."""

    for_words: int
    for_lines: int

    @property
    def to_read_well(self) -> int:
        return min(self.for_lines, max(self.for_words, _NARROWEST_FOR_SENTENCES))


class TableLayout:
    """Lays out one table. It is given the way to set the content of a cell at some width."""

    def __init__(
        self, table: Part, set_cell: Callable[[Sequence[Part], int], list[Row]], palette: Palette
    ) -> None:
        self._rows = table.children
        self._set_cell = set_cell
        self._palette = palette
        columns = zip(*(row.children for row in self._rows), strict=False)
        self._needs = [_need_of(column) for column in columns]

    def fitted(self, width: int, *, at_any_cost: bool) -> list[Row] | None:
        """Return the table in at most `width` cells, if it reads well so.

        `at_any_cost`, it is enough that no ordinary word is broken.
        """
        room = width - _GAP * (len(self._needs) - 1)
        widths = [need.to_read_well for need in self._needs]
        if sum(widths) > room and at_any_cost:
            widths = [need.for_words for need in self._needs]
        if sum(widths) > room:
            return None
        spare = room - sum(widths)
        wanted = [need.for_lines - own for need, own in zip(self._needs, widths, strict=True)]
        # Those that want least are served first, so that short cells stay on one line.
        by_want = sorted(range(len(widths)), key=wanted.__getitem__)
        for served, column in enumerate(by_want):
            share = min(wanted[column], spare // (len(widths) - served))
            widths[column] += share
            spare -= share
        return self._in_columns(widths)

    def wide(self, width: int) -> list[Row]:
        """Return the table to be scrolled sideways. Any one column fits in `width` cells."""
        widest = max(1, min(_WIDEST_WHEN_SCROLLED, width - _GAP))
        return self._in_columns([min(need.for_lines, widest) for need in self._needs])

    def records(self, width: int) -> list[Row]:
        """Return each row as a record, with the name of its column beside each cell."""
        header, *body = self._rows
        has_names = header.node.kind is Kind.HEADER_ROW and bool(body)
        names = [_words_in(cell) if has_names else "" for cell in header.children]
        name_width = min(max(map(cell_len, names), default=0), width // 3)
        is_cut_short = any(cell_len(name) > name_width for name in names)
        rows: list[Row] = []
        for record in body if has_names and not is_cut_short else self._rows:
            rows.append(self._rule("─", width))
            for name, cell in zip(names, record.children, strict=False):
                label = styled((name, self._palette.muted))
                label.truncate(name_width, overflow="ellipsis", pad=True)
                label.append("  " if name_width else "")
                rows += prefixed(
                    self._set_cell(cell.children, width - label.cell_len) or [[]], label
                )
        return rows

    def _in_columns(self, widths: list[int]) -> list[Row]:
        total = sum(widths) + _GAP * (len(widths) - 1)
        drawn = [self._row(row, widths) for row in self._rows]
        has_tall_rows = any(len(lines) > 1 for lines in drawn[1:])
        rows: list[Row] = []
        for index, lines in enumerate(drawn):
            if index and self._rows[index - 1].node.kind is Kind.HEADER_ROW:
                rows.append(self._rule("─", total))
            elif index and has_tall_rows:
                rows.append(self._rule("┈", total))
            rows += lines
        return rows

    def _row(self, row: Part, widths: list[int]) -> list[Row]:
        columns = list(zip(row.children, widths, strict=False))
        cells = [self._set_cell(cell.children, width) for cell, width in columns]
        lines = []
        for number in range(max([1, *map(len, cells)])):
            line: Row = []
            owed = 0
            for (cell, width), cell_rows in zip(columns, cells, strict=True):
                words = cell_rows[number] if number < len(cell_rows) else []
                spare = width - Segment.get_line_length(words)
                before = spare if cell.node.info == "right" else 0
                if words:
                    line += [Segment(" " * (owed + before)), *words]
                    owed = -before
                owed += spare + _GAP
            if row.node.kind is Kind.HEADER_ROW:
                line = list(Segment.apply_style(line, self._palette.bold))
            lines.append(line or [Segment("")])
        return lines

    def _rule(self, line: str, width: int) -> Row:
        return [Segment(line * width, self._palette.faint)]


def _words_in(cell: Part) -> str:
    return " ".join(" ".join(part.text.plain for part in cell.with_all_inside()).split())


def _need_of(column: Sequence[Part]) -> _Need:
    for_words = 1
    for_lines = _INDENT
    for cell in column:
        parts = list(cell.with_all_inside())
        indent = _INDENT if any(part.node.kind in _INDENTED for part in parts) else 0
        for line in "\n".join(part.text.plain for part in parts).expandtabs().split("\n"):
            longest_word = max(map(cell_len, line.split()), default=0)
            for_words = max(for_words, indent + min(longest_word, _LONGEST_UNBROKEN))
            for_lines = max(for_lines, indent + cell_len(line))
    return _Need(max(for_words, _INDENT), for_lines)
