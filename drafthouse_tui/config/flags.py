"""Holds the flags that set a review up. It loads before the first frame, so it stays light."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Flags:
    """Holds the settings as they were typed, before `planning` makes a `Setup` of them.

    None is a flag that was not given, and False one that was given as "none".
    """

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
