"""Holds the three panes, and keeps them on the same step and the same point."""

from collections.abc import Iterator, Sequence

from rich.text import Text
from textual import on
from textual.message import Message

from drafthouse_tui.debate.state import State
from drafthouse_tui.spec.document import Document
from drafthouse_tui.store.history import Step
from drafthouse_tui.tui.folds import Folds
from drafthouse_tui.tui.layout.tabbed_row import TabbedRow
from drafthouse_tui.tui.point_filter import PointFilter
from drafthouse_tui.tui.render.rows import styled
from drafthouse_tui.tui.widgets.debate_pane import DebatePane
from drafthouse_tui.tui.widgets.models.place import Place
from drafthouse_tui.tui.widgets.spec.overlay import Arrival, live_overlay, step_overlay
from drafthouse_tui.tui.widgets.spec_pane import SpecPane
from drafthouse_tui.tui.widgets.summary_pane import SummaryPane
from drafthouse_tui.tui.widgets.text_view import TextView
from drafthouse_tui.tui.widgets.virtual_view import VirtualView

SETTLING_SECONDS = 0.3
"""How long slow extras wait when a review opens, so that its first frame and keys come first."""


class Panes(TabbedRow[SpecPane | DebatePane | SummaryPane]):
    """Shows one step of a review in the Spec, Debate and Summary panes."""

    class FollowingStopped(Message):
        """Says that the spec no longer follows the debate."""

    def __init__(self) -> None:
        self.spec = SpecPane(plain_seconds=SETTLING_SECONDS)
        self.debate = DebatePane()
        self.summary = SummaryPane()
        super().__init__(
            names={self.spec: "Spec", self.debate: "Debate", self.summary: "Summary"},
            current=self.debate,
        )
        self.state = State()
        """The state as of the step on show."""
        self.is_live = True
        """Whether the panes show the live review, and not an earlier step."""
        self.is_following = True
        """It is turned off when the person scrolls or selects."""
        self.filter = PointFilter()
        self.folds = Folds()

    @property
    def selected(self) -> str | None:
        """Return the ID of the selected point or question."""
        return self.summary.selected

    # What the panes show

    def show(
        self, steps: Sequence[Step], scrubbed_to: int | None, document: Document, arrival: Arrival
    ) -> None:
        """Show the step with that index, or for None the live review. `document` is its spec."""
        step = steps[-1 if scrubbed_to is None else scrubbed_to]
        self.state = step.state
        self.is_live = scrubbed_to is None
        if arrival is Arrival.LIVE:
            overlay = live_overlay(steps, document)
        else:
            overlay = step_overlay(step, document)
        has_just_come = arrival is Arrival.JUST_SCRUBBED
        self.spec.show(document, self.state, self.filter, overlay, go_to_it=has_just_come)
        self.debate.show(steps, scrubbed_to)
        self.summary.show(self.state, self.filter, self.folds)

    def prepare(self, steps: Sequence[Step], index: int, document: Document) -> Iterator[None]:
        """Render what showing this step would need, a piece at each step of the iterator."""
        step = steps[index]
        yield from self.debate.prepare_step(index)
        yield from self.summary.prepare_state(step.state)
        yield from self.spec.prepare_step(document, step.state, step_overlay(step, document))

    def select(self, subject: str | None) -> None:
        """Select a point or a question in every pane. A filter that would hide it is dropped."""
        if self._is_filtered_out(subject):
            self.set_filter(PointFilter())
        for pane in self._all:
            pane.clear_drag()
            pane.select(subject)
        if subject:
            self.stop_following()

    @property
    def follows_debate(self) -> bool:
        """Return whether the spec may scroll by itself, to what the agents are writing about."""
        has_selection = self.selected or self.spec.cursor
        return self.is_following and self.is_live and not has_selection

    @on(VirtualView.Scrolled)
    @on(TextView.SelectionChanged)
    def stop_following(self) -> None:
        """Leave the spec where it is from now on, since the person is reading."""
        if self.is_following:
            self.is_following = False
            self.post_message(self.FollowingStopped())

    def set_filter(self, wanted: PointFilter) -> None:
        """Show only the points that a filter admits. One that it hides is no longer selected."""
        self.filter = wanted
        if self._is_filtered_out(self.selected):
            self.select(None)
        if self.spec.document:
            self.spec.show(self.spec.document, self.state, wanted, self.spec.recorded)
        self.summary.show(self.state, wanted, self.folds)
        self.summary.reveal(0, at_top=True)
        self._arrange_panes()

    def set_folds(self, folds: Folds) -> None:
        """Fold the same threads in the debate and in the summary."""
        self.folds = folds
        self.debate.set_folds(folds)
        self.summary.show(self.state, self.filter, folds)

    def _is_filtered_out(self, subject: str | None) -> bool:
        point = self.state.points.get(subject) if subject else None
        return point is not None and not self.filter.admits(point)

    # How the panes are arranged

    def take_over(self, place: Place) -> None:
        """Go on from where the person had got to on the opening screen."""
        self.spec.scroll_to_position(place.spec_top)
        for pane in self._all:
            if pane.id == place.pane_id and pane is not self.current:
                self.switch_to(pane)

    def _set_title(self, pane: SpecPane | DebatePane | SummaryPane, title: Text) -> None:
        if isinstance(pane, SpecPane):
            pane.set_title(title)
        else:
            super()._set_title(pane, title)

    def _arrange_panes(self) -> None:
        super()._arrange_panes()
        filter_words = styled(f"filter: {self.filter}")
        self.summary.border_subtitle = filter_words if self.filter.is_active else None
