"""Holds the timeline, whose marker can be clicked or dragged to any step."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from rich.segment import Segment
from textual import events
from textual.message import Message
from textual.timer import Timer

from drafthouse_tui.debate.turn_order import Turn
from drafthouse_tui.store.history import Step
from drafthouse_tui.tui.render.linked_row import LinkedRow
from drafthouse_tui.tui.render.rows import Row, one_row, styled
from drafthouse_tui.tui.timeline.caption import GAUGE_CELLS, StopCaption, position_on_gauge
from drafthouse_tui.tui.timeline.rounds import rounds_of
from drafthouse_tui.tui.timeline.spacing import LongTrack, Slot, whole_track
from drafthouse_tui.tui.timeline.stops import StepIndex
from drafthouse_tui.tui.timeline.track import MORE_AFTER, Track
from drafthouse_tui.tui.widgets.canvas import Canvas, Line

_LEFT_BUTTON = 1
# A window shows this many stops on either side of the marker, at the least.
_STOPS_BESIDE_MARKER = 2
_SECONDS_A_STEP_BEYOND_WINDOW = 0.15


class _Handle(Enum):
    """Names what the mouse is dragging along."""

    TRACK = auto()
    GAUGE = auto()


class Timeline(Canvas):
    """Shows the steps of a review by round, and says which of them the panes are at."""

    DEFAULT_CSS = "Timeline { height: 2; padding: 0 0 0 1; }"

    @dataclass
    class Chosen(Message):
        """Says that the person chose a step. The turn under way comes after the last step."""

        step: int

    def __init__(self) -> None:
        super().__init__()
        self._index = StepIndex()
        self._scrubbed_to: int | None = None
        self._turn: Turn | None = None
        self._selected: str | None = None
        self._rounds: list[int] = []
        self._whole: list[Slot] = []
        """The slot of every stop, or none if they do not all fit."""
        self._long_track = LongTrack(self._rounds)
        self._in_view = range(0)
        self._track = LinkedRow()
        self._description = LinkedRow()
        self._held: _Handle | None = None
        self._pointer = 0
        self._last_chosen: int | None = None
        self._edge_timer: Timer | None = None

    def show(
        self,
        steps: Sequence[Step],
        scrubbed_to: int | None,
        turn: Turn | None,
        selected: str | None,
    ) -> None:
        """Show the steps and any turn under way, with the thread of the `selected` point.

        The marker is on the step with the index `scrubbed_to`, or for None on the last stop.
        """
        same_stops = steps is self._index.steps and turn == self._turn
        if same_stops and (scrubbed_to, selected) == (self._scrubbed_to, self._selected):
            return
        self._scrubbed_to = scrubbed_to
        self._turn = turn
        self._selected = selected
        if not same_stops:
            self._index.update(steps)
            self._rounds = rounds_of(steps, turn)
            self._long_track = LongTrack(self._rounds)
            self._space_stops()
        self._draw()

    def on_mount(self) -> None:
        """Draw again whenever the theme changes."""
        self.app.theme_changed_signal.subscribe(self, lambda _: self._draw())

    def on_resize(self) -> None:
        """Share the new width among the stops."""
        self._space_stops()
        self._draw()

    # Drawing

    @property
    def _room(self) -> int:
        # The canvas keeps its last cell free.
        return self.size.width - 1

    @property
    def _last(self) -> int:
        return len(self._rounds) - 1

    def _space_stops(self) -> None:
        if self._rounds:
            self._whole = whole_track(self._rounds, self._index.label, self._room)

    def _draw(self) -> None:
        if not self._rounds or self._room <= 0:
            return
        current = self._last if self._scrubbed_to is None else min(self._scrubbed_to, self._last)
        self.paint([Line(self._track_row(current)), Line(self._caption_row(current))])

    def _track_row(self, current: int) -> Row:
        slots = self._whole or self._window(current)
        self._in_view = range(slots[0].position, slots[-1].position + 1)
        underlined = {move.step for move in self._index.thread(self._selected)}
        track = Track(self._index, self._rounds, current, underlined, self.palette)
        self._track = track.row(slots)
        return [Segment(words, style) for words, style in self._track.parts]

    def _window(self, current: int) -> list[Slot]:
        # A window that moved under the pointer would choose yet another step.
        beside = 0 if self._held is _Handle.TRACK else _STOPS_BESIDE_MARKER
        wanted = range(current - beside, current + beside + 1)
        room = self._room - len(MORE_AFTER)
        return self._long_track.window(self._in_view.start, wanted, room)

    def _caption_row(self, current: int) -> Row:
        caption = StopCaption(self._index, current, self._turn, self.palette)
        place = caption.place(self._room, with_gauge=not self._whole)
        room = max(0, self._room - place.width)
        self._description = caption.description(self._selected, room)
        description = one_row(styled(*self._description.parts), room)
        left = Segment.adjust_line_length(description, room)
        return left + [Segment(words, style) for words, style in place.parts]

    # The mouse

    def on_mouse_down(self, event: events.MouseDown) -> None:
        """Go to the step under the pointer, and on the track or the gauge begin to drag."""
        if event.button != _LEFT_BUTTON or not self._rounds:
            return
        self._pointer = event.screen_x - self.content_region.x
        self._last_chosen = None
        if event.screen_y == self.region.y:
            self._take_hold(_Handle.TRACK)
        elif not self._whole and self._pointer >= self._room - GAUGE_CELLS:
            self._take_hold(_Handle.GAUGE)
        elif (position := self._description.position_at(self._pointer)) is not None:
            self._choose(position)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        """Scrub along with a drag, wherever on the screen the pointer goes."""
        column = event.screen_x - self.content_region.x
        if self._held and column != self._pointer:
            self._pointer = column
            self._follow_pointer()

    def on_mouse_up(self) -> None:
        """Let go of the marker."""
        self.release_mouse()

    def on_mouse_release(self) -> None:
        """End the drag, also if a dialog has taken the mouse away."""
        self._held = None
        if self._edge_timer:
            self._edge_timer.stop()

    def _take_hold(self, handle: _Handle) -> None:
        self.on_mouse_release()
        self._held = handle
        self.capture_mouse()
        self._follow_pointer()
        if not self._whole:
            # A pointer that rests beyond an end of the window keeps the marker moving.
            self._edge_timer = self.set_interval(
                _SECONDS_A_STEP_BEYOND_WINDOW, self._follow_pointer
            )

    def _follow_pointer(self) -> None:
        if self._held is _Handle.GAUGE:
            cell = self._pointer - (self._room - GAUGE_CELLS)
            self._choose(position_on_gauge(cell, self._last))
        elif self._held is _Handle.TRACK:
            self._choose(self._position_on_track())

    def _position_on_track(self) -> int:
        """Return the position under the pointer, or beyond the track the next one out of view."""
        position = self._track.position_at(self._pointer)
        if position is not None:
            return position
        if self._pointer < self._track.width // 2:
            return max(0, self._in_view.start - 1)
        return min(self._in_view.stop, self._last)

    def _choose(self, position: int) -> None:
        if position != self._last_chosen:
            self._last_chosen = position
            self.post_message(self.Chosen(position))
