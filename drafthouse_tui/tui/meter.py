"""What is known about a call under way."""

import time
from dataclasses import dataclass, field

from drafthouse_tui.models import Usage


@dataclass
class Meter:
    name: str
    is_consultation: bool
    """The person asked for it."""
    context_share: float | None = None
    usage: Usage | None = None
    started: float = field(default_factory=time.monotonic)
    last_heard: float = field(default_factory=time.monotonic)
