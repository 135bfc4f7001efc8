"""Holds what the status line shows about a call under way."""

import time
from dataclasses import dataclass, field

from drafthouse_tui.models import Usage


@dataclass
class Meter:
    """Tracks the time and the tokens of one call. It changes in place as the reply streams."""

    name: str
    is_consultation: bool
    """Whether the person asked for the call."""
    context_share: float | None = None
    """Roughly how much of the model's context the prompt takes."""
    usage: Usage | None = None
    started: float = field(default_factory=time.monotonic)
    last_heard: float = field(default_factory=time.monotonic)
