"""Holds what the status line shows about a call under way."""

import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from drafthouse_tui.debate.vocabulary import CallPurpose
from drafthouse_tui.models import Usage

THINKING = "thinking"


@dataclass
class Meter:
    """Tracks the time and the tokens of one call. It changes in place as the reply streams."""

    name: str
    purpose: CallPurpose
    is_consultation: bool
    """Whether the person asked for the call."""
    context_share: float | None = None
    """Roughly how much of the model's context the prompt takes."""
    usage: Usage | None = None
    busy_with: str = ""
    """What the agent last did, such as `THINKING`, unless that was to write its reply."""
    started: float = field(default_factory=time.monotonic)
    last_heard: float = field(default_factory=time.monotonic)


class Headway(NamedTuple):
    """Counts how far the replies of a turn have got."""

    answered: int = 0
    """How many of the points that are owed an answer have had one begun."""
    owed: int = 0
    raised: int = 0

    @classmethod
    def total(cls, parts: Iterable["Headway"]) -> "Headway":
        """Return the headway of several replies together."""
        return cls(*map(sum, zip(*parts, strict=True)))
