"""Writes a spec as HTML, from its reading. Only the tags that are written here reach the page."""

from collections.abc import Sequence
from html import escape

from drafthouse_tui.spec.blocks import BlockKind
from drafthouse_tui.spec.diagrams import diagrams_of
from drafthouse_tui.spec.document import Document
from drafthouse_tui.spec.reading.nodes import Kind, Link, Look, Node, Reading, Run
from drafthouse_tui.text import visible

SPEC_STYLE = """
.spec :is(h3, h4, h5, h6) { margin: 1.6rem 0 .4rem; } .spec h3 { font-size: 1.5rem; } .spec h4 { font-size: 1.2rem; }
.spec :is(h5, h6) { font-size: 1rem; } .spec p { margin: .7rem 0; white-space: pre-line; }
.spec :is(pre, .wide) { overflow-x: auto; } .spec pre { white-space: pre; } .spec .diagram { line-height: 1.15; }
.spec table { width: auto; margin: .7rem 0; } .spec td { border: 1px solid var(--line); padding: .3rem .6rem; }
.spec td, .spec td p { width: auto; text-align: left; overflow-wrap: normal; } .spec td { white-space: normal; }
.spec .head { font-weight: bold; background: #8881; }
.spec .right, .spec .right p { text-align: right; } .spec :is(td, .item, .term) p { margin: .15rem 0; }
.spec blockquote { border-left: 3px solid var(--line); margin: .7rem 0; padding-left: .8rem; }
.spec .item { display: flex; gap: .5rem; } .spec .item > span { flex: none; margin-top: .15rem; }
.spec .item > div { min-width: 0; } .spec .term > div, .spec .nested { margin-left: 1.4rem; }
.spec summary { margin: .4rem 0; color: var(--muted); } .spec code { background: #8881; } .spec .comment { white-space: pre-wrap; }
"""  # noqa: E501 (These lines go into the page as they are.)

_TAGS = {Look.CODE: "code", Look.STRONG: "strong", Look.EMPHASIS: "em", Look.STRUCK: "s"}
# The page's own headings come first.
_LEVELS_ABOVE = 2
_DEEPEST_LEVEL = 6


def text_html(words: str) -> str:
    """Return outside text in a form in which none of it is markup or a control character."""
    return escape(visible(words))


def spec_html(document: Document) -> str:
    """Return one document as it reads."""
    blocks = []
    for block in document.blocks:
        html = _Writer(document.reading_of(block)).html()
        depth = block.level if block.kind is BlockKind.LIST_ITEM else 0
        blocks.append('<div class="nested">' * depth + html + "</div>" * depth)
    return '<div class="spec">' + "\n".join(blocks) + "</div>"


class _Writer:
    """Writes one block."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._links = iter([link for link in reading.links if not link.is_image])
        self._link = next(self._links, None)

    def html(self) -> str:
        return self._nodes(self._reading.nodes)

    def _nodes(self, nodes: Sequence[Node]) -> str:
        return "".join(map(self._node, nodes))

    def _node(self, node: Node) -> str:
        if node.kind in (Kind.CODE, Kind.FRONT_MATTER, Kind.COMMENT):
            return _as_typed(node)
        words = "".join(map(self._run, node.words))
        inside = self._nodes(node.children)
        match node.kind:
            case Kind.PARAGRAPH:
                return f"<p>{words}</p>"
            case Kind.HEADING:
                level = min(node.level + _LEVELS_ABOVE, _DEEPEST_LEVEL)
                return f"<h{level}>{words}</h{level}>"
            case Kind.ITEM:
                return f'<div class="item"><span>{words}</span><div>{inside}</div></div>'
            case Kind.TERM:
                return f'<div class="term"><strong>{words}</strong><div>{inside}</div></div>'
            case Kind.QUOTE | Kind.CALLOUT:
                return f"<blockquote><strong>{words}</strong>{inside}</blockquote>"
            case Kind.RULE:
                return "<hr>"
            case Kind.TABLE:
                return f'<div class="wide"><table>{inside}</table></div>'
            case Kind.HEADER_ROW | Kind.ROW:
                attribute = ' class="head"' if node.kind is Kind.HEADER_ROW else ""
                return f"<tr{attribute}>{inside}</tr>"
            case Kind.CELL:
                attribute = ' class="right"' if node.info == "right" else ""
                return f"<td{attribute}>{inside}</td>"
        return inside

    def _run(self, run: Run) -> str:
        html = text_html(run.text)
        for look, tag in _TAGS.items():
            if look in run.look:
                html = f"<{tag}>{html}</{tag}>"
        if Look.LINK in run.look:
            # An address is shown on pointing, and never followed: the page makes no request.
            link = self._link_at(run)
            html = f'<u title="{text_html(link.address if link else "")}">{html}</u>'
        return f'<span class="muted">{html}</span>' if Look.QUIET in run.look else html

    def _link_at(self, run: Run) -> Link | None:
        while self._link and self._link.span.end <= run.start:
            self._link = next(self._links, None)
        return self._link if self._link and self._link.span.start <= run.start else None


def _as_typed(node: Node) -> str:
    text = text_html(node.text)
    if node.kind is Kind.COMMENT:
        return _folded("A comment", f'<p class="muted comment">{text}</p>')
    if node.info == "mermaid" and (drawings := diagrams_of(node.text)):
        drawing = f'<pre class="diagram">{text_html(drawings[0])}</pre>'
        return drawing + _folded("The diagram's source", f"<pre>{text}</pre>")
    return f"<pre>{text}</pre>"


def _folded(summary: str, html: str) -> str:
    return f"<details><summary>{summary}</summary>{html}</details>"
