"""The Summary pane: point by point, with what needs the person first."""

from collections.abc import Iterator

from drafthouse_tui.debate.state import State
from drafthouse_tui.tui.folds import Folds
from drafthouse_tui.tui.point_filter import PointFilter
from drafthouse_tui.tui.render.rows import Piece
from drafthouse_tui.tui.render.summary import Detail, summary_pieces
from drafthouse_tui.tui.widgets.text_view import TextView


class SummaryPane(TextView):
    def __init__(self) -> None:
        super().__init__(id="summary")
        self._state = State()
        self._filter = PointFilter()
        self._folds = Folds()
        self._found: str | None = None
        self._last: tuple[State, object, list[Piece]] | None = None

    @property
    def subjects(self) -> list[str]:
        """In the order shown."""
        return [
            subject for index in range(len(self._pieces)) if (subject := self.subject_at(index))
        ]

    def show(self, state: State, wanted: PointFilter, folds: Folds) -> None:
        self._found = self._found if folds == self._folds else None
        self._state = state
        self._filter = wanted
        self._folds = folds
        self._update()

    def prepare_state(self, state: State) -> Iterator[None]:
        return self.prepare(self._pieces_of(state))

    def select(self, subject: str | None) -> None:
        self.selected = subject
        self._found = None
        self._update()
        index = next(
            (index for index in range(len(self._pieces)) if self.subject_at(index) == subject), None
        )
        if subject and index is not None:
            self.reveal(index)

    def unfold_piece(self, index: int) -> None:
        self._found = self.subject_at(index)
        self._update()

    def _update(self) -> None:
        self.set_pieces(self._pieces_of(self._state))

    def _pieces_of(self, state: State) -> list[Piece]:
        """The last are kept, for they were most likely prepared for this very call."""
        view = self._filter, self._folds, self.selected, self._found
        if not (self._last and self._last[0] is state and self._last[1] == view):
            self._last = state, view, summary_pieces(state, self._filter, self._detail_of)
        return self._last[2]

    def _detail_of(self, subject: str, is_minor: bool) -> Detail:
        if subject != self._found and self._folds.hides(
            subject, by_default=is_minor and subject != self.selected
        ):
            return Detail.FOLDED
        return Detail.WHOLE if subject in (self.selected, self._found) else Detail.BRIEF
