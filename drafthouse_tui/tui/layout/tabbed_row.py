"""Decides which panes are in view and which has the keys, and writes their titles or tabs."""

from collections.abc import Mapping
from typing import Generic, TypeVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.widget import Widget

from drafthouse_tui.tui.base_app import app_of
from drafthouse_tui.tui.keys import Action
from drafthouse_tui.tui.layout.pane_row import PaneRow
from drafthouse_tui.tui.layout.widths import SIDE_BY_SIDE_FROM
from drafthouse_tui.tui.render.rows import styled

TITLE_INDENT = 3
"""A border's title comes after its corner, a dash and a space."""

_Pane = TypeVar("_Pane", bound=Widget)


class TabbedRow(PaneRow, Generic[_Pane]):
    """Shows named panes side by side, or when zoomed or narrow one at a time, under tabs."""

    def __init__(self, names: Mapping[_Pane, str], current: _Pane) -> None:
        super().__init__()
        self.current = current
        """The pane that has the keys, or that had them last."""
        self.zoomed = False
        self._all = tuple(names)
        self._names = names

    def compose(self) -> ComposeResult:
        """Yield the panes from left to right."""
        yield from self._all

    def on_mount(self) -> None:
        """Draw the titles, and draw them again whenever the theme changes."""
        self.app.theme_changed_signal.subscribe(self, lambda _: self._arrange_panes())
        self._arrange_panes()

    def toggle_zoom(self) -> None:
        """Give the whole width to the current pane, or share it again."""
        self.zoomed = not self.zoomed
        self._arrange_panes()

    def switch_to(self, pane: _Pane) -> None:
        """Show a pane, and give it the keys."""
        self.current = pane
        self._arrange_panes()
        self.screen.set_focus(pane)

    def bring_into_view(self, pane: _Pane) -> None:
        """Switch to a pane only if it is hidden behind another's tab."""
        if not pane.display:
            self.switch_to(pane)

    def cycle(self, by: int) -> None:
        """Switch to the pane that many to the right, going round at either end."""
        index = self._all.index(self.current) + by
        self.switch_to(self._all[index % len(self._all)])

    def on_resize(self) -> None:
        """Change between tabs and panes side by side, as the width allows."""
        self._arrange_panes()

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        """Make the pane that has taken the focus the current one."""
        for pane in self._all:
            if pane is event.widget and pane.has_focus:
                self.current = pane
                self._arrange_panes()

    def on_click(self, event: events.Click) -> None:
        """Switch to the pane whose tab was clicked, if one was."""
        if not self.is_tabbed or event.screen_y != self.region.y:
            return
        start = self.region.x + TITLE_INDENT
        for pane in self._all:
            end = start + self._tab_of(pane, is_open=False).cell_len
            if start <= event.screen_x < end:
                self.switch_to(pane)
                return
            start = end

    @property
    def is_tabbed(self) -> bool:
        """Tell whether only one pane shows at a time."""
        return self.zoomed or self.app.size.width < SIDE_BY_SIDE_FROM

    def _arrange_panes(self) -> None:
        """Show or hide each pane, and write the words in its border."""
        tabbed = self.is_tabbed
        for pane in self._all:
            pane.display = pane is self.current or not tabbed
            self._set_title(pane, self._tabs(pane) if tabbed else self._title_of(pane))

    def _set_title(self, pane: _Pane, title: Text) -> None:
        pane.border_title = title

    def _title_of(self, pane: _Pane) -> Text:
        palette = app_of(self).palette
        # With no colour, the border cannot show which pane has the keys.
        if palette.colourless and pane is self.current:
            return self._tab_of(pane, is_open=True)
        return styled((self._names[pane], palette.bold))

    def _tabs(self, open_pane: _Pane) -> Text:
        app = app_of(self)
        tabs = styled()
        for pane in self._all:
            tabs.append_text(self._tab_of(pane, is_open=pane is open_pane))
        hint = f"  {app.key(Action.NEXT_PANE)} switches"
        if self.zoomed:
            hint += f", {app.key(Action.ZOOM)} shows all"
        return tabs.append_text(styled((hint, app.palette.muted)))

    def _tab_of(self, pane: _Pane, *, is_open: bool) -> Text:
        palette = app_of(self).palette
        name = self._names[pane]
        if is_open:
            return styled((f"[{name}]", palette.bold))
        return styled((f" {name} ", palette.muted))
