"""Keeps the keys that are pressed while a review opens, so that none is lost."""

from collections.abc import Callable

from textual.events import Key, Paste

from drafthouse_tui.tui import keys


class TypeAhead:
    """Holds back the keys that the screen on show cannot act on, for the one that follows it."""

    def __init__(self, is_answered: Callable[[str], bool]) -> None:
        self._is_answered = is_answered
        self.held: list[Key | Paste] = []

    def hold(self, event: Key | Paste) -> bool:
        """Keep a key or a paste for later if need be, and tell whether it was kept."""
        # A forwarded key has been let through already, and is on its way back up to the app.
        if event.is_forwarded or (isinstance(event, Key) and self._acts_at_once(event.key)):
            return False
        self.held.append(event)
        return True

    def _acts_at_once(self, key: str) -> bool:
        if any(key == row.keys for row in keys.FIXED_ANYWHERE):
            return True
        # Once one key waits, so do all after it: they may be meant for the box that it opens.
        return not self.held and self._is_answered(key)
