"""The Summary pane: point by point, with what needs the person first."""

from drafthouse_tui.debate.state import State
from drafthouse_tui.tui.render.summary import summary_pieces
from drafthouse_tui.tui.widgets.virtual_view import VirtualView


class SummaryPane(VirtualView):
    def __init__(self) -> None:
        super().__init__(id="summary")
        self._state = State()

    def show(self, state: State) -> None:
        self._state = state
        self.set_pieces(summary_pieces(state, self.selected))

    def select(self, point_id: str | None) -> None:
        self.selected = point_id
        self.show(self._state)
        index = next((index for index in range(len(self._pieces)) if self.point_at(index) == point_id), None)
        if point_id and index is not None:
            self.reveal(index)
