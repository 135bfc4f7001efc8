"""Matching a new point with the rulings that a person has made. Only a true repeat takes a ruling over."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cached_property

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.duplicates import word_likeness
from drafthouse_tui.debate.rulings import section_hashes
from drafthouse_tui.debate.vocabulary import RULES_ACTOR, Decision
from drafthouse_tui.spec.document import Document, Span
from drafthouse_tui.spec.locations import locate
from drafthouse_tui.spec.quotes import find_quote

_PLACES_LEFT_OUT = re.compile(r"^- and \d+ more$", re.MULTILINE)
_HALF = 0.5
_A_FEW_WORDS = 0.25
_SOME_WORDS = 0.4
_MOST_WORDS = 0.6


class Likeness(IntEnum):
    NONE = auto()
    LOOSE = auto()
    """Worth showing beside the point."""
    LIKELY = auto()
    """Worth asking the person before the agents go against the ruling."""
    REPEAT = auto()
    """The same fault in the same words, in text that has not changed, at no higher priority."""


@dataclass(frozen=True)
class Match:
    ruling: ev.Precedent
    likeness: Likeness


class RulingMatcher:
    """Finds the ruling, if any, that bears on each new point in one version of the spec."""

    def __init__(self, rulings: Sequence[ev.Precedent], document: Document) -> None:
        """`rulings` are oldest first."""
        self._rulings = [(ruling, _Place(ruling, document)) for ruling in rulings]
        self._document = document

    def match(self, raised: ev.Raised) -> Match | None:
        place = _Place(raised, self._document)
        best: Match | None = None
        for ruling, ruled_place in self._rulings:
            match = Match(ruling, _likeness(raised, place, ruling, ruled_place))
            if match.likeness is not Likeness.NONE and (best is None or _outranks(match, best)):
                best = match
        return best


class _Place:
    """Where a point falls in the spec as it is now."""

    def __init__(self, point: ev.Raised | ev.Precedent, document: Document) -> None:
        self.point = point
        self.document = document
        self.sections = locate(document, point.location)

    @cached_property
    def spans(self) -> list[Span]:
        found = (
            find_quote(self.document, quote, self.point.location) for quote in self.point.quotes
        )
        return [span for span in found if span]

    @cached_property
    def hashes(self) -> set[str]:
        return set(section_hashes(self.document, self.point.location, self.point.quotes))


def _outranks(later: Match, earlier: Match) -> bool:
    changed_mind = (later.ruling.decision is Decision.FIX) != (
        earlier.ruling.decision is Decision.FIX
    )
    return later.likeness >= earlier.likeness or (
        changed_mind and later.likeness is Likeness.LIKELY
    )


def _likeness(raised: ev.Raised, new: _Place, ruling: ev.Precedent, old: _Place) -> Likeness:
    same_title = _plain(raised.title) == _plain(ruling.title)
    no_higher = ruling.priority is None or raised.priority.rank <= ruling.priority.rank
    if (
        same_title
        and no_higher
        and _same_fault(raised, ruling)
        and new.hashes <= set(ruling.section_hashes)
    ):
        return Likeness.REPEAT
    overlap = max((_overlap(one, other) for one in new.spans for other in old.spans), default=0)
    same_words = overlap > 0
    same_section = (
        new.sections == old.sections if old.sections else raised.location == ruling.location
    )
    shared = word_likeness(f"{raised.title} {raised.body}", f"{ruling.title} {ruling.body}")
    alike = (
        overlap >= _HALF
        or (same_words and shared >= _A_FEW_WORDS)
        or (same_section and shared >= _SOME_WORDS)
    )
    if (alike and (no_higher or shared >= _MOST_WORDS)) or (
        same_title and (same_words or same_section)
    ):
        return Likeness.LIKELY
    return (
        Likeness.LOOSE
        if alike or same_words or same_title or shared >= _MOST_WORDS
        else Likeness.NONE
    )


def _overlap(one: Span, other: Span) -> float:
    """The share of the longer quote that the two have in common."""
    common = min(one.end, other.end) - max(one.start, other.start)
    return max(0, common) / max(one.end - one.start, other.end - other.start)


def _same_fault(raised: ev.Raised, ruling: ev.Precedent) -> bool:
    """One title and one quote can be those of two faults, and only the body tells them apart."""
    if raised.actor == RULES_ACTOR:
        # A check's body lists its places, and some of those may have been mended since.
        all_listed = Counter(raised.body.split("\n")) <= Counter(ruling.body.split("\n"))
        return all_listed and not _PLACES_LEFT_OUT.search(raised.body)
    same_quotes = set(map(_plain, raised.quotes)) == set(map(_plain, ruling.quotes))
    return same_quotes and _plain(raised.body) == _plain(ruling.body)


def _plain(text: str) -> str:
    """Case, wrapping and a closing full stop do not count. Every other mark does, as in "> 0" and "< 0"."""
    return " ".join(text.casefold().split()).removesuffix(".")
