"""Markdown as rows, in the theme's colours."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode
from rich import box
from rich.cells import cell_len
from rich.style import Style
from rich.table import Table
from rich.text import Text

from drafthouse_tui.spec.markdown import NESTING
from drafthouse_tui.text import visible
from drafthouse_tui.tui.render.code import code_rows
from drafthouse_tui.tui.render.rows import CONSOLE, Row, hanging, marked, prefixed, styled, wrapped
from drafthouse_tui.tui.themes import Palette

RULED_LEVELS = 2
"""Headings down to this level have a line under them."""

_DOCUMENT_PARSER = MarkdownIt("commonmark", NESTING).enable(["table", "strikethrough"])
# In what an agent says, a heading could pass for an entry of ours, and a definition or a tag would vanish.
_SPEECH_PARSER = (
    MarkdownIt("commonmark", {"html": False})
    .enable("table")
    .disable(["heading", "lheading", "hr", "reference", "link", "image", "entity"])
)
_LONGEST_UNBROKEN = 20
_EMPHASIS = {"strong": Style(bold=True), "em": Style(italic=True), "s": Style(strike=True)}


class _KnownLabels(dict[str, dict[str, str]]):
    """Stands in for a document's link definitions. Addresses are not shown, so only their names matter."""

    def __init__(self, labels: frozenset[str]) -> None:
        super().__init__()
        self._labels = labels

    def get(self, label: str, default: object = None) -> dict[str, str] | None:  # type: ignore[override]
        return {"href": "#", "title": ""} if label in self._labels else None


@dataclass(frozen=True)
class MarkdownRenderer:
    palette: Palette
    link_labels: frozenset[str] = frozenset()
    highlights: tuple[str, ...] = ()
    """Passages to mark, as they stand in the source."""
    is_speech: bool = False
    colours_code: bool = True

    def render(self, source: str, width: int, ordinal: int | None = None) -> list[Row]:
        """`ordinal` numbers an item that was cut out of its list."""
        parser = _SPEECH_PARSER if self.is_speech else _DOCUMENT_PARSER
        nodes = SyntaxTreeNode(
            parser.parse(visible(source), {"references": _KnownLabels(self.link_labels)})
        ).children
        if ordinal is not None and nodes and nodes[0].type == "ordered_list":
            nodes[0].attrs["start"] = ordinal
        return self._blocks(nodes, width)

    def heading(self, text: Text, level: int, width: int) -> list[Row]:
        palette = self.palette
        text.stylize_before((palette.primary if level <= 3 else palette.plain) + palette.bold)
        rows = wrapped(text, width)
        return rows + wrapped(
            styled((("━" if level == 1 else "─") * width, palette.faint)), width
        ) * (level <= RULED_LEVELS)

    def marked(self, text: Text) -> Text:
        return marked(text, self.highlights, self.palette)

    def _blocks(
        self, nodes: Iterable[SyntaxTreeNode], width: int, *, tight: bool = False
    ) -> list[Row]:
        rows: list[Row] = []
        for node in nodes:
            rows += [[]] * bool(rows and not tight) + self._block(node, max(width, 4))
        return rows

    def _block(self, node: SyntaxTreeNode, width: int) -> list[Row]:
        palette = self.palette
        match node.type:
            case "paragraph":
                return wrapped(self._inline(node), width)
            case "heading":
                return self.heading(self._inline(node), int(node.tag[1]), width)
            case "bullet_list" | "ordered_list":
                return self._list(node, width)
            case "blockquote":
                bar = styled(("▎ ", palette.muted))
                return prefixed(self._blocks(node.children, width - 2), bar, bar)
            case "fence" | "code_block":
                return code_rows(
                    node.content, node.info * self.colours_code, width, palette, self.highlights
                )
            case "table":
                return self._table(node, width)
            case "hr":
                return wrapped(styled(("─" * width, palette.faint)), width)
        return wrapped(self.marked(styled((node.content.rstrip("\n"), palette.muted))), width)

    def _list(self, node: SyntaxTreeNode, width: int) -> list[Row]:
        rows: list[Row] = []
        for number, item in enumerate(node.children, int(node.attrs.get("start", 1))):
            bullet = styled(
                (
                    f"{number}. "
                    if node.type == "ordered_list"
                    else "•◦▪"[item.level // 2 % 3] + " ",
                    self.palette.muted,
                )
            )
            tight = all(child.hidden for child in item.children if child.type == "paragraph")
            rows += prefixed(
                self._blocks(item.children, width - bullet.cell_len, tight=tight) or [[]], bullet
            )
        return rows

    def _table(self, node: SyntaxTreeNode, width: int) -> list[Row]:
        rows = [row for part in node.children for row in part.children]
        header, *body = cells = [[self._inline(cell) for cell in row.children] for row in rows]
        longest_words = (
            max((cell_len(word) for cell in column for word in cell.plain.split()), default=1)
            for column in zip(*cells, strict=True)
        )
        if (
            body
            and sum(min(longest, _LONGEST_UNBROKEN) + 3 for longest in longest_words) - 3 > width
        ):
            return self._records(header, body, width)
        table = Table(
            box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, border_style=self.palette.faint
        )
        table.header_style = self.palette.bold
        for text, cell in zip(header, rows[0].children, strict=True):
            table.add_column(
                text,
                overflow="fold",
                justify="right" if "right" in str(cell.attrs.get("style")) else "left",
            )
        for row in body:
            table.add_row(*row)
        return CONSOLE.render_lines(table, CONSOLE.options.update_width(width), pad=False)

    def _records(self, header: list[Text], body: list[list[Text]], width: int) -> list[Row]:
        """A table too wide for its words, as one record after another."""
        label_width = min(max(cell.cell_len for cell in header), width // 3) + 2
        rows: list[Row] = []
        for record in body:
            rows += wrapped(styled(("─" * width, self.palette.faint)), width)
            for name, value in zip(header, record, strict=True):
                label = styled((name.plain, self.palette.muted))
                label.truncate(label_width - 2, overflow="ellipsis", pad=True)
                rows += hanging(label.append("  "), value, width)
        return rows

    def _inline(self, node: SyntaxTreeNode) -> Text:
        tokens = [
            token for child in node.children if child.token for token in child.token.children or []
        ]
        styles = [self.palette.plain]
        parts = list[tuple[str, Style]]()
        for token in tokens:
            if self.is_speech and "_" in token.markup and token.nesting:
                # In speech `__init__` is far likelier a name than emphasis.
                parts.append((token.markup, styles[-1]))
            elif token.nesting > 0:
                link = self.palette.primary + Style(underline=True)
                styles.append(styles[-1] + _EMPHASIS.get(token.tag, link))
            elif token.nesting < 0:
                styles.pop()
            else:
                words, style = self._leaf(token)
                parts.append((words, styles[-1] + style))
        return self.marked(styled(*parts))

    def _leaf(self, token: Token) -> tuple[str, Style]:
        palette = self.palette
        match token.type:
            case "softbreak":
                return "\n" if self.is_speech else " ", palette.plain
            case "hardbreak":
                return "\n", palette.plain
            case "code_inline":
                return token.content, palette.code
            case "image":
                return f"[image: {token.content}]" if token.content else "[image]", palette.muted
            case "html_inline":
                return "\n" if re.fullmatch(
                    r"<br\s*/?>", token.content
                ) else token.content, palette.muted
        return token.content, palette.plain
