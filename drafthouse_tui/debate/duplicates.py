"""Whether the points of two reviewers look like the same finding."""

import re

from drafthouse_tui.debate.marks import passages
from drafthouse_tui.debate.state import Point, State

_COMMON = re.compile(
    "that|this|with|from|have|when|will|[wc]ould|which|there|their|they|what|does|th[ea]n|into|spec"
)
_WITH_ONE_QUOTE = 0.25
_IN_ONE_SECTION = 0.6


def likeness(state: State, one: Point, other: Point) -> str | None:
    """Why they look like one finding, if they do. Such a link hides nothing, so a wrong one costs little."""
    shared = word_likeness(f"{one.title} {one.raised.body}", f"{other.title} {other.raised.body}")
    if shared >= _WITH_ONE_QUOTE and _quotes_overlap(state, one, other):
        return f"their quotes overlap, and they share {shared:.0%} of their words"
    if (
        shared >= _IN_ONE_SECTION
        and _section(one) == _section(other)
        and _stems(one.title) & _stems(other.title)
    ):
        return f"they are in one section, and share {shared:.0%} of their words"
    return None


def word_likeness(one: str, other: str) -> float:
    """The share of the shorter text's telling words that the other has too."""
    ours = _stems(one)
    theirs = _stems(other)
    return len(ours & theirs) / max(1, min(len(ours), len(theirs)))


def _stems(text: str) -> set[str]:
    words = re.findall(r"[^\W\u2e80-\ua4cf]{4,}|[\u2e80-\ua4cf]{2}", text.casefold())
    return {word[:4] for word in words if not _COMMON.fullmatch(word)}


def _quotes_overlap(state: State, one: Point, other: Point) -> bool:
    theirs = passages(state.marks, other.id)
    return any(
        a.start < b.end and b.start < a.end for a in passages(state.marks, one.id) for b in theirs
    )


def _section(point: Point) -> object:
    return (
        point.raised.location.casefold()
        if point.raised.heading_offset is None
        else point.raised.heading_offset
    )
