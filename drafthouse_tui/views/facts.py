"""Holds the shape of an entry in words: a verb, a body, labelled facts and a diff."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, unique
from typing import NamedTuple


@unique
class FactKind(Enum):
    """Says what a fact is about. Code tests the member, and the value is only its label."""

    # Of a point or a question.
    LOCATION = "Location"
    SCOPE = "Scope"
    DEPENDS_ON = "Depends on"
    FROM_QUESTION = "From question"
    CARRIED_FROM = "Was"
    QUOTE = "Quote"
    NOT_GROUNDED = "Not grounded"
    CITED_CODE = "Cited lines exist"
    CITATION_NOT_FOUND = "Citation not found"
    FLAGGED = "Flagged"
    OPTION = "Option"
    ASKS_FOR = "Asks"
    ABOUT = "About"
    FOLLOWS = "Follows"
    PROPOSED_FIX = "Proposes"
    PROPOSED_DISMISSAL = "Proposes to dismiss"
    PROPOSED_DEFERRAL = "Proposes to defer"
    HANDED_TO = "To"

    # Of a change to the text.
    EVIDENCE = "Evidence"
    RELIES_ON = "Relies on"
    TAKES_BACK = "Takes back"
    HELD_BACK = "Held back"
    NOT_PROVEN = "Not proven"
    DECIDES = "Decides"
    CONFIRMED_CHOICE = "Choice"
    TAKEN_BACK_BY = "By"
    CHANGED_BY = "Changed by"
    SECTIONS = "In"
    APPLIED = "Fixes"
    LEFT_OUT = "Left out"

    # Of a link to another point.
    REPEATS = "Repeats"
    LOOKS_LIKE = "Looks like"
    EARLIER_RULING = "Which the person"
    EARLIER_POINT = "Point"
    LINK_REASON = "Because"

    # Of what the judge says.
    FIRST_ORDER = "Asked one way"
    SECOND_ORDER = "Asked the other way"
    CLAIM = "Claim"

    # Of the settings.
    SPEC = "Spec"
    PATTERN = "Pattern"
    REVIEWER = "Reviewer"
    IMPLEMENTER = "Implementer"
    SUPERVISOR = "Supervisor"
    JUDGE = "Judge"
    LIMITS = "Limits"

    # Of a call to an agent.
    FAULT = "Fault"
    USAGE = "Used"

    # Of several kinds of event.
    WHY = "Why"
    ORIGIN = "From"


@dataclass(frozen=True, slots=True)
class Fact:
    """Holds one labelled detail of an entry, such as "Location: §3".

    It unpacks as `label, text`, for code that only prints it.
    """

    kind: FactKind
    text: str
    number: int | None = None
    """Tells it from others of its kind, as in "Option 2"."""

    @property
    def label(self) -> str:
        """Return the words that stand before the text."""
        if self.number is None:
            return self.kind.value
        return f"{self.kind.value} {self.number}"

    def __iter__(self) -> Iterator[str]:
        return iter((self.label, self.text))


class Wording(NamedTuple):
    """Holds an entry in words, for Markdown, a prompt or the screen to lay out.

    Any field may hold text from an agent or a spec, so whoever shows it must escape it.
    """

    verb: str
    """What happened, such as "fixed" or "fix not proven"."""
    body: str = ""
    """What the agent or the person wrote."""
    facts: tuple[Fact, ...] = ()
    diff: str = ""
    abbreviation: str = ""
    """Stands in for a verb that is too long to list with others."""

    @property
    def short_verb(self) -> str:
        """Return the verb as a tally or the timeline lists it."""
        return self.abbreviation or self.verb
