"""Reads the HTML that Markdown may hold: tables, lists, `<details>` and what merely wraps text.

It goes by the tags that make blocks, and leaves the text between them to the Markdown reader. A
tag that it does not know is therefore shown as typed.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from drafthouse_tui.spec.reading.markdown.tags import Tag, tag_of
from drafthouse_tui.spec.reading.nodes import MARK, Kind, Look, Node, Run, every_node
from drafthouse_tui.spec.reading.placer import Placer
from drafthouse_tui.spec.reading.tables import TableBuilder

_PIECE = re.compile(
    r"""
      (?P<code> ^[ \t]*```(?s:.*?)(?:^[ \t]*```|\Z) | `[^`\n]{1,500}` )    # its tags are only text
    | (?P<comment> <!-- (?s:.*?) (?:-->|\Z) )
    | (?P<tag>
        </? (?i: table|thead|tbody|tfoot|tr|td|th|caption|colgroup|col|details|summary|aside|p|div
               | center|section|figure|figcaption|picture|source|blockquote|ul|ol|li|dl|dt|dd|hr
               | h[1-6]|pre )
        (?: \s (?: "[^"]{0,2000}+" | [^<>] ){0,2000}+ )? /?>
      )
    """,
    re.MULTILINE | re.VERBOSE,
)
_EMPTY = ("hr", "col", "source")
# A tag that ends the open elements of these names, since their closing tags may be left out.
_ENDS = {
    "td": ("td", "th", "p"),
    "th": ("td", "th", "p"),
    "tr": ("td", "th", "tr", "p"),
    "li": ("li", "p"),
    "dt": ("dt", "dd", "p"),
    "dd": ("dt", "dd", "p"),
    "p": ("p",),
}
_DEEPEST = 40
_START = re.compile(r"\d{1,9}")
_SPAN = re.compile(r"[1-9]\d?")


@dataclass
class _Element:
    """Holds an element that is open, and what has been read of its content."""

    tag: Tag
    start: int
    nodes: list[Node] = field(default_factory=list)
    table: TableBuilder = field(default_factory=TableBuilder)
    cell_tags: set[str] = field(default_factory=set)
    """In a table, the kinds of cell that its present row has."""

    def span(self, attribute: str) -> int:
        value = self.tag.attributes.get(attribute, "")
        return int(value) if _SPAN.fullmatch(value) else 1


class HtmlReader:
    """Reads one block of HTML. It need not be whole: an empty line ends a block anywhere."""

    def __init__(self, placer: Placer, read_text: Callable[[str, bool], list[Node]]) -> None:
        """`read_text` is given the text between tags, and whether it is preformatted."""
        self._placer = placer
        self._read_text = read_text
        self._open = [_Element(Tag("", closes=False, attributes={}), 0)]

    def read(self, html: str) -> list[Node]:
        """Return the nodes of the block."""
        done = 0
        for piece in _PIECE.finditer(html):
            tag = tag_of(piece[0]) if piece["tag"] else None
            if piece["code"] or (tag and _is_component(tag)) or len(self._open) > _DEEPEST:
                continue
            self._add_text(html[done : piece.start()])
            done = piece.end()
            if tag:
                self._add_tag(tag._replace(name=tag.name.lower()), piece[0])
            else:
                comment = self._placer.text(piece[0], MARK)
                self._open[-1].nodes.append(Node(Kind.COMMENT, comment))
        self._add_text(html[done:])
        while len(self._open) > 1:
            self._close()
        nodes = self._open[0].nodes
        is_seen = any(node.words or node.kind is Kind.RULE for node in every_node(nodes))
        return nodes if is_seen or not done else [Node(Kind.END)]

    def _add_text(self, text: str) -> None:
        if text.strip():
            is_preformatted = self._innermost("pre") is not None
            self._open[-1].nodes += self._read_text(text, is_preformatted)

    def _add_tag(self, tag: Tag, typed: str) -> None:
        self._placer.skip(typed)
        if tag.closes:
            if element := self._innermost(tag.name):
                while self._open[-1] is not element:
                    self._close()
                self._close()
        elif tag.name == "hr":
            self._open[-1].nodes.append(Node(Kind.RULE))
        elif tag.name not in _EMPTY:
            while self._open[-1].tag.name in _ENDS.get(tag.name, ()):
                self._close()
            self._open.append(_Element(tag, self._placer.here))

    def _innermost(self, name: str) -> _Element | None:
        return next((each for each in reversed(self._open) if each.tag.name == name), None)

    def _close(self) -> None:
        element = self._open.pop()
        name = element.tag.name
        table = self._innermost("table")
        if table and name in ("td", "th"):
            table.table.add_cell(element.nodes, element.span("colspan"), element.span("rowspan"))
            table.cell_tags.add(name)
            return
        if table and name == "tr":
            table.table.end_row(is_header=table.cell_tags == {"th"})
            table.cell_tags = set()
        self._open[-1].nodes += self._nodes_of(element)

    def _nodes_of(self, element: _Element) -> list[Node]:
        name = element.tag.name
        nodes = element.nodes
        match name:
            case "table":
                return [*nodes, element.table.table()]
            case "ul" | "ol" | "dl":
                return [Node(Kind.GROUP, children=nodes)]
            case "li":
                mark = Run(self._item_mark(), MARK, element.start, element.start)
                return [Node(Kind.ITEM, [mark], nodes)]
            case "dd":
                return [Node(Kind.ITEM, children=nodes, level=1)]
            case "blockquote" | "aside":
                return [Node(Kind.QUOTE, children=nodes)]
        if not nodes or nodes[0].kind is not Kind.PARAGRAPH:
            return nodes
        return [_as_title(nodes[0], name), *nodes[1:]]

    def _item_mark(self) -> str:
        parent = self._open[-1]
        start = parent.tag.attributes.get("start", "")
        first = int(start) if _START.fullmatch(start) else 1
        return f"{first + len(parent.nodes)}." if parent.tag.name == "ol" else "•"


def _is_component(tag: Tag) -> bool:
    """Say whether a tag is like MDX's `<Table>`, which may stand for anything."""
    return tag.name.istitle() and len(tag.name) > len("H1")


def _as_title(first: Node, name: str) -> Node:
    """Return an element's first paragraph as the title that it is, if the element makes it one."""
    if name == "summary" and first.words:
        start = first.words[0].start
        return Node(Kind.TERM, [Run("▾ ", Look.ASIDE, start, start), *first.words])
    if name in ("dt", "caption"):
        return Node(Kind.TERM, first.words)
    if name[:1] == "h" and name[1:].isdigit():
        return Node(Kind.HEADING, first.words, level=int(name[1:]))
    return first
