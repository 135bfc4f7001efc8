"""Whether two reviewers found the same thing. A link hides nothing, so a wrong one costs little."""

import re

from drafthouse_tui.debate.marks import passages
from drafthouse_tui.debate.state import Point, State

_COMMON = re.compile("that|this|with|from|have|when|will|[wc]ould|which|there|their|they|what|does|th[ea]n|into|spec")
_WITH_ONE_QUOTE, _IN_ONE_SECTION = 0.25, 0.6


def likeness(state: State, one: Point, other: Point) -> str | None:
    """Why they look like one finding, if they do."""
    ours, theirs = _stems(one), _stems(other)
    shared = len(ours & theirs) / max(1, min(len(ours), len(theirs)))
    if shared >= _WITH_ONE_QUOTE and _quotes_overlap(state, one, other):
        return f"their quotes overlap, and they share {shared:.0%} of their words"
    if (
        shared >= _IN_ONE_SECTION
        and _section(one) == _section(other)
        and _stems(one, body=False) & _stems(other, body=False)
    ):
        return f"they are in one section, and share {shared:.0%} of their words"
    return None


def _stems(point: Point, *, body: bool = True) -> set[str]:
    words = re.findall(
        r"[^\W\u2e80-\ua4cf]{4,}|[\u2e80-\ua4cf]{2}", f"{point.title} {point.raised.body * body}".casefold()
    )
    return {word[:4] for word in words if not _COMMON.fullmatch(word)}


def _quotes_overlap(state: State, one: Point, other: Point) -> bool:
    theirs = passages(state.marks, other.id)
    return any(a.start < b.end and b.start < a.end for a in passages(state.marks, one.id) for b in theirs)


def _section(point: Point) -> object:
    return point.raised.location.casefold() if point.raised.heading_offset is None else point.raised.heading_offset
