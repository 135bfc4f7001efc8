"""A view in which one piece is always the chosen one."""

from collections.abc import Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType

from drafthouse_tui.tui.render.rows import Piece
from drafthouse_tui.tui.widgets.virtual_view import VirtualView

_PAGE = 10


class ListView(VirtualView):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j", "row_down", show=False),
        Binding("k", "row_up", show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._indexes: dict[str, int] = {}

    def show(self, pieces: Sequence[Piece], selected: str | None = None) -> None:
        """Pieces with no subject cannot be chosen."""
        self._indexes = {
            piece.subject: index for index, piece in enumerate(pieces) if piece.subject is not None
        }
        self.set_pieces(pieces)
        self.choose(selected if selected in self._indexes else next(iter(self._indexes), None))

    def choose(self, subject: str | None) -> None:
        self.selected = subject
        if subject == next(iter(self._indexes), None):
            self.reveal(0, at_top=True)
        if subject is not None:
            self.reveal(self._indexes[subject])

    def move(self, by: int) -> None:
        """A single step wraps around."""
        if self.selected in (subjects := list(self._indexes)):
            index = subjects.index(self.selected) + by
            self.choose(
                subjects[
                    index % len(subjects) if abs(by) == 1 else max(0, min(index, len(subjects) - 1))
                ]
            )

    def click_piece(self, index: int, *, double: bool) -> None:
        if subject := self.subject_at(index):
            self.choose(subject)
        super().click_piece(index, double=double)

    def action_row_up(self) -> None:
        self.move(-1)

    def action_row_down(self) -> None:
        self.move(1)

    def action_page_up(self) -> None:
        self.move(-_PAGE)

    def action_page_down(self) -> None:
        self.move(_PAGE)

    def action_to_start(self) -> None:
        self.move(-len(self._indexes) - 1)

    def action_to_end(self) -> None:
        self.move(len(self._indexes) + 1)
