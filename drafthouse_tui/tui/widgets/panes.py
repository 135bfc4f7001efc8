"""Holds the three panes, and keeps them on the same step and the same point."""

from collections.abc import Iterator, Sequence

from rich.text import Text
from textual import events
from textual.app import ComposeResult

from drafthouse_tui.debate.state import State
from drafthouse_tui.spec.document import Document
from drafthouse_tui.store.history import Step
from drafthouse_tui.tui.base_app import app_of
from drafthouse_tui.tui.folds import Folds
from drafthouse_tui.tui.keys import Action
from drafthouse_tui.tui.pane_row import SIDE_BY_SIDE_FROM, PaneRow
from drafthouse_tui.tui.point_filter import PointFilter
from drafthouse_tui.tui.render.rows import styled
from drafthouse_tui.tui.render.spec_pieces import SpecPieces
from drafthouse_tui.tui.widgets.debate_pane import DebatePane
from drafthouse_tui.tui.widgets.models.place import Place
from drafthouse_tui.tui.widgets.spec_pane import SpecPane
from drafthouse_tui.tui.widgets.summary_pane import SummaryPane
from drafthouse_tui.tui.widgets.text_view import TextView

SETTLING_SECONDS = 0.3
"""How long slow extras wait when a review opens, so that its first frame and keys come first."""
# A border's title comes after its corner, a dash and a space.
_TITLE_INDENT = 3


class Panes(PaneRow):
    """Lays out the Spec, Debate and Summary panes.

    When zoomed, or on a narrow screen, it shows one at a time, with tabs in its top border.
    """

    DEFAULT_CSS = "Panes.-panel > #debate { width: 96fr; }"

    def __init__(self) -> None:
        super().__init__()
        self.spec = SpecPane(plain_seconds=SETTLING_SECONDS)
        self.debate = DebatePane()
        self.summary = SummaryPane()
        self.state = State()
        """The state as of the step on show."""
        self.current: TextView = self.debate
        """The pane that has the keys, or that had them last."""
        self.filter = PointFilter()
        self.folds = Folds()
        self.zoomed = False
        self._all = (self.spec, self.debate, self.summary)
        self._names: dict[TextView, str] = {
            self.spec: "Spec",
            self.debate: "Debate",
            self.summary: "Summary",
        }

    @property
    def selected(self) -> str | None:
        """Return the ID of the selected point or question."""
        return self.summary.selected

    def compose(self) -> ComposeResult:
        """Yield the panes from left to right."""
        yield from self._all

    def on_mount(self) -> None:
        """Draw the titles, and draw them again whenever the theme changes."""
        self.app.theme_changed_signal.subscribe(self, lambda _: self._arrange_panes())
        self._arrange_panes()

    # What the panes show

    def show(self, steps: Sequence[Step], scrubbed_to: int | None, document: Document) -> None:
        """Show the step with that index, or for None the live review. `document` is its spec."""
        self.state = steps[-1 if scrubbed_to is None else scrubbed_to].state
        self.spec.show(document, self.state, self.filter)
        self.debate.show(steps, scrubbed_to)
        self.summary.show(self.state, self.filter, self.folds)

    def prepare(self, steps: Sequence[Step], index: int, document: Document) -> Iterator[None]:
        """Render what showing this step would need, a piece at each step of the iterator."""
        yield from self.debate.prepare_step(index)
        yield from self.summary.prepare_state(steps[index].state)
        yield from self.spec.prepare(SpecPieces(document))

    def select(self, subject: str | None) -> None:
        """Select a point or a question in every pane. A filter that would hide it is dropped."""
        if self._is_filtered_out(subject):
            self.set_filter(PointFilter())
        for pane in self._all:
            pane.clear_drag()
            pane.select(subject)

    def set_filter(self, wanted: PointFilter) -> None:
        """Show only the points that a filter admits. One that it hides is no longer selected."""
        self.filter = wanted
        if self._is_filtered_out(self.selected):
            self.select(None)
        if self.spec.document:
            self.spec.show(self.spec.document, self.state, wanted)
        self.summary.show(self.state, wanted, self.folds)
        self.summary.action_to_start()
        self._arrange_panes()

    def set_folds(self, folds: Folds) -> None:
        """Fold the same threads in the debate and in the summary."""
        self.folds = folds
        self.debate.set_folds(folds)
        self.summary.show(self.state, self.filter, folds)

    def _is_filtered_out(self, subject: str | None) -> bool:
        point = self.state.points.get(subject) if subject else None
        return point is not None and not self.filter.admits(point)

    # Which panes are in view

    def toggle_zoom(self) -> None:
        """Give the whole width to the current pane, or share it again."""
        self.zoomed = not self.zoomed
        self._arrange_panes()

    def switch_to(self, pane: TextView) -> None:
        """Show a pane, and give it the keys."""
        self.current = pane
        self._arrange_panes()
        self.screen.set_focus(pane)

    def take_over(self, place: Place) -> None:
        """Go on from where the person had got to on the opening screen."""
        self.spec.scroll_to_position(place.spec_top)
        for pane in self._all:
            if pane.id == place.pane_id and pane is not self.current:
                self.switch_to(pane)

    def bring_into_view(self, pane: TextView) -> None:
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
        if isinstance(event.widget, TextView) and event.widget.has_focus:
            self.current = event.widget
            self._arrange_panes()

    def on_click(self, event: events.Click) -> None:
        """Switch to the pane whose tab was clicked, if one was."""
        if not self._tabbed or event.screen_y != self.region.y:
            return
        start = self.region.x + _TITLE_INDENT
        for pane in self._all:
            end = start + self._tab_of(pane, is_open=False).cell_len
            if start <= event.screen_x < end:
                self.switch_to(pane)
                return
            start = end

    @property
    def _tabbed(self) -> bool:
        return self.zoomed or self.app.size.width < SIDE_BY_SIDE_FROM

    def _arrange_panes(self) -> None:
        """Show or hide each pane, and write the words in its border."""
        tabbed = self._tabbed
        for pane in self._all:
            pane.display = pane is self.current or not tabbed
            pane.border_title = self._tabs(pane) if tabbed else self._title_of(pane)
        filter_words = styled(f"filter: {self.filter}")
        self.summary.border_subtitle = filter_words if self.filter.is_active else None

    def _title_of(self, pane: TextView) -> Text:
        palette = app_of(self).palette
        # With no colour, the border cannot show which pane has the keys.
        if palette.colourless and pane is self.current:
            return self._tab_of(pane, is_open=True)
        return styled((self._names[pane], palette.bold))

    def _tabs(self, open_pane: TextView) -> Text:
        app = app_of(self)
        tabs = styled()
        for pane in self._all:
            tabs.append_text(self._tab_of(pane, is_open=pane is open_pane))
        hint = f"  {app.key(Action.NEXT_PANE)} switches"
        if self.zoomed:
            hint += f", {app.key(Action.ZOOM)} shows all"
        return tabs.append_text(styled((hint, app.palette.muted)))

    def _tab_of(self, pane: TextView, *, is_open: bool) -> Text:
        palette = app_of(self).palette
        name = self._names[pane]
        if is_open:
            return styled((f"[{name}]", palette.bold))
        return styled((f" {name} ", palette.muted))
