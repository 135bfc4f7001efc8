"""Keeps the keys that are pressed while a review opens, so that none is lost."""

from collections.abc import Callable

from textual.events import Key

from drafthouse_tui.tui import keys


class TypeAhead:
    """Holds back the keys that the screen on show cannot act on, for the one that follows it."""

    def __init__(self, is_answered: Callable[[str], bool]) -> None:
        self._is_answered = is_answered
        self.held: list[Key] = []

    def hold(self, event: Key) -> bool:
        """Keep a key for later if need be, and tell whether it was kept."""
        # A forwarded key has been let through already, and is on its way back up to the app.
        if event.is_forwarded or any(event.key == row.keys for row in keys.FIXED_ANYWHERE):
            return False
        # Once one key waits, so do all after it: they may be meant for the box that it opens.
        if not self.held and self._is_answered(event.key):
            return False
        self.held.append(event)
        return True
