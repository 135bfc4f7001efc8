"""What is known about the call under way."""

import time
from dataclasses import dataclass, field

from drafthouse_tui.debate.events import Usage


@dataclass
class Meter:
    context_share: float | None = None
    usage: Usage | None = None
    started: float = field(default_factory=time.monotonic)
    last_heard: float = field(default_factory=time.monotonic)
