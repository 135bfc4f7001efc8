"""Holds the widget that shows the result, laid over the Debate and Summary panes."""

from collections.abc import Callable

from drafthouse_tui.tui.render.rows import styled
from drafthouse_tui.tui.result.pieces import result_pieces
from drafthouse_tui.tui.widgets.panes import Panes
from drafthouse_tui.tui.widgets.virtual_view import VirtualView
from drafthouse_tui.views.result import Result

_NARROWEST_BESIDE_THE_SPEC = 56


class ResultView(VirtualView):
    """Shows what came of a review. The panes under it keep their sizes and their places."""

    DEFAULT_CSS = """
    ResultView {
        layer: result;
        background: $background;
        border: round $faint;
        border-title-color: $muted;
        border-title-style: bold;
        &:focus { border: round $primary; border-title-color: $primary; }
    }
    """

    def __init__(self, panes: Panes, go_to_point: Callable[[str], None]) -> None:
        super().__init__(id="result")
        self.border_title = styled("Result")
        self._panes = panes
        self._go_to_point = go_to_point

    def on_mount(self) -> None:
        """Keep to the panes whenever they move, as they do for a zoom or a new width."""
        self.screen.screen_layout_refresh_signal.subscribe(self, lambda _: self.cover_panes())

    def show(self, result: Result, spec_name: str, next_step: str) -> None:
        """Replace what is shown, and keep the place that the person has scrolled to."""
        self.set_pieces(result_pieces(result, spec_name, next_step))

    @property
    def is_beside_spec(self) -> bool:
        """Return whether there is room for it with the Spec pane still in sight."""
        spec = self._panes.spec
        room = self._panes.region.right - spec.region.right
        return spec.display and room >= _NARROWEST_BESIDE_THE_SPEC

    def cover_panes(self) -> None:
        """Take the room to the right of the Spec pane, or else that of all the panes."""
        area = self._panes.region
        left = self._panes.spec.region.right if self.is_beside_spec else area.x
        self.styles.offset = (left, area.y)
        self.styles.width = area.right - left
        self.styles.height = area.height

    def click_piece(self, index: int, *, double: bool) -> None:
        """Go to the point that was clicked, if the piece has one."""
        if point_id := self.subject_at(index):
            self._go_to_point(point_id)
