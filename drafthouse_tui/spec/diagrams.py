"""Draws a Mermaid diagram in characters, with termaid, if that can be done faithfully."""

import re
from functools import lru_cache
from typing import Any

_KINDS = re.compile(r"^\s*(?:flowchart|graph|sequenceDiagram|stateDiagram(?:-v2)?)\b", re.MULTILINE)
_FRONT_MATTER = re.compile(r"\A\s*---\n.*?\n---\n", re.DOTALL)
# The time that a layout takes grows steeply, and the screen waits for it.
_MOST_LINES = 60
_MOST_ARROWS = 50
_MOST_CHARACTERS = 4000
_ARROW = re.compile(r"[-=.]{2,}[>xo]?|-[>x)]|&")
_SPACINGS: tuple[dict[str, Any], ...] = (
    {"gap": 2, "padding_x": 2},
    {"gap": 1, "padding_x": 2, "max_label_width": 14},
)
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


def diagrams_of(source: str) -> list[str]:
    """Return drawings of a flowchart, a sequence or a state diagram, the roomiest first.

    There are none if it is of another kind or very large, or if any of its words would be lost.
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
    for spacing in _SPACINGS:
        try:
            drawing = termaid.render(source, **spacing)
        except Exception:  # It names no errors of its own, and the source is always there to show.
            return []
        drawing = "\n".join(line.rstrip() for line in drawing.split("\n")).strip("\n")
        if drawing and all(word in drawing for word in words):
            drawings.append(drawing)
    return drawings


def _words_of_labels(source: str) -> set[str]:
    words = set()
    for line in _FRONT_MATTER.sub("", source).split("\n"):
        if not _ONLY_STYLE.match(line):
            for label in _LABEL.finditer(_NOT_SEEN.sub(" ", line)):
                words.update(_WORD.findall(label[label.lastgroup or 0]))
    return words
