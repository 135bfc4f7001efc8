"""Describes what a person asks for on the command line.

It imports nothing heavy, because it is loaded before the first frame.
"""

from dataclasses import dataclass, field
from pathlib import Path

from drafthouse_tui.config.flags import Flags


@dataclass(frozen=True)
class StartReview:
    """Asks for a new review of a spec."""

    spec: Path
    flags: Flags = field(default_factory=Flags)
    fresh: bool = False
    since: str | None = None
    piped: bytes | None = None
    """The spec, if it came on stdin."""
    encoding: str | None = None
    """The spec's encoding, if the person has named it."""
    more: tuple[Path, ...] = ()
    """The other files and folders of the design. Any of these, and `spec`, may be `REF:PATH`."""
    pull_request: str | None = None
    """The number or URL of a pull request. Then `spec` is unused, and `more` narrows the review."""


@dataclass(frozen=True)
class OpenReview:
    """Asks to look at a stored review, or to resume it."""

    folder: Path
    resume_with: Flags | None = None
    """None only looks at it."""


@dataclass(frozen=True)
class Recheck:
    """Asks to take in the author's new draft, and to have the reviewer check it."""

    folder: Path
    flags: Flags = field(default_factory=Flags)
    reference: str | None = None
    """The git ref to read the draft from, in place of where the review's text came from."""
    moved_to: Path | None = None
    """Where the design is now, if it has been moved or renamed."""


@dataclass(frozen=True)
class StartDemo:
    """Asks for the scripted review of the example spec."""


@dataclass(frozen=True)
class WatchWorkspace:
    """Asks to follow a review that another tool is running in a folder."""

    folder: Path


LaunchRequest = StartReview | OpenReview | Recheck | StartDemo
