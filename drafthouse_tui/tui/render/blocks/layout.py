"""Sets the parts of a block in rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text

from drafthouse_tui.spec.diagrams import diagrams_of
from drafthouse_tui.spec.reading.nodes import Kind
from drafthouse_tui.tui.render.blocks.parts import Part
from drafthouse_tui.tui.render.blocks.sideways import cropped, width_of
from drafthouse_tui.tui.render.blocks.spaceless import broken_between_characters
from drafthouse_tui.tui.render.blocks.tables import TableLayout
from drafthouse_tui.tui.render.rows import (
    Row,
    indented,
    is_highlighted,
    prefixed,
    shortened,
    styled,
    wrapped,
)
from drafthouse_tui.tui.render.wrapping import TAB_SIZE
from drafthouse_tui.tui.themes import Palette

RULED_LEVELS = 2
"""Headings down to this level have a line under them."""

_COLOURED_LEVELS = 3
_NARROWEST_BLOCK = 4
_MOST_ROWS_UNFOLDED = 2
_INDENT = 2
_DEEPEST_INDENT = 8
# Nobody scrolls further than this, so a longer line is wrapped at it.
_WIDEST_SCROLLED = 400
_WARNINGS = ("warning", "caution", "attention", "important", "todo", "deprecated")
_DANGERS = ("danger", "error", "failure", "bug")
_TIPS = ("tip", "hint", "success")


@dataclass
class BlockLayout:
    """Sets one block, and notes what it has kept out of sight."""

    palette: Palette
    shift: int | None = None
    """How far wide code and tables are scrolled sideways.

    It is None where nothing can be scrolled or opened. Everything is then shown, wrapped.
    """
    draws_diagrams: bool = False
    cells_out_of_sight: int = 0
    """How much wider than the room for it the widest part was."""
    hides_source: bool = False
    """Whether it has folded a comment, or drawn a diagram."""

    def rows(self, parts: Sequence[Part], width: int, *, tight: bool = False) -> list[Row]:
        """Return one part after another, with an empty row between them unless `tight`."""
        rows: list[Row] = []
        for part in parts:
            own = self._part(part, max(width, _NARROWEST_BLOCK))
            if rows and own and not tight:
                rows.append([])
            rows += own
        return rows

    def _part(self, part: Part, width: int) -> list[Row]:
        match part.node.kind:
            case Kind.PARAGRAPH:
                return wrapped(broken_between_characters(part.text, width), width)
            case Kind.HEADING:
                return self._heading(part.text, part.node.level, width)
            case Kind.GROUP | Kind.SPACED_GROUP:
                return self.rows(part.children, width, tight=part.node.kind is Kind.GROUP)
            case Kind.ITEM | Kind.TERM:
                return self._item(part, width)
            case Kind.QUOTE | Kind.CALLOUT:
                return self._callout(part, width)
            case Kind.CODE:
                return self._diagram(part, width) or self._code(part.text, width)
            case Kind.TABLE:
                return self._table(part, width)
            case Kind.COMMENT:
                return self._comment(part, width)
            case Kind.FRONT_MATTER:
                return self._barred("┆", self.palette.faint, wrapped(part.text, width - _INDENT))
            case Kind.END:
                return self._rule(min(width, _NARROWEST_BLOCK), "┈")
        return self._rule(width)

    def _heading(self, text: Text, level: int, width: int) -> list[Row]:
        colour = self.palette.primary if level <= _COLOURED_LEVELS else self.palette.plain
        text.stylize_before(colour + self.palette.bold)
        rows = wrapped(text, width)
        if level <= RULED_LEVELS:
            rows += self._rule(width, "━" if level == 1 else "─")
        return rows

    def _rule(self, width: int, line: str = "─") -> list[Row]:
        return wrapped(styled((line * width, self.palette.faint)), width)

    def _barred(self, bar: str, style: Style, rows: list[Row]) -> list[Row]:
        lead = styled((f"{bar} ", style))
        return prefixed(rows or [[]], lead, lead)

    def _item(self, part: Part, width: int) -> list[Row]:
        """Return an item beside its mark, or else a definition under its term."""
        indent = min(_INDENT * part.node.level, _DEEPEST_INDENT, width // 2)
        width -= indent
        mark = part.text
        if part.node.kind is Kind.TERM or mark.cell_len > width // 2 or "\n" in mark.plain:
            mark.stylize_before(self.palette.bold)
            rows = wrapped(mark, width) + indented(self.rows(part.children, width - _INDENT))
        else:
            lead = mark + styled((" ", self.palette.muted)) if mark else styled()
            rows = prefixed(self.rows(part.children, width - lead.cell_len) or [[]], lead)
        return indented(rows, indent) if indent else rows

    def _callout(self, part: Part, width: int) -> list[Row]:
        colour = self._colour_of(part.node.info)
        label = part.text
        label.stylize_before(colour + self.palette.bold)
        rows = wrapped(label, width - _INDENT) if label else []
        return self._barred("▎", colour, rows + self.rows(part.children, width - _INDENT))

    def _colour_of(self, callout: str) -> Style:
        if callout in _WARNINGS:
            return self.palette.warning
        if callout in _DANGERS:
            return self.palette.bad
        if callout in _TIPS:
            return self.palette.good
        return self.palette.primary if callout else self.palette.muted

    def _comment(self, part: Part, width: int) -> list[Row]:
        rows = wrapped(part.text, width)
        if self.shift is None or part.is_highlighted or len(rows) <= _MOST_ROWS_UNFOLDED:
            return rows
        words = " ".join(part.text.plain.split())
        if cell_len(words) <= width:
            return wrapped(styled((words, self.palette.muted)), width)
        self.hides_source = True
        line = styled((f"▸ {words[: 2 * width]}", self.palette.muted))
        return wrapped(shortened(line, width), width)

    def _code(self, text: Text, width: int) -> list[Row]:
        width -= _INDENT
        rows = wrapped(text, width)
        if len(rows) > text.plain.count("\n") + 1:
            widest = max(map(cell_len, text.plain.expandtabs(TAB_SIZE).split("\n")))
            whole = partial(wrapped, text, min(widest, _WIDEST_SCROLLED))
            rows = self._scrolled(whole, width) or rows
        return self._barred("│", self.palette.faint, rows)

    def _diagram(self, part: Part, width: int) -> list[Row] | None:
        if part.node.info != "mermaid" or not self.draws_diagrams or part.is_highlighted:
            return None
        drawings = [wrapped(styled(each), _WIDEST_SCROLLED) for each in diagrams_of(part.node.text)]
        if not drawings:
            return None
        fitting = next((rows for rows in drawings if width_of(rows) <= width), None)
        rows = fitting or self._scrolled(lambda: min(drawings, key=width_of), width)
        self.hides_source |= rows is not None
        return rows

    def _table(self, part: Part, width: int) -> list[Row]:
        if not part.children:
            return []
        table = TableLayout(part, replace(self, shift=None)._cell, self.palette)
        return (
            table.fitted(width, at_any_cost=False)
            or self._scrolled(partial(table.wide, width), width)
            or table.fitted(width, at_any_cost=True)
            or table.records(width)
        )

    def _cell(self, parts: Sequence[Part], width: int) -> list[Row]:
        rows = self.rows(parts, width)
        return [cropped(row, 0, width, self.palette) for row in rows]

    def _scrolled(self, whole: Callable[[], list[Row]], width: int) -> list[Row] | None:
        """Return what is in sight of some wide rows, unless that would hide what is highlighted."""
        if self.shift is None:
            return None
        rows = whole()
        out_of_sight = max(0, width_of(rows) - width)
        shift = min(self.shift, out_of_sight)
        shown = [cropped(row, shift, width, self.palette) for row in rows]
        if self._highlighted_in(shown) != self._highlighted_in(rows):
            return None
        self.cells_out_of_sight = max(self.cells_out_of_sight, out_of_sight)
        return shown

    def _highlighted_in(self, rows: list[Row]) -> list[str]:
        segments = [segment for row in rows for segment in row]
        return [each.text for each in segments if is_highlighted([each], self.palette)]
