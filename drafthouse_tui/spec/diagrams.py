"""Draws a Mermaid diagram in characters, with termaid, if that can be done faithfully."""

import re
from functools import lru_cache
from itertools import pairwise, product
from typing import NamedTuple

_KINDS = re.compile(r"^\s*(?:flowchart|graph|sequenceDiagram|stateDiagram(?:-v2)?)\b", re.MULTILINE)
_FRONT_MATTER = re.compile(r"\A\s*---\n.*?\n---\n", re.DOTALL)
# The time that a layout takes grows steeply, and the screen waits for it.
_MOST_LINES = 60
_MOST_ARROWS = 50
_MOST_CHARACTERS = 4000
_ARROW = re.compile(r"[-=.]{2,}[>xo]?|-[>x)]|&")
# With less room between boxes, a line may leave another's arrowhead.
_GAP = 4
_PADDING = 2
_LABEL_WIDTHS = (None, 12)
_ONLY_STYLE = re.compile(
    r"\s*(?:%%|(?:style|classDef|class|linkStyle|click|rect|direction|flowchart|graph)\b|acc[TD])"
)
_LABEL = re.compile(
    r"""
      [\[({|"] (?P<enclosed> [^\[\](){}|"]+ ) [\])}|"]
    | (?: (?<!:):(?!:) | \sas\s | ^\s*(?:alt|else|loop|opt|par|and|critical|break)\s )
      (?P<rest> .* )
    | (?:--|==|-\.) \s (?P<on_arrow> [^>]+? ) \s (?:--|==|\.-)
    | ^ (?! \s* (?:participant|actor|subgraph|state|note|Note|end|(?:de)?activate|autonumber)\b )
      (?P<loose> \s* \w+ [ ] \w [\w ,.']* ) $
    """,
    re.VERBOSE,
)
_NOT_SEEN = re.compile(r"<[^<>]*>|\\n|[&#]\w+;|\bfa:fa-[\w-]+")
_WORD = re.compile(r"[^\W_]+")

_Cell = tuple[int, int]


class _Bundle(NamedTuple):
    """Holds arrows whose lines run together for part of the way."""

    arrows: set[tuple[str, str]]
    steps: set[frozenset[_Cell]]

    @property
    def seeming_arrows(self) -> set[tuple[str, str]]:
        """Return every start with every other box at which one of the lines ends."""
        starts, ends = zip(*self.arrows, strict=True)
        return {(start, end) for start, end in product(starts, ends) if start != end}


def diagrams_of(source: str) -> list[str]:
    """Return drawings of a flowchart, a sequence or a state diagram, the roomiest first.

    There are none if it is of another kind or very large, if any of its words would be lost, or if
    its lines would suggest an arrow that it does not have.
    """
    lines = source.strip().count("\n") + 1
    is_small = lines <= _MOST_LINES and len(source) <= _MOST_CHARACTERS
    if not is_small or len(_ARROW.findall(source)) > _MOST_ARROWS or not _KINDS.search(source):
        return []
    return _drawn(source)


@lru_cache(maxsize=64)
def _drawn(source: str) -> list[str]:
    import termaid

    words = _words_of_labels(source)
    drawings = []
    for label_width in _LABEL_WIDTHS:
        try:
            if "sequenceDiagram" not in source and _lines_mislead(source, label_width):
                continue
            drawing = termaid.render(
                source, gap=_GAP, padding_x=_PADDING, max_label_width=label_width
            )
        except Exception:  # It names no errors of its own, and the source is always there to show.
            return []
        drawing = "\n".join(line.rstrip() for line in drawing.split("\n")).strip("\n")
        if drawing and all(word in drawing for word in words):
            drawings.append(drawing)
    return drawings


def _lines_mislead(source: str, label_width: int | None) -> bool:
    """Say whether arrows run together, so that one could follow them between unjoined boxes."""
    from termaid import parse
    from termaid.routing.router import layout_and_route

    _, routes = layout_and_route(parse(source), _PADDING, 0, _GAP, label_width)
    bundles: list[_Bundle] = []
    for route in routes:
        bundle = _Bundle({(route.edge.source, route.edge.target)}, _steps_of(route.draw_path))
        for other in [each for each in bundles if each.steps & bundle.steps]:
            bundles.remove(other)
            bundle = _Bundle(bundle.arrows | other.arrows, bundle.steps | other.steps)
        bundles.append(bundle)
    arrows = {(route.edge.source, route.edge.target) for route in routes}
    return any(not bundle.seeming_arrows <= arrows for bundle in bundles)


def _steps_of(corners: list[_Cell]) -> set[frozenset[_Cell]]:
    """Return each pair of neighbouring cells on a line. Lines that only cross share none."""
    steps: set[frozenset[_Cell]] = set()
    for (x1, y1), (x2, y2) in pairwise(corners):
        columns = range(min(x1, x2), max(x1, x2) + 1)
        rows = range(min(y1, y2), max(y1, y2) + 1)
        steps.update(map(frozenset, pairwise(product(columns, rows))))
    return steps


def _words_of_labels(source: str) -> set[str]:
    words = set()
    for line in _FRONT_MATTER.sub("", source).split("\n"):
        if not _ONLY_STYLE.match(line):
            for label in _LABEL.finditer(_NOT_SEEN.sub(" ", line)):
                words.update(_WORD.findall(label[label.lastgroup or 0]))
    return words
