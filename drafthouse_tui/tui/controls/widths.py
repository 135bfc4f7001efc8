"""Carries out the keys that resize the panes."""

from dataclasses import dataclass
from functools import partial

from drafthouse_tui.errors import InputError
from drafthouse_tui.tui.base_app import BaseApp
from drafthouse_tui.tui.controls.handler import Handler, Handlers
from drafthouse_tui.tui.keys import Action
from drafthouse_tui.tui.layout.widths import SIDE_BY_SIDE_FROM, with_pane_widened
from drafthouse_tui.tui.widgets.panes import Panes

_CELLS_A_PRESS = 4


@dataclass
class WidthControls:
    """Widens and narrows the pane that has the keys, or gives all three their usual widths."""

    app: BaseApp
    panes: Panes

    def handlers(self) -> Handlers:
        """Return the handlers of the keys that resize."""
        return {
            Action.WIDEN: Handler(partial(self._widen, _CELLS_A_PRESS), self._can_resize),
            Action.NARROW: Handler(partial(self._widen, -_CELLS_A_PRESS), self._can_resize),
            Action.RESET_WIDTHS: Handler(self._reset, self._can_resize),
        }

    def _can_resize(self) -> bool:
        return not self.panes.is_tabbed

    def _widen(self, by: int) -> None:
        self._require_side_by_side()
        panes = self.panes
        widths = with_pane_widened(panes.widths, panes.children.index(panes.current), by)
        if widths != panes.widths:
            panes.choose_widths(widths)
        elif by > 0:
            zoom = self.app.key(Action.ZOOM)
            self.app.toast(f"The other panes can get no narrower. {zoom} shows this one alone.")
        else:
            self.app.toast("This pane can get no narrower.")

    def _reset(self) -> None:
        self._require_side_by_side()
        self.panes.choose_widths(None)

    def _require_side_by_side(self) -> None:
        if self.app.size.width < SIDE_BY_SIDE_FROM:
            raise InputError(
                f"In under {SIDE_BY_SIDE_FROM} columns, each pane has the whole width. "
                "Widen the terminal to resize them."
            )
        if self.panes.zoomed:
            zoom = self.app.key(Action.ZOOM)
            raise InputError(f"This pane is zoomed. {zoom} shows all three, to resize them.")
