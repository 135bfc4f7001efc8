"""Holds the view in which one piece is always the chosen one, as in a menu."""

from collections.abc import Sequence
from typing import ClassVar

from textual.binding import BindingType

from drafthouse_tui.tui import keys
from drafthouse_tui.tui.render.rows import Piece
from drafthouse_tui.tui.widgets.virtual_view import VirtualView

_ITEMS_IN_A_PAGE = 10


class ListView(VirtualView):
    """Shows items to choose from. The keys that would scroll a view move the choice instead."""

    BINDINGS: ClassVar[list[BindingType]] = keys.fixed_bindings(keys.FIXED_IN_LIST)

    def __init__(self) -> None:
        super().__init__()
        self._indexes: dict[str, int] = {}
        """The index of each subject's piece, in the order shown."""

    def show(self, pieces: Sequence[Piece], selected: str | None = None) -> None:
        """Show the pieces, and choose `selected` or else the first.

        A piece with no subject, such as a heading, cannot be chosen.
        """
        self._indexes = {
            piece.subject: index for index, piece in enumerate(pieces) if piece.subject is not None
        }
        self.set_pieces(pieces)
        self.choose(selected if selected in self._indexes else self._first_subject)

    def choose(self, subject: str | None) -> None:
        """Make this subject the chosen one, and scroll to it."""
        self.selected = subject
        if subject == self._first_subject:
            # Any heading above it should be seen too.
            self.reveal(0, at_top=True)
        if subject is not None:
            self.reveal(self._indexes[subject])

    def move(self, by: int) -> None:
        """Choose the item that many further down. A move of one wraps around at either end."""
        subjects = list(self._indexes)
        if self.selected is None or self.selected not in subjects:
            return
        index = subjects.index(self.selected) + by
        if abs(by) == 1:
            index %= len(subjects)
        else:
            index = max(0, min(index, len(subjects) - 1))
        self.choose(subjects[index])

    def click_piece(self, index: int, *, double: bool) -> None:
        """Choose the item before the click is announced."""
        if subject := self.subject_at(index):
            self.choose(subject)
        super().click_piece(index, double=double)

    def action_row_up(self) -> None:
        """Choose the item above."""
        self.move(-1)

    def action_row_down(self) -> None:
        """Choose the item below."""
        self.move(1)

    def action_page_up(self) -> None:
        """Choose an item well above."""
        self.move(-_ITEMS_IN_A_PAGE)

    def action_page_down(self) -> None:
        """Choose an item well below."""
        self.move(_ITEMS_IN_A_PAGE)

    def action_to_start(self) -> None:
        """Choose the first item, by a move too long to wrap around."""
        self.move(-len(self._indexes) - 1)

    def action_to_end(self) -> None:
        """Choose the last item, by a move too long to wrap around."""
        self.move(len(self._indexes) + 1)

    @property
    def _first_subject(self) -> str | None:
        return next(iter(self._indexes), None)
