"""Whether two points are the same finding: of two reviewers, or of two reviews."""

import re
from collections import Counter

from drafthouse_tui.debate.events import Precedent, Raised
from drafthouse_tui.debate.marks import passages
from drafthouse_tui.debate.state import Point, State
from drafthouse_tui.debate.vocabulary import RULES_ACTOR, Decision

_COMMON = re.compile("that|this|with|from|have|when|will|[wc]ould|which|there|their|they|what|does|th[ea]n|into|spec")
_PLACES_LEFT_OUT = re.compile(r"^- and \d+ more$", re.MULTILINE)
_WITH_ONE_QUOTE, _AS_A_REPEAT, _IN_ONE_SECTION = 0.25, 0.4, 0.6


def likeness(state: State, one: Point, other: Point) -> str | None:
    """Why they look like one finding, if they do. Such a link hides nothing, so a wrong one costs little."""
    shared = _shared(*(_stems(f"{point.title} {point.raised.body}") for point in (one, other)))
    if shared >= _WITH_ONE_QUOTE and _quotes_overlap(state, one, other):
        return f"their quotes overlap, and they share {shared:.0%} of their words"
    if shared >= _IN_ONE_SECTION and _section(one) == _section(other) and _stems(one.title) & _stems(other.title):
        return f"they are in one section, and share {shared:.0%} of their words"
    return None


def precedent_for(raised: Raised, state: State) -> Precedent | None:
    """The ruling that has already closed this point. This link does stop it blocking, so it asks for more."""
    return next((old for old in state.precedents if old.decision is not Decision.FIX and _repeats(raised, old)), None)


def _repeats(new: Raised, old: Precedent) -> bool:
    quotes, before = ([_plain(quote) for quote in point.quotes] for point in (new, old))
    same_words = bool(quotes) and all(any(quote in was or was in quote for was in before) for quote in quotes)
    same_title, same_place = _plain(new.title) == _plain(old.title), _plain(new.location) == _plain(old.location)
    if new.actor == RULES_ACTOR:
        # One check gives one title, wherever it finds something, and its body lists the places.
        listed = Counter(new.body.split("\n")) <= Counter(old.body.split("\n"))
        return same_title and listed and not _PLACES_LEFT_OUT.search(new.body)
    if same_title and same_words:
        return True
    # Two faults in one sentence share that sentence's words, so those do not count.
    quoted = _stems(" ".join([*quotes, *before]))
    ours, theirs = (_stems(f"{point.title} {point.body}") - quoted for point in (new, old))
    in_both_titles = (_stems(new.title) & _stems(old.title)) - quoted
    return (same_title or bool(in_both_titles)) and _shared(ours, theirs) >= (
        _AS_A_REPEAT if same_words else _IN_ONE_SECTION if same_place and not quotes else 2
    )


def _plain(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.casefold()))


def _shared(ours: set[str], theirs: set[str]) -> float:
    return len(ours & theirs) / max(1, min(len(ours), len(theirs)))


def _stems(text: str) -> set[str]:
    words = re.findall(r"[^\W\u2e80-\ua4cf]{4,}|[\u2e80-\ua4cf]{2}", text.casefold())
    return {word[:4] for word in words if not _COMMON.fullmatch(word)}


def _quotes_overlap(state: State, one: Point, other: Point) -> bool:
    theirs = passages(state.marks, other.id)
    return any(a.start < b.end and b.start < a.end for a in passages(state.marks, one.id) for b in theirs)


def _section(point: Point) -> object:
    return point.raised.location.casefold() if point.raised.heading_offset is None else point.raised.heading_offset
