"""Holds the base of the menus that can appear while the person is still typing."""

from collections.abc import Sequence

from drafthouse_tui.tui.deciding.key_guard import KeyGuard
from drafthouse_tui.tui.dialogs.menu import Item, Menu
from drafthouse_tui.tui.render.rows import Caption


class GuardedMenu(Menu):
    """Distrusts keys until it has been on show for a moment. A subclass has `_guard` judge them."""

    def __init__(
        self,
        heading: str,
        items: Sequence[Item],
        above: Sequence[Caption],
        selected: str | None = None,
    ) -> None:
        super().__init__(heading, items, above, selected)
        self._guard = KeyGuard()
        self._guard.note_new_point()

    def begin(self) -> None:
        """Size the box, and start the moment once it has been drawn."""
        super().begin()
        self.call_after_refresh(self._note_shown)

    def _note_shown(self) -> None:
        self._guard.note_keys_drained()
        self._guard.note_change()
