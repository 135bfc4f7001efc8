"""What a person asks for on the command line. It imports nothing heavy, because it exists before the first frame."""

from dataclasses import dataclass, field
from pathlib import Path

from drafthouse_tui.config.flags import Flags


@dataclass(frozen=True)
class StartReview:
    spec: Path
    flags: Flags = field(default_factory=Flags)
    fresh: bool = False
    since: str | None = None
    piped: bytes | None = None
    """The spec, if it came on stdin."""


@dataclass(frozen=True)
class OpenReview:
    folder: Path
    resume_with: Flags | None = None
    """None only looks at it."""


@dataclass(frozen=True)
class StartDemo:
    pass


@dataclass(frozen=True)
class WatchWorkspace:
    folder: Path


LaunchRequest = StartReview | OpenReview | StartDemo
