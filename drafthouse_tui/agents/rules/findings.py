"""Defines what a check is, and what it finds."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from drafthouse_tui.agents.rules.prose import Prose
from drafthouse_tui.debate.vocabulary import Priority
from drafthouse_tui.spec.document import Span


class Change(NamedTuple):
    """Replaces a stretch of the spec with new text."""

    span: Span
    text: str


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


@dataclass(frozen=True)
class Check:
    """Describes one kind of fault. All the places where it is found make one point."""

    title: str
    """Also how a point is recognised as this check's in later turns, so it never changes."""
    priority: Priority
    harm: str
    """Why the fault matters. It opens the point's body."""
    find: Callable[[Prose], Iterable[Finding]]
    question: str | None = None
    """What the person is asked. None if there is one right answer."""
    options: tuple[str, ...] = ()
