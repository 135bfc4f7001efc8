"""The three panes, kept on the same step and the same point. A narrow screen shows one at a time."""

from collections.abc import Sequence

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal

from drafthouse_tui.debate.state import State
from drafthouse_tui.engine.history import Step
from drafthouse_tui.spec.document import Document
from drafthouse_tui.tui.render.rows import styled
from drafthouse_tui.tui.widgets.debate_pane import DebatePane
from drafthouse_tui.tui.widgets.spec_pane import SpecPane
from drafthouse_tui.tui.widgets.summary_pane import SummaryPane
from drafthouse_tui.tui.widgets.virtual_view import VirtualView

_SIDE_BY_SIDE_FROM = 120
_NAMES = ("Spec", "Debate", "Summary")


class Panes(Horizontal):
    DEFAULT_CSS = """
    Panes { height: 1fr; }
    Panes > VirtualView {
        width: 1fr;
        height: 1fr;
        border: round $faint;
        border-title-color: $muted;
        &:focus { border: round $primary; border-title-color: $primary; }
    }
    """

    def __init__(self) -> None:
        super().__init__()
        self.spec, self.debate, self.summary = SpecPane(), DebatePane(), SummaryPane()
        self.state = State()
        """As of the step on show."""
        self._all = (self.spec, self.debate, self.summary)
        self._current: VirtualView = self.debate

    @property
    def selected(self) -> str | None:
        return self.summary.selected

    def compose(self) -> ComposeResult:
        yield from self._all

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self._arrange_panes())

    def show(self, steps: Sequence[Step], scrubbed_to: int | None, document: Document) -> None:
        self.state = steps[-1 if scrubbed_to is None else scrubbed_to].state
        self.spec.show(document, self.state)
        self.debate.show(steps, scrubbed_to)
        self.summary.show(self.state)

    def select(self, point_id: str | None) -> None:
        for pane in self._all:
            pane.select(point_id)

    def switch_to(self, pane: VirtualView) -> None:
        self._current = pane
        self._arrange_panes()
        self.screen.set_focus(pane)

    def cycle(self, by: int) -> None:
        index = next(index for index, pane in enumerate(self._all) if pane is self._current)
        self.switch_to(self._all[(index + by) % len(self._all)])

    def on_resize(self) -> None:
        self._arrange_panes()

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if isinstance(event.widget, VirtualView):
            self._current = event.widget

    def _arrange_panes(self) -> None:
        narrow = self.app.size.width < _SIDE_BY_SIDE_FROM
        for pane, name in zip(self._all, _NAMES, strict=True):
            pane.display = pane is self._current or not narrow
            pane.border_title = self._tabs(name) if narrow else styled((name, pane.palette.bold))

    def _tabs(self, current: str) -> Text:
        palette = self.spec.palette
        tabs = ((f"[{name}]", palette.bold) if name == current else (f" {name} ", palette.muted) for name in _NAMES)
        return styled(*tabs, ("  tab switches", palette.muted))
