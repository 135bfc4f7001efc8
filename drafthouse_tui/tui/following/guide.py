"""Decides where the Spec pane looks while the agents write, and when it moves on."""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from textual.timer import Timer

from drafthouse_tui.agents.base import Reset, Text
from drafthouse_tui.debate.vocabulary import CallPurpose
from drafthouse_tui.engine.progress import (
    CallStarted,
    Committed,
    MovesMade,
    ProgressEvent,
    RunnerChanged,
    Streamed,
)
from drafthouse_tui.engine.session import Session
from drafthouse_tui.store.history import Step, StepKind
from drafthouse_tui.tui.base_app import app_of
from drafthouse_tui.tui.keys import Action
from drafthouse_tui.tui.widgets.models.meter import Headway
from drafthouse_tui.tui.widgets.panes import Panes
from drafthouse_tui.tui.widgets.spec.overlay import NOTHING, Overlay, step_overlay

if TYPE_CHECKING:
    from drafthouse_tui.tui.following.places import PlacedMove
    from drafthouse_tui.tui.following.streams import Stream

READING_SECONDS = 2.0
"""The spec stays at a place for at least this long after it has gone there, or changed there."""
_LOOKS_EVERY_SECONDS = 0.15
_FOLLOWED = (CallPurpose.TURN, CallPurpose.REPAIR)


class _Stop(NamedTuple):
    """Names one move of one reply."""

    call_key: str
    number: int


