"""Turns Markdown into rows, in the theme's colours.

markdown-it parses the source into a tree. Each block of the tree (a paragraph, a list, a table)
becomes rows, and what is inside a paragraph or a cell becomes one styled text.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode
from rich import box
from rich.cells import cell_len
from rich.style import Style
from rich.table import Table
from rich.text import Text

from drafthouse_tui.spec.parsing.commonmark import NESTING
from drafthouse_tui.text import visible
from drafthouse_tui.tui.render.code import code_rows
from drafthouse_tui.tui.render.rows import Row, hanging, marked, prefixed, styled, wrapped
from drafthouse_tui.tui.render.wrapping import CONSOLE
from drafthouse_tui.tui.themes import Palette

RULED_LEVELS = 2
"""Headings down to this level have a line under them."""

_COLOURED_LEVELS = 3
_NARROWEST_BLOCK = 4
_BULLETS = "•◦▪"
_EMPHASIS = {"strong": Style(bold=True), "em": Style(italic=True), "s": Style(strike=True)}
_UNDERLINE = Style(underline=True)
_HTML_LINE_BREAK = re.compile(r"<br\s*/?>")

# A word in a table may be broken if it is longer than this.
_LONGEST_UNBROKEN = 20
_CELLS_BETWEEN_COLUMNS = 3


@cache
def _document_parser() -> MarkdownIt:
    return MarkdownIt("commonmark", NESTING).enable(["table", "strikethrough"])


@cache
def _speech_parser() -> MarkdownIt:
    """Return a parser for what an agent says, which leaves much of the markup as written.

    A heading could pass for an entry of ours, and a link definition or a tag would vanish.
    """
    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    return parser.disable(["heading", "lheading", "hr", "reference", "link", "image", "entity"])


class _KnownLabels(dict[str, dict[str, str]]):
    """Stands in for a document's link definitions, when one block of it is parsed alone.

    Addresses are not shown, so only the names matter.
    """

    def __init__(self, labels: frozenset[str]) -> None:
        super().__init__()
        self._labels = labels

    def get(self, label: str, default: object = None) -> dict[str, str] | None:  # type: ignore[override]
        """Return an empty definition for a label that the document defines."""
        return {"href": "#", "title": ""} if label in self._labels else None


@dataclass(frozen=True)
class MarkdownRenderer:
    """Renders a block of a spec, or something that an agent has said."""

    palette: Palette
    link_labels: frozenset[str] = frozenset()
    """The labels that the whole document defines, so that `[text][label]` is drawn as a link."""
    highlights: tuple[str, ...] = ()
    """Passages to highlight, as they stand in the source."""
    is_speech: bool = False
    """Whether an agent wrote it. Its line breaks are then kept, and less of it is markup."""
    colours_code: bool = True
    substitute: Callable[[Text], Text] | None = None
    """It is given each paragraph, cell or block of code in turn, and returns what to draw there."""

    def render(self, source: str, width: int, ordinal: int | None = None) -> list[Row]:
        """Return the source as rows. `ordinal` numbers an item that was cut out of its list."""
        parser = _speech_parser() if self.is_speech else _document_parser()
        tokens = parser.parse(visible(source), {"references": _KnownLabels(self.link_labels)})
        nodes = SyntaxTreeNode(tokens).children
        if ordinal is not None and nodes and nodes[0].type == "ordered_list":
            nodes[0].attrs["start"] = ordinal
        return self._blocks(nodes, width)

    def heading(self, text: Text, level: int, width: int) -> list[Row]:
        """Return the rows of a heading, with a line under it if it is of a high level."""
        colour = self.palette.primary if level <= _COLOURED_LEVELS else self.palette.plain
        text.stylize_before(colour + self.palette.bold)
        rows = wrapped(text, width)
        if level <= RULED_LEVELS:
            rows += self._rule(width, "━" if level == 1 else "─")
        return rows

    def marked(self, text: Text) -> Text:
        """Return what to draw for a text: its substitute, or itself with the highlights."""
        if self.substitute:
            return self.substitute(text)
        return marked(text, self.highlights, self.palette)

    def _blocks(
        self, nodes: Iterable[SyntaxTreeNode], width: int, *, tight: bool = False
    ) -> list[Row]:
        """Return one block after another, with an empty row between them unless `tight`."""
        rows: list[Row] = []
        for node in nodes:
            if rows and not tight:
                rows.append([])
            rows += self._block(node, max(width, _NARROWEST_BLOCK))
        return rows

    def _block(self, node: SyntaxTreeNode, width: int) -> list[Row]:
        match node.type:
            case "paragraph":
                return wrapped(self._inline(node), width)
            case "heading":
                level = int(node.tag.removeprefix("h"))
                return self.heading(self._inline(node), level, width)
            case "bullet_list" | "ordered_list":
                return self._list(node, width)
            case "blockquote":
                bar = styled(("▎ ", self.palette.muted))
                return prefixed(self._blocks(node.children, width - bar.cell_len), bar, bar)
            case "fence" | "code_block":
                info = node.info if self.colours_code else ""
                return code_rows(node.content, info, width, self.palette, self.marked)
            case "table":
                return self._table(node, width)
            case "hr":
                return self._rule(width)
            case _:
                as_written = styled((node.content.rstrip("\n"), self.palette.muted))
                return wrapped(self.marked(as_written), width)

    def _rule(self, width: int, line: str = "─") -> list[Row]:
        return wrapped(styled((line * width, self.palette.faint)), width)

    def _list(self, node: SyntaxTreeNode, width: int) -> list[Row]:
        rows: list[Row] = []
        first_number = int(node.attrs.get("start", 1))
        for number, item in enumerate(node.children, first_number):
            sign = f"{number}." if node.type == "ordered_list" else _bullet_of(item)
            lead = styled((f"{sign} ", self.palette.muted))
            # The parser hides the paragraphs of a list that has no empty lines between its items.
            tight = all(child.hidden for child in item.children if child.type == "paragraph")
            body = self._blocks(item.children, width - lead.cell_len, tight=tight)
            rows += prefixed(body or [[]], lead)
        return rows

    def _table(self, node: SyntaxTreeNode, width: int) -> list[Row]:
        row_nodes = [row for head_or_body in node.children for row in head_or_body.children]
        cells = [self._cells(row) for row in row_nodes]
        header, *body = cells
        if body and _least_table_width(cells) > width:
            return self._records(header, body, width)
        table = Table(
            box=box.SIMPLE_HEAD,
            show_edge=False,
            pad_edge=False,
            border_style=self.palette.faint,
            header_style=self.palette.bold,
        )
        for title, cell_node in zip(header, row_nodes[0].children, strict=True):
            is_right_aligned = "right" in str(cell_node.attrs.get("style"))
            table.add_column(
                title, overflow="fold", justify="right" if is_right_aligned else "left"
            )
        for row in body:
            table.add_row(*row)
        return CONSOLE.render_lines(table, CONSOLE.options.update_width(width), pad=False)

    def _cells(self, row: SyntaxTreeNode) -> list[Text]:
        return [self._inline(cell) for cell in row.children]

    def _records(self, header: list[Text], body: list[list[Text]], width: int) -> list[Row]:
        """Return a table that is too wide for its words, as one record after another."""
        label_width = min(max(title.cell_len for title in header), width // 3)
        rows: list[Row] = []
        for record in body:
            rows += self._rule(width)
            for title, value in zip(header, record, strict=True):
                label = styled((title.plain, self.palette.muted))
                label.truncate(label_width, overflow="ellipsis", pad=True)
                label.append("  ")
                rows += hanging(label, value, width)
        return rows

    def _inline(self, node: SyntaxTreeNode) -> Text:
        """Return the content of a paragraph, a heading or a cell as one styled text."""
        open_styles = [self.palette.plain]
        parts: list[tuple[str, Style]] = []
        for token in _inline_tokens(node):
            current = open_styles[-1]
            if self.is_speech and token.nesting and "_" in token.markup:
                # In speech `__init__` is far likelier a name than emphasis.
                parts.append((token.markup, current))
            elif token.nesting > 0:
                open_styles.append(current + self._style_opened_by(token))
            elif token.nesting < 0:
                open_styles.pop()
            else:
                words, style = self._leaf(token)
                parts.append((words, current + style))
        return self.marked(styled(*parts))

    def _style_opened_by(self, token: Token) -> Style:
        """Return the style of an emphasis, or else of a link, which is all else that can open."""
        if token.tag in _EMPHASIS:
            return _EMPHASIS[token.tag]
        return self.palette.primary + _UNDERLINE

    def _leaf(self, token: Token) -> tuple[str, Style]:
        """Return the words and style of a token that neither opens nor closes anything."""
        palette = self.palette
        match token.type:
            case "softbreak" if not self.is_speech:
                return " ", palette.plain
            case "softbreak" | "hardbreak":
                return "\n", palette.plain
            case "code_inline":
                return token.content, palette.code
            case "image" if token.content:
                return f"[image: {token.content}]", palette.muted
            case "image":
                return "[image]", palette.muted
            case "html_inline" if _HTML_LINE_BREAK.fullmatch(token.content):
                return "\n", palette.muted
            case "html_inline":
                return token.content, palette.muted
            case _:
                return token.content, palette.plain


def _inline_tokens(node: SyntaxTreeNode) -> list[Token]:
    tokens: list[Token] = []
    for child in node.children:
        if child.token and child.token.children:
            tokens += child.token.children
    return tokens


def _bullet_of(item: SyntaxTreeNode) -> str:
    # Each depth takes two of the parser's levels: the list, and its item.
    depth = item.level // 2
    return _BULLETS[depth % len(_BULLETS)]


def _least_table_width(cells: list[list[Text]]) -> int:
    """Return the narrowest that a table can be without breaking words of ordinary length."""
    widths = [_least_column_width(column) for column in zip(*cells, strict=True)]
    return sum(widths) + _CELLS_BETWEEN_COLUMNS * (len(widths) - 1)


def _least_column_width(column: Sequence[Text]) -> int:
    words = [word for cell in column for word in cell.plain.split()]
    longest = max(map(cell_len, words), default=1)
    return min(longest, _LONGEST_UNBROKEN)
