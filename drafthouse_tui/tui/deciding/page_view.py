"""Holds the decision dialog's view, which keeps an answer in sight while it arrives."""

from drafthouse_tui.tui.render.rows import Piece
from drafthouse_tui.tui.widgets.models.scrolling import Position
from drafthouse_tui.tui.widgets.virtual_view import VirtualView


class PageView(VirtualView):
    """Scrolls through a point's page, whose conversation grows in the middle."""

    def __init__(self) -> None:
        super().__init__()
        self._followed_to: Position | None = None
        """Where following last put the top. If the top is elsewhere, the person has scrolled."""

    def rows_of(self, piece: Piece, width: int) -> int:
        """Return how many rows a piece takes in a view of this width."""
        return len(self._rows_of(piece, width))

    def start_following(self) -> None:
        """Let `follow` scroll, until the person does."""
        self._followed_to = self.top

    def stop_following(self) -> None:
        """Leave the view where it is, whatever arrives."""
        self._followed_to = None

    def follow(self, end: int, height: int) -> None:
        """Scroll just far enough to show the row before the piece whose index is `end`."""
        if self._followed_to != self.top:
            return
        wanted = self._rows.moved(Position(end, 0), -height)
        if wanted > self.top:
            self.scroll_to_position(wanted)
        self._followed_to = self.top
