"""Defines what a check is, and what it finds."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from drafthouse_tui.agents.rules.design import DesignProse
from drafthouse_tui.agents.rules.prose import Prose
from drafthouse_tui.debate.vocabulary import Priority
from drafthouse_tui.spec.document import Span


class Change(NamedTuple):
    """Replaces a stretch of the spec with new text."""

    span: Span
    text: str

    def moved(self, characters: int) -> "Change":
        """Return the same change, this much further into the text."""
        return Change(self.span.moved(characters), self.text)


@dataclass(frozen=True)
class Finding:
    """Describes one place where a check found its fault, and the ways to mend it."""

    span: Span
    """What the point quotes."""
    problem: str
    remedies: tuple[Change | None, ...] = ()
    """One for each of the check's options, or the one right answer if it has none.

    None stands for an option that cannot be carried out here.
    """
    slot: Span | None = None
    """What a person's own words would replace."""
    slot_form: str = "{}"
    """A format string that sets those words off from the text around them."""

    def moved(self, characters: int) -> "Finding":
        """Return the same finding, this much further into the text."""
        return replace(
            self,
            span=self.span.moved(characters),
            remedies=tuple(change and change.moved(characters) for change in self.remedies),
            slot=self.slot and self.slot.moved(characters),
        )


@dataclass(frozen=True, kw_only=True)
class Check(ABC):
    """Describes one kind of fault. All the places where it is found make one point."""

    title: str
    """Also how a point is recognised as this check's in later turns, so it never changes."""
    priority: Priority
    harm: str
    """Why the fault matters. It opens the point's body."""
    question: str | None = None
    """What the person is asked. None if there is one right answer."""
    options: tuple[str, ...] = ()

    @abstractmethod
    def findings_in(self, design: DesignProse) -> list[Finding]:
        """Return each place where the design has this fault, by offsets in its whole text."""


@dataclass(frozen=True, kw_only=True)
class DocumentCheck(Check):
    """Looks for its fault in each document by itself."""

    find: Callable[[Prose], Iterable[Finding]]

    def findings_in(self, design: DesignProse) -> list[Finding]:
        """Return the findings of one document after another."""
        return [
            finding.moved(file.offset)
            for file, prose in design.prose.items()
            for finding in self.find(prose)
        ]


@dataclass(frozen=True, kw_only=True)
class DesignCheck(Check):
    """Looks for a fault that depends on what the other documents say."""

    find: Callable[[DesignProse], Iterable[Finding]]

    def findings_in(self, design: DesignProse) -> list[Finding]:
        """Return the findings in the order of the text."""
        return sorted(self.find(design), key=lambda finding: finding.span)
