"""Sets the three panes side by side, on the opening screen and on the review screen alike."""

from collections.abc import Callable
from typing import NamedTuple

from textual import events
from textual.geometry import NULL_OFFSET, NULL_SPACING, Region, Size
from textual.layout import ArrangeResult, Layout, WidgetPlacement
from textual.widget import Widget

from drafthouse_tui.tui.base_app import app_of
from drafthouse_tui.tui.layout.widths import (
    SIDE_BY_SIDE_FROM,
    Widths,
    scaled,
    usual_widths,
    with_border_moved,
    with_room_for_lanes,
)

_LEFT_BUTTON = 1


class _Columns(Layout):
    """Places the panes at exact widths, so that even the first frame at a new size is right."""

    def __init__(self, widths_at: Callable[[int], Widths]) -> None:
        self._widths_at = widths_at

    def arrange(
        self, parent: Widget, children: list[Widget], size: Size, greedy: bool = True
    ) -> ArrangeResult:
        widths = self._widths_at(size.width) if len(children) > 1 else [size.width]
        placements = []
        left = 0
        for pane, width in zip(children, widths, strict=False):
            region = Region(left, 0, width, size.height)
            placements.append(WidgetPlacement(region, NULL_OFFSET, NULL_SPACING, pane))
            left += width
        return placements


class _Grip(NamedTuple):
    """Holds which border the mouse took hold of, in which column, and the widths at that time."""

    border: int
    column: int
    widths: Widths


class PaneRow(Widget):
    """Shows three bordered panes, or one alone, and lets the borders between them be dragged."""

    ALLOW_SELECT = False
    DEFAULT_CSS = """
    PaneRow { height: 1fr; }
    PaneRow > VirtualView {
        border: round $faint;
        border-title-color: $muted;
        border-subtitle-color: $primary;
        &:focus { border: round $primary; border-title-color: $primary; }
    }
    """

    def __init__(self, *panes: Widget) -> None:
        super().__init__(*panes)
        self._columns = _Columns(self._widths_at)
        self._lanes = 1
        self._grip: _Grip | None = None
        self._dragged: Widths | None = None
        """The widths during a drag, which are remembered only when it ends."""

    @property
    def layout(self) -> Layout:
        """Give Textual what places the panes."""
        return self._columns

    @property
    def widths(self) -> Widths:
        """Return the widths that the panes have when they are side by side."""
        return self._widths_at(self.size.width)

    def choose_widths(self, widths: Widths | None) -> None:
        """Give the panes these widths from now on, or for None the usual ones."""
        app_of(self).preferences.keep_widths(list(widths) if widths else None)
        self._place_again()

    def make_room_for_lanes(self, lanes: int) -> None:
        """Widen the Debate pane for this many replies, unless the person has chosen widths."""
        # One reply needs no more room than none, and laying the screen out again is costly.
        lanes = max(1, lanes)
        if lanes != self._lanes:
            self._lanes = lanes
            self._place_again()

    def _place_again(self) -> None:
        # Textual arranges a container afresh only when one of its children asks.
        for pane in self.children:
            pane.refresh(layout=True)

    def _widths_at(self, total: int) -> Widths:
        # A terminal that has just shrunk is laid out once more before the panes become tabs.
        total = max(total, SIDE_BY_SIDE_FROM)
        if chosen := self._dragged or app_of(self).preferences.widths:
            return scaled(chosen, total)
        return with_room_for_lanes(usual_widths(total), self._lanes)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        """Take hold of the border between two panes, if the pointer is on either of its lines."""
        if event.button != _LEFT_BUTTON or len(self.displayed_children) <= 1:
            return
        column = event.screen_x - self.region.x
        for border, start in enumerate(self.widths.borders):
            if column in (start - 1, start):
                self._grip = _Grip(border, event.screen_x, self.widths)
                self.capture_mouse()
                # Letting go over a point would otherwise select it.
                self.suppress_click()

    def on_mouse_move(self, event: events.MouseMove) -> None:
        """Move the border that is held along with the pointer."""
        grip = self._grip
        if grip is None:
            return
        widths = with_border_moved(grip.widths, grip.border, event.screen_x - grip.column)
        if widths != self.widths:
            self._dragged = widths
            self._place_again()

    def on_mouse_up(self) -> None:
        """Let go of the border."""
        self.release_mouse()

    def on_mouse_release(self) -> None:
        """Remember where the border was left, also if a dialog has taken the mouse away."""
        if self._dragged:
            self.choose_widths(self._dragged)
        self._grip = None
        self._dragged = None
