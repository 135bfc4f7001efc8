"""Defines how a group of controls says which actions it carries out."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Protocol

from drafthouse_tui.tui.keys import Action


def _always() -> bool:
    return True


@dataclass(frozen=True)
class Handler:
    """Holds the code behind one action."""

    run: Callable[[], Awaitable[None] | None]
    """Carries the action out, or raises `InputError` to say why it cannot."""
    is_available: Callable[[], bool] = _always
    """Says whether a menu or footer that lists the action shows it. Its key works regardless."""


Handlers = Mapping[Action, Handler]


class Controls(Protocol):
    """Carries out a group of related actions."""

    def handlers(self) -> Handlers:
        """Return the handler of each action in the group."""
