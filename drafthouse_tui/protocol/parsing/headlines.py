"""Reads a line that is about existing points, such as "### R1-01, R1-02: FIXED"."""

import re
from dataclasses import dataclass
from functools import cached_property

from drafthouse_tui.protocol.moves import Stance
from drafthouse_tui.protocol.parsing import values
from drafthouse_tui.protocol.parsing.decoration import bare, without_lead_in
from drafthouse_tui.protocol.parsing.point_ids import POINT_ID, point_ids

_LEADING_IDS = re.compile(
    rf"(?:(?:point|issue|re):?\s+)?(?P<ids>{POINT_ID}(?:\s*(?:,|&|and|, and)\s*{POINT_ID})*)\b",
    re.IGNORECASE,
)
_VERDICT_THEN_ID = re.compile(rf"(?P<verdict>\w+)\s*[:–—-]\s*(?P<id>{POINT_ID})\.?", re.IGNORECASE)
_UNTICKED_BOX = re.compile(r"\W*\[ \]")
_LEADING_PUNCTUATION = ":–—- "


@dataclass(frozen=True)
class Headline:
    """Holds the points that a line names, and what it says of them."""

    point_ids: tuple[str, ...]
    stance: Stance | None
    rest: str
    """The line after the IDs."""
    remark: str = ""
    """What it says beside the verdict."""

    @cached_property
    def named_points(self) -> frozenset[str]:
        """Return the IDs as a set, since every line under the heading may look one up."""
        return frozenset(self.point_ids)

    @cached_property
    def stances_in_capitals(self) -> frozenset[Stance]:
        """Return the verdicts that stand in the line exactly as the prompt spells them."""
        return frozenset(stance for stance in Stance if stance in self.rest)

    @property
    def message(self) -> str:
        """Return all that follows the IDs, for a line that gives no clear verdict."""
        return self.rest.lstrip(_LEADING_PUNCTUATION)


def read_headline(line: str) -> Headline | None:
    """Read a line that starts with point IDs, or that is only a verdict and then an ID."""
    text = bare(without_lead_in(line))
    if reverse := _VERDICT_THEN_ID.fullmatch(text):
        stance = values.exact_stance(reverse["verdict"])
        if stance is None:
            return None
        return Headline(tuple(point_ids(reverse["id"])), stance, rest="")
    match = _LEADING_IDS.match(text)
    if match is None:
        return None
    rest = text[match.end() :].strip()
    stance = values.read_stance(rest)
    remark = ""
    if stance and len(values.clauses_of(rest)) > 1:
        remark = _without_verdict(rest, stance)
    return Headline(tuple(point_ids(match["ids"])), stance, rest, remark)


def read_verdict_line(line: str) -> Headline | None:
    """Read a line that is no heading as a headline.

    Only a clear verdict that is set off from its ID counts there. Anything else is prose.
    """
    headline = read_headline(line)
    if headline is None or headline.stance is None or _UNTICKED_BOX.match(line):
        return None
    is_set_off = not headline.rest[:1].isalnum() or headline.rest.split()[0].isupper()
    return headline if is_set_off else None


def _without_verdict(text: str, stance: Stance) -> str:
    text = re.sub(rf"^\W*{stance}\W*", "", text, flags=re.IGNORECASE)
    text = re.sub(rf"(?<!\W)\W*+{stance}\W*$", "", text, flags=re.IGNORECASE)
    return text.lstrip(_LEADING_PUNCTUATION)
