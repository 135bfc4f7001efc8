"""The three panes, kept on the same step and the same point. A narrow screen shows one at a time."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal

from drafthouse_tui.debate.state import State
from drafthouse_tui.spec.document import Document
from drafthouse_tui.store.history import Step
from drafthouse_tui.tui.base_app import SIDE_BY_SIDE_FROM, app_of
from drafthouse_tui.tui.folds import Folds
from drafthouse_tui.tui.point_filter import PointFilter
from drafthouse_tui.tui.render.pages import Pages
from drafthouse_tui.tui.render.rows import styled
from drafthouse_tui.tui.widgets.debate_pane import DebatePane
from drafthouse_tui.tui.widgets.spec_pane import SpecPane
from drafthouse_tui.tui.widgets.summary_pane import SummaryPane
from drafthouse_tui.tui.widgets.text_view import TextView

_NAMES = ("Spec", "Debate", "Summary")


class Panes(Horizontal):
    DEFAULT_CSS = """
    Panes { height: 1fr; }
    Panes.-panel > #debate { width: 3fr; }
    Panes > VirtualView {
        width: 1fr;
        height: 1fr;
        border: round $faint;
        border-title-color: $muted;
        border-subtitle-color: $primary;
        &:focus { border: round $primary; border-title-color: $primary; }
    }
    """

    def __init__(self) -> None:
        super().__init__()
        self.spec = SpecPane()
        self.debate = DebatePane()
        self.summary = SummaryPane()
        self.state = State()
        """As of the step on show."""
        self.current: TextView = self.debate
        self.filter = PointFilter()
        self.folds = Folds()
        self.zoomed = False
        self._all = (self.spec, self.debate, self.summary)

    @property
    def selected(self) -> str | None:
        return self.summary.selected

    def compose(self) -> ComposeResult:
        yield from self._all

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self._arrange_panes())
        self._arrange_panes()

    def show(self, steps: Sequence[Step], scrubbed_to: int | None, document: Document) -> None:
        self.state = steps[-1 if scrubbed_to is None else scrubbed_to].state
        self.spec.show(document, self.state, self.filter)
        self.debate.show(steps, scrubbed_to)
        self.summary.show(self.state, self.filter, self.folds)

    def prepare(self, steps: Sequence[Step], index: int, document: Document) -> Iterator[None]:
        """Render, in small steps, what showing this one would need."""
        yield from self.debate.prepare_step(index)
        yield from self.summary.prepare_state(steps[index].state)
        yield from self.spec.prepare(Pages(document))

    def select(self, subject: str | None) -> None:
        if (point := self.state.points.get(subject or "")) and not self.filter.admits(point):
            self.set_filter(PointFilter())
        for pane in self._all:
            pane.clear_drag()
            pane.select(subject)

    def set_filter(self, wanted: PointFilter) -> None:
        self.filter = wanted
        if (point := self.state.points.get(self.selected or "")) and not wanted.admits(point):
            self.select(None)
        if self.spec.document:
            self.spec.show(self.spec.document, self.state, wanted)
        self.summary.show(self.state, wanted, self.folds)
        self.summary.action_to_start()
        self._arrange_panes()

    def set_folds(self, folds: Folds) -> None:
        self.folds = folds
        self.debate.set_folds(folds)
        self.summary.show(self.state, self.filter, folds)

    def toggle_zoom(self) -> None:
        self.zoomed = not self.zoomed
        self._arrange_panes()

    def switch_to(self, pane: TextView) -> None:
        self.current = pane
        self._arrange_panes()
        self.screen.set_focus(pane)

    def bring_into_view(self, pane: TextView) -> None:
        if not pane.display:
            self.switch_to(pane)

    def cycle(self, by: int) -> None:
        index = next(index for index, pane in enumerate(self._all) if pane is self.current)
        self.switch_to(self._all[(index + by) % len(self._all)])

    def on_resize(self) -> None:
        self._arrange_panes()

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if isinstance(event.widget, TextView) and event.widget.has_focus:
            self.current = event.widget
            self._arrange_panes()

    def on_click(self, event: events.Click) -> None:
        """On the tabs, which are drawn in the top border."""
        if self._tabbed and event.screen_y == self.region.y:
            ends = list(accumulate((len(name) + 2 for name in _NAMES), initial=self.region.x + 3))
            if 0 < (number := bisect_right(ends, event.screen_x)) <= len(_NAMES):
                self.switch_to(self._all[number - 1])

    @property
    def _tabbed(self) -> bool:
        return self.zoomed or self.app.size.width < SIDE_BY_SIDE_FROM

    def _arrange_panes(self) -> None:
        palette = self.spec.palette
        for pane, name in zip(self._all, _NAMES, strict=True):
            pane.display = pane is self.current or not self._tabbed
            # With no colour, the border cannot show which pane has the keys.
            title = styled(
                (f"[{name}]" if palette.colourless and pane is self.current else name, palette.bold)
            )
            pane.border_title = self._tabs(name) if self._tabbed else title
        self.summary.border_subtitle = (
            styled(f"filter: {self.filter}") if str(self.filter) else None
        )

    def _tabs(self, current: str) -> Text:
        palette = self.spec.palette
        app = app_of(self)
        tabs = (
            (f"[{name}]", palette.bold) if name == current else (f" {name} ", palette.muted)
            for name in _NAMES
        )
        hint = f"  {app.key('next_pane')} switches" + f", {app.key('zoom')} shows all" * self.zoomed
        return styled(*tabs, (hint, palette.muted))
