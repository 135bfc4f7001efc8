"""Guesses whether the points of two reviewers are the same finding."""

import re
from functools import lru_cache

from drafthouse_tui.debate.marks import passages
from drafthouse_tui.debate.state import Point, State

_COMMON_WORD = re.compile(
    "that|this|with|from|have|when|will|[wc]ould|which|there|their|they|what|does|th[ea]n|into|spec"
)
# A word of four letters or more, or two characters of a script with no spaces between its words.
_LONG_WORD = re.compile(r"[^\W\u2e80-\ua4cf]{4,}|[\u2e80-\ua4cf]{2}")
_STEM_LENGTH = 4
_SHARE_NEEDED_WITH_ONE_QUOTE = 0.25
_SHARE_NEEDED_IN_ONE_SECTION = 0.6


def likeness(state: State, one: Point, other: Point) -> str | None:
    """Return why two points look like one finding, or None if they do not.

    A link between them hides nothing, so a wrong one costs little.
    """
    shared = word_likeness(f"{one.title} {one.raised.body}", f"{other.title} {other.raised.body}")
    if shared >= _SHARE_NEEDED_WITH_ONE_QUOTE and _quotes_overlap(state, one, other):
        return f"their quotes overlap, and they share {shared:.0%} of their words"
    if shared < _SHARE_NEEDED_IN_ONE_SECTION or _section(one) != _section(other):
        return None
    if _stems(one.title).isdisjoint(_stems(other.title)):
        return None
    return f"they are in one section, and share {shared:.0%} of their words"


def word_likeness(one: str, other: str) -> float:
    """Return the share of the shorter text's distinctive words that the other has too."""
    ours = _stems(one)
    theirs = _stems(other)
    return len(ours & theirs) / max(1, min(len(ours), len(theirs)))


@lru_cache(maxsize=1024)
def _stems(text: str) -> frozenset[str]:
    """Return the beginnings of a text's distinctive words. Each text meets many others."""
    words = _LONG_WORD.findall(text.casefold())
    return frozenset(word[:_STEM_LENGTH] for word in words if not _COMMON_WORD.fullmatch(word))


def _quotes_overlap(state: State, one: Point, other: Point) -> bool:
    their_spans = passages(state.marks, other.id)
    for ours in passages(state.marks, one.id):
        if any(ours.start < theirs.end and theirs.start < ours.end for theirs in their_spans):
            return True
    return False


def _section(point: Point) -> int | str:
    """Return what tells a point's section from others: where its heading is, or else its name."""
    if point.raised.heading_offset is None:
        return point.raised.location.casefold()
    return point.raised.heading_offset
