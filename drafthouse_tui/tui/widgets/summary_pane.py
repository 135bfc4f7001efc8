"""Holds the Summary pane, which goes point by point, with what needs the person first."""

from collections.abc import Iterator
from typing import NamedTuple

from drafthouse_tui.debate.state import State
from drafthouse_tui.tui.folds import Folds
from drafthouse_tui.tui.point_filter import PointFilter
from drafthouse_tui.tui.render.rows import Piece
from drafthouse_tui.tui.render.summary import Detail, summary_pieces, with_arriving
from drafthouse_tui.tui.widgets.text_view import TextView


class _Summary(NamedTuple):
    """Holds the pieces that were made for a state, and all else that they depend on."""

    state: State
    options: tuple[PointFilter, Folds, str | None, str | None]
    pieces: list[Piece]


class SummaryPane(TextView):
    """Lists the points and questions, and shows a whole thread when it is asked to."""

    def __init__(self) -> None:
        super().__init__(id="summary")
        self._state = State()
        self._filter = PointFilter()
        self._folds = Folds()
        self._found: str | None = None
        """The thread in which a search has found something. It is shown whole."""
        self._last_made: _Summary | None = None
        self._arriving: list[str] = []

    @property
    def subjects(self) -> list[str]:
        """Return the IDs of the points and questions, in the order shown."""
        subjects = (self.subject_at(index) for index in range(len(self._pieces)))
        return [subject for subject in subjects if subject]

    def show(self, state: State, wanted: PointFilter, folds: Folds) -> None:
        """Show a state, with those of its points that the filter admits."""
        if folds != self._folds:
            self._found = None
        self._state = state
        self._filter = wanted
        self._folds = folds
        self._update()

    def show_arriving(self, titles: list[str]) -> None:
        """List the points that a streaming reply is raising, above those on record."""
        if titles != self._arriving:
            self._arriving = titles
            self._update()

    def prepare_state(self, state: State) -> Iterator[None]:
        """Render what showing this state would need, a piece at each step of the iterator."""
        return self.prepare(self._pieces_of(state))

    def select(self, subject: str | None) -> None:
        """Say more about a point or a question, and scroll to it."""
        self.selected = subject
        self._found = None
        self._update()
        self.reveal_selected()

    def reveal_selected(self) -> None:
        """Scroll to the selected point or question, if there is one."""
        if not self.selected:
            return
        for index in range(len(self._pieces)):
            if self.subject_at(index) == self.selected:
                self.reveal(index)
                return

    def unfold_piece(self, index: int) -> None:
        """Show the whole of a thread in which a search has found something."""
        self._found = self.subject_at(index)
        self._update()

    def _update(self) -> None:
        pieces = self._pieces_of(self._state)
        if self._arriving:
            pieces = with_arriving(pieces, self._arriving)
        self.set_pieces(pieces)

    def _pieces_of(self, state: State) -> list[Piece]:
        # The last are kept, since `prepare_state` has most likely made them for this very call.
        options = (self._filter, self._folds, self.selected, self._found)
        made = self._last_made
        if made is None or made.state is not state or made.options != options:
            made = _Summary(state, options, summary_pieces(state, self._filter, self._detail_of))
            self._last_made = made
        return made.pieces

    def _detail_of(self, subject: str) -> Detail:
        if subject == self._found or self._folds.gathers(subject):
            return Detail.WHOLE
        return Detail.SELECTED if subject == self.selected else Detail.LISTED
