"""What a check is, and what it finds."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from drafthouse_tui.agents.rules.prose import Prose
from drafthouse_tui.debate.vocabulary import Priority
from drafthouse_tui.spec.document import Span


class Change(NamedTuple):
    span: Span
    text: str


@dataclass(frozen=True)
class Finding:
    span: Span
    """What the point quotes."""
    problem: str
    remedies: tuple[Change | None, ...] = ()
    """One for each of the check's options, or the one right answer if it has none."""
    slot: Span | None = None
    """What a person's own words would replace."""
    slot_form: str = "{}"


@dataclass(frozen=True)
class Check:
    title: str
    """Also how a point is recognised as this check's in later turns, so it never changes."""
    priority: Priority
    harm: str
    find: Callable[[Prose], Iterable[Finding]]
    question: str | None = None
    """What the person is asked. None if there is one right answer."""
    options: tuple[str, ...] = ()
