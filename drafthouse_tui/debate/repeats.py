"""Matches a new point with the rulings that a person has made.

Only a true repeat takes a ruling over.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cached_property
from itertools import product

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.duplicates import word_likeness
from drafthouse_tui.debate.rulings import section_hashes
from drafthouse_tui.debate.vocabulary import RULES_ACTOR, Decision
from drafthouse_tui.spec.document import Document, Span
from drafthouse_tui.spec.locations import locate
from drafthouse_tui.spec.quotes import find_quote

# Stored points hold this row, so its wording cannot change.
_UNLISTED_ROW = re.compile(r"^- and (\d+) more$", re.MULTILINE)
_MOST_OF_A_QUOTE = 0.5
# Shares of the distinctive words that a point and a ruled point have in common.
_A_FEW_WORDS = 0.25
_SOME_WORDS = 0.4
_MOST_WORDS = 0.6


class Likeness(IntEnum):
    """Says how like a new point is to one that has been ruled on. Higher is more alike."""

    NONE = auto()
    LOOSE = auto()
    """Worth showing beside the point."""
    LIKELY = auto()
    """Worth asking the person before the agents go against the ruling."""
    REPEAT = auto()
    """The same fault in the same words, in text that has not changed, at no higher priority."""


@dataclass(frozen=True)
class Match:
    """Holds the ruling that bears on a new point, and how closely."""

    ruling: ev.Precedent
    likeness: Likeness


class RulingMatcher:
    """Finds the ruling, if any, that bears on each new point in one version of the spec."""

    def __init__(self, rulings: Sequence[ev.Precedent], document: Document) -> None:
        """Take the rulings that stand, oldest first, and the text to look for them in."""
        self._rulings = [(ruling, _Place(ruling, document)) for ruling in rulings]
        self._document = document

    def match(self, raised: ev.Raised) -> Match | None:
        """Return the ruling that bears most on a new point, or None if none does."""
        place = _Place(raised, self._document)
        best: Match | None = None
        for ruling, ruled_place in self._rulings:
            match = Match(ruling, _likeness(raised, place, ruling, ruled_place))
            if match.likeness is not Likeness.NONE and (best is None or _outranks(match, best)):
                best = match
        return best


class _Place:
    """Works out where a point falls in the spec as it is now."""

    def __init__(self, point: ev.Raised | ev.Precedent, document: Document) -> None:
        self.point = point
        self.document = document
        self.sections = locate(document, point.location)

    @cached_property
    def spans(self) -> list[Span]:
        """Return where its quotes stand, leaving out those that are no longer there."""
        location = self.point.location
        found = [find_quote(self.document, quote, location) for quote in self.point.quotes]
        return [span for span in found if span]

    @cached_property
    def hashes(self) -> set[str]:
        """Return a fingerprint of each section that it is about."""
        return set(section_hashes(self.document, self.point.location, self.point.quotes))


def _outranks(later: Match, earlier: Match) -> bool:
    """Say whether a later ruling counts for more: it is as alike, or likely a change of mind."""
    if later.likeness >= earlier.likeness:
        return True
    now_wants_fix = later.ruling.decision is Decision.FIX
    wanted_fix = earlier.ruling.decision is Decision.FIX
    return now_wants_fix != wanted_fix and later.likeness is Likeness.LIKELY


def _likeness(raised: ev.Raised, new: _Place, ruling: ev.Precedent, old: _Place) -> Likeness:
    same_title = _plain(raised.title) == _plain(ruling.title)
    no_higher = ruling.priority is None or raised.priority.rank <= ruling.priority.rank
    is_restated = same_title and no_higher and _same_fault(raised, ruling)
    if is_restated and new.hashes <= set(ruling.section_hashes):
        return Likeness.REPEAT
    overlap = max((_overlap(*spans) for spans in product(new.spans, old.spans)), default=0)
    same_words = overlap > 0
    same_section = raised.location == ruling.location
    if old.sections:
        same_section = new.sections == old.sections
    shared = word_likeness(f"{raised.title} {raised.body}", f"{ruling.title} {ruling.body}")
    alike = (
        overlap >= _MOST_OF_A_QUOTE
        or (same_words and shared >= _A_FEW_WORDS)
        or (same_section and shared >= _SOME_WORDS)
    )
    if alike and (no_higher or shared >= _MOST_WORDS):
        return Likeness.LIKELY
    if same_title and (same_words or same_section):
        return Likeness.LIKELY
    if alike or same_words or same_title or shared >= _MOST_WORDS:
        return Likeness.LOOSE
    return Likeness.NONE


def _overlap(one: Span, other: Span) -> float:
    """Return the share of the longer quote that the two have in common."""
    common = min(one.end, other.end) - max(one.start, other.start)
    return max(0, common) / max(one.end - one.start, other.end - other.start)


def unlisted_row(places: int) -> str:
    """Return the row that ends a built-in check's list of places, if it leaves some out."""
    return f"- and {places} more"


def unlisted_places(body: str) -> int:
    """Return how many places a text only counts, in rows that `unlisted_row` made."""
    return sum(int(number) for number in _UNLISTED_ROW.findall(body))


def _same_fault(raised: ev.Raised, ruling: ev.Precedent) -> bool:
    """Say whether two points describe one fault.

    One title and one quote can be those of two faults, and only the body tells them apart.
    """
    if raised.actor == RULES_ACTOR:
        # A check's body lists its places, and some of those may have been mended since.
        all_listed = Counter(raised.body.split("\n")) <= Counter(ruling.body.split("\n"))
        return all_listed and not unlisted_places(raised.body)
    same_quotes = set(map(_plain, raised.quotes)) == set(map(_plain, ruling.quotes))
    return same_quotes and _plain(raised.body) == _plain(ruling.body)


def _plain(text: str) -> str:
    """Return the text without its case, its wrapping or a closing full stop.

    Every other mark counts, as in "> 0" and "< 0".
    """
    return " ".join(text.casefold().split()).removesuffix(".")