class Guide:
    """Lays the streaming replies over the Spec pane, and scrolls it to the move being written.

    Moves that come faster than they can be read are passed over, so that the spec is never far
    behind the debate. They are still marked.
    """

    def __init__(self, session: Session, panes: Panes, redraw_bars: Callable[[], None]) -> None:
        self.headway = Headway()
        """How far the replies under way have got, all together."""
        self._session = session
        self._panes = panes
        self._redraw_bars = redraw_bars
        self._streams: dict[str, Stream] = {}
        self._timer: Timer | None = None
        self._stop: _Stop | None = None
        self._at_stop: PlacedMove | None = None
        self._stops_made: set[_Stop] = set()
        self._last_moved = time.monotonic()
        self._last_commit = session.reader.steps[-1].commit
        self._has_followed_turn = False

    def on_progress(self, progress: ProgressEvent) -> None:
        """Take in one piece of the session's progress. The pane catches up a moment later."""
        match progress:
            case CallStarted() if progress.purpose in _FOLLOWED:
                self._start(progress)
            case Streamed(key, Text(text)) if key in self._streams:
                self._streams[key].add_text(text)
            case Streamed(key, Reset()) if key in self._streams:
                self._start(self._streams[key].call)
            case MovesMade(key, moves) if key in self._streams:
                self._streams[key].set_tool_moves(moves)
            case Committed(key=key, held=held) if key in self._streams and not held:
                # What it proposed stays on show until the panes have the step that records it.
                del self._streams[key]
                return
            case RunnerChanged() if self._streams and self._session.turn is None:
                self._streams.clear()
            case _:
                return
        self._look_soon()

    def refresh(self) -> None:
        """Bring the overlay up to date, now that the panes or the person's wishes have changed."""
        step = self._session.reader.steps[-1]
        if step.commit != self._last_commit and self._panes.state is step.state:
            self._last_commit = step.commit
            self._go_to_recorded_turn(step)
        self._look()

    def resume(self) -> None:
        """Follow the debate again, starting at once with the move that is being written."""
        self._panes.is_following = True
        self._stop = None
        self._stops_made.clear()
        self._last_moved = time.monotonic() - READING_SECONDS
        self._look()

    def _start(self, call: CallStarted) -> None:
        # This loads the readers of replies, which a review that is only opened never needs.
        from drafthouse_tui.tui.following.streams import Stream

        self._streams[call.key] = Stream(call)
        self._stops_made = {stop for stop in self._stops_made if stop.call_key != call.key}
        if self._stop and self._stop.call_key == call.key:
            self._stop = None

    @property
    def _may_move(self) -> bool:
        has_been_read = time.monotonic() - self._last_moved >= READING_SECONDS
        return self._panes.follows_debate and has_been_read

    def _go_to_recorded_turn(self, step: Step) -> None:
        """Show where a turn was, if it did not stream here or came all at once."""
        document = self._panes.spec.document
        if step.kind is not StepKind.TURN or document is None:
            return
        if self._may_move and not self._has_followed_turn:
            place = step_overlay(step, document).first_place
            if place is not None:
                self._panes.spec.show_streaming(NOTHING, go_to=place)
                self._last_moved = time.monotonic()
        self._has_followed_turn = False

    def _look_soon(self) -> None:
        if self._timer is None:
            self._timer = self._panes.set_timer(_LOOKS_EVERY_SECONDS, self._look_on_time)

    def _look_on_time(self) -> None:
        self._timer = None
        # Between a commit and its showing, the overlay would vanish for a frame.
        if not self._panes.is_live or self._panes.state is self._session.reader.state:
            self._look()

    def _look(self) -> None:
        headway = Headway.total(stream.headway() for stream in self._streams.values())
        if headway != self.headway:
            self.headway = headway
            self._redraw_bars()
        spec = self._panes.spec
        on_show = list(self._streams.values()) if self._panes.is_live else []
        titles = [title for stream in on_show for title in stream.new_titles()]
        self._panes.summary.show_arriving(titles)
        if not (on_show and spec.document):
            spec.show_streaming(NOTHING)
            return
        moves: dict[_Stop, PlacedMove] = {}
        for key, stream in self._streams.items():
            for number, move in enumerate(stream.places(spec.document, self._panes.state)):
                moves[_Stop(key, number)] = move
        go_to = self._move_on(moves) if self._panes.follows_debate else None
        spec.show_streaming(self._overlay_of(moves), go_to)

    def _move_on(self, moves: "dict[_Stop, PlacedMove]") -> int | None:
        """Choose the move to look at, and return the offset to scroll to if that has changed."""
        stop = self._next_stop(moves)
        offset = moves[stop].offset if stop else None
        if stop is None:
            return None
        self._look_soon()
        if offset is None:
            self._stop = None
            return None
        grows_in_view = stop == self._stop and self._panes.spec.has_in_view(offset)
        if not (grows_in_view or self._may_move):
            return None
        self._stop = stop
        self._at_stop = moves[stop]
        self._stops_made.add(stop)
        self._last_moved = time.monotonic()
        self._has_followed_turn = True
        return offset

    def _next_stop(self, moves: "dict[_Stop, PlacedMove]") -> _Stop | None:
        """Return the move in view if there is more of it to see, or else the latest one."""
        if self._stop in moves and moves[self._stop] != self._at_stop:
            return self._stop
        latest = {stop.call_key: stop for stop in moves if moves[stop].offset is not None}
        waiting = [stop for stop in latest.values() if stop not in self._stops_made]
        # Of a panel, the reviewer who has been looked at least is next.
        return min(waiting, key=self._stops_made_in_reply, default=None)

    def _stops_made_in_reply(self, stop: _Stop) -> int:
        return sum(made.call_key == stop.call_key for made in self._stops_made)

    def _overlay_of(self, moves: "dict[_Stop, PlacedMove]") -> Overlay:
        from drafthouse_tui.tui.following.places import changes_of

        changes = changes_of(list(moves.values()))
        raised = [move for move in moves.values() if move.point_id is None and move.passages]
        in_view = moves.get(self._stop) if self._stop and self._panes.follows_debate else None
        return Overlay(
            changes=changes,
            new_points=tuple(move.passages[0].start for move in raised),
            passages=in_view.passages if in_view else (),
            caption=self._caption(in_view, has_proposals=bool(changes)),
        )

    def _caption(self, in_view: "PlacedMove | None", *, has_proposals: bool) -> str:
        """Say what the pane is showing, and that it is not yet on record."""
        if not self._panes.follows_debate:
            way_back = f"{app_of(self._panes).key(Action.LIVE)} follows the debate"
            return f"changes are only proposed · {way_back}" if has_proposals else way_back
        if in_view and in_view.changes:
            return f"{in_view.point_id}: proposed, not yet recorded"
        if has_proposals:
            return "changes are only proposed"
        if in_view and in_view.point_id is None:
            return "new point, not yet recorded"
        return ""
