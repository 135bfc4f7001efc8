"""Turns the inline nodes of docutils into runs."""

import re
from collections.abc import Iterable

from docutils import nodes

from drafthouse_tui.spec.reading.nodes import MARK, Link, Look, Run
from drafthouse_tui.spec.reading.placer import Placer
from drafthouse_tui.spec.reading.roles import label_of, read_role
from drafthouse_tui.spec.reading.rst.parser import RoleNode
from drafthouse_tui.spec.spans import Span

# docutils puts a null in the place of each backslash. One before a space takes the space with it.
_ESCAPE = re.compile(r"\x00(?:[ \n]|(?=(?P<letter>[^\W_]))|)")
_PHRASE = re.compile(r"`(?P<content>.+)`(?P<underscores>__?)", re.DOTALL)


def runs_of(placer: Placer, inline_nodes: Iterable[nodes.Node], look: Look) -> list[Run]:
    """Return what is seen of the nodes in one paragraph or title."""
    return [run for node in inline_nodes for run in _runs_of(placer, node, look)]


def _runs_of(placer: Placer, node: nodes.Node, look: Look) -> list[Run]:
    match node:
        case nodes.strong():
            return runs_of(placer, node.children, look | Look.STRONG)
        case nodes.emphasis():
            return runs_of(placer, node.children, look | Look.EMPHASIS)
        case nodes.literal():
            return placer.prose(node.astext(), look | Look.CODE)
        case RoleNode():
            return read_role(placer, node.rawsource, node["role"], look)
        case nodes.reference():
            return _reference(placer, node, look | Look.LINK)
        case nodes.footnote_reference() | nodes.citation_reference():
            return [placer.standing_for(node.rawsource, node.rawsource.removesuffix("_"), MARK)]
        case nodes.substitution_reference() | nodes.problematic():
            return placer.prose(node.rawsource, look)
        case nodes.Element():
            return runs_of(placer, node.children, look)
        case _:
            return _text(placer, str(node), look)


def _text(placer: Placer, text: str, look: Look) -> list[Run]:
    runs = []
    done = 0
    for escape in _ESCAPE.finditer(text):
        runs += placer.prose(text[done : escape.start()], look)
        if escape["letter"]:
            # There is no need to escape a letter, so this is a path or a pattern.
            runs += placer.text("\\", look)
        done = escape.end()
    return runs + placer.prose(text[done:], look)


def _reference(placer: Placer, node: nodes.reference, look: Look) -> list[Run]:
    phrase = _PHRASE.fullmatch(node.rawsource)
    if phrase is None:
        return runs_of(placer, node.children, look)
    content = phrase["content"]
    label = label_of(content)
    opening = placer.skip("`")
    runs = placer.prose(label, look)
    label_span = Span(opening.end, placer.here)
    closing = placer.skip(node.rawsource[1 + len(label) :])
    # Only a link that goes by its own words can be checked against the document's targets.
    if label == content and phrase["underscores"] == "_" and "refname" in node:
        placer.links.append(Link(Span(opening.start, closing.end), label_span, node["refname"]))
    return runs
