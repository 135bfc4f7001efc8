"""What a person asks for on the command line. It imports nothing heavy, because it exists before the first frame."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal


@dataclass(frozen=True)
class Flags:
    """None is a flag that was not given, and False one that was given as "none"."""

    reviewer: Sequence[str] = ()
    lens: Sequence[str] = ()
    pattern: str | None = None
    preset: str | None = None
    supervisor: str | None = None
    judge: str | Literal[False] | None = None
    implementer: str | None = None
    thorough: bool = False
    base_url: str | None = None
    reply_format: str | None = None
    rounds: int | None = None
    fail_on: str | None = None
    budget: float | Literal[False] | None = None
    brief: str | None = None
    context: list[str] | None = None
    source: str | Literal[False] | None = None


@dataclass(frozen=True)
class StartReview:
    spec: Path
    flags: Flags = Flags()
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


Wanted = StartReview | OpenReview | StartDemo
