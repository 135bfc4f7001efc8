"""Decides when the result is in view, and carries out the keys that show, hide and copy it.

What words and draws the result is imported when it is first shown, so that opening a review does
not wait for it.
"""

from typing import TYPE_CHECKING, Any, NamedTuple

from textual.screen import Screen

from drafthouse_tui.debate.state import State
from drafthouse_tui.debate.turn_order import budget_stop, next_turn
from drafthouse_tui.engine.session import Mode, Session
from drafthouse_tui.spec.document import Span
from drafthouse_tui.store.source import is_of_pull_request, own_file_path
from drafthouse_tui.tui.base_app import app_of
from drafthouse_tui.tui.controls.handler import Handler, Handlers
from drafthouse_tui.tui.keys import Action
from drafthouse_tui.tui.result.next_step import invitation
from drafthouse_tui.tui.services.follower import Follower
from drafthouse_tui.tui.services.jobs import Jobs
from drafthouse_tui.tui.services.scrubber import Scrubber
from drafthouse_tui.tui.widgets.panes import Panes
from drafthouse_tui.tui.widgets.search_bar import SearchBar

if TYPE_CHECKING:
    from drafthouse_tui.tui.result.view import ResultView
    from drafthouse_tui.views.result import Result

# These need none of the panes that the result covers. Every other action puts it away first.
_LEAVE_IT_IN_VIEW = frozenset(
    {
        Action.RESULT,
        Action.APPLY,
        Action.RECHECK,
        Action.EXPORT,
        Action.COMMENTS,
        Action.TAKE_BACK,
        Action.DIFF,
        Action.AUDIT,
        Action.ZOOM,
        Action.ACTIONS,
        Action.PALETTE,
        Action.THEME,
        Action.HELP,
        Action.QUIT,
    }
)
# After these, the result comes back once the person has done what they set out to do.
_DECIDING = frozenset({Action.ESCALATE, Action.BATCH})


class _Attention(NamedTuple):
    """Holds what the person has chosen to look at."""

    selected: str | None = None
    passage: Span | None = None
    scrubbed_to: int | None = None


class ResultControls:
    """Shows the result when the review stops or the person asks, and makes way for other keys."""

    def __init__(
        self,
        screen: Screen[Any],
        session: Session,
        panes: Panes,
        jobs: Jobs,
        scrubber: Scrubber,
        follower: Follower,
        search_bar: SearchBar,
    ) -> None:
        self.is_showing = False
        self.is_due = False
        """Whether the result is to appear by itself, as soon as the person is not busy."""
        self.view: ResultView | None = None
        self._screen = screen
        self._session = session
        self._panes = panes
        self._jobs = jobs
        self._scrubber = scrubber
        self._follower = follower
        self._search_bar = search_bar
        self._attention_when_shown = _Attention()
        self._is_coming_back = False
        """Whether the person left the result only to decide, and no agent has run since."""
        self._state_seen = session.reader.state
        self.has_stopped = self._is_stopped()
        """Whether the review had stopped at the last `update`."""

    def handlers(self) -> Handlers:
        """Return the handler of the key that shows and hides the result."""
        return {Action.RESULT: Handler(self._toggle)}

    def take_key(self, action: Action) -> Handler | None:
        """Make way for an action, and return its handler if the result has one of its own."""
        if self.is_showing and action is Action.COPY:
            return Handler(self._copy)
        if self.is_showing and action is Action.DESELECT:
            return Handler(self._go_back)
        if action in _DECIDING:
            self._is_coming_back = self.is_showing or self._is_coming_back
            self.is_due = self.is_showing or self.is_due
        else:
            # The person has gone on to something else, and the footer offers the result.
            self.is_due = False
            self._is_coming_back = False
        if action not in _LEAVE_IT_IN_VIEW:
            self._put_away()
        return None

    def update(self) -> None:
        """Bring the result up to date, and show it or put it away if the time has come."""
        before = self._state_seen
        had_stopped = self.has_stopped
        self._state_seen = self._session.reader.state
        self.has_stopped = self._is_stopped()
        stops = self.has_stopped and not had_stopped
        goes_on = had_stopped and not self.has_stopped
        if stops or (self.has_stopped and _was_last_decision(before, self._state_seen)):
            self.is_due = not self.is_showing
        if self._session.turn:
            self._is_coming_back = False

        if not self.is_showing:
            if self.is_due and self.has_stopped and not self._is_person_busy():
                self._show(by_itself=True)
        elif goes_on or self._attention() != self._attention_when_shown:
            self._put_away()
        elif stops or before is not self._state_seen:
            self._fill()

    def _is_stopped(self) -> bool:
        """Say whether the review can go no further by itself. A pause is not a stop."""
        session = self._session
        state = session.reader.state
        if session.turn:
            return False
        if next_turn(state) is None or budget_stop(state):
            return True
        if session.mode is Mode.RUNNING:
            return False
        is_idle = session.mode is Mode.IDLE and not self._follower.runs_elsewhere
        return is_idle or state.breakdown is not None

    def _attention(self) -> _Attention:
        panes = self._panes
        return _Attention(panes.selected, panes.spec.cursor, self._scrubber.scrubbed_to)

    def _is_person_busy(self) -> bool:
        """Say whether the person is typing, or reading something that they went to."""
        if not self._screen.is_active or self._search_bar.display:
            return True
        if self._attention() != _Attention():
            return True
        # Deciding scrolls the panes to each point, which is not the person's own reading.
        return self._is_reading_what_it_covers() and not self._is_coming_back

    def _is_reading_what_it_covers(self) -> bool:
        panes = self._panes
        if panes.current.dragged or not panes.debate.following:
            return True
        spec_stays_in_sight = panes.current is panes.spec and panes.debate.display
        if panes.current is panes.debate or spec_stays_in_sight:
            return False
        return not panes.is_following

    def _toggle(self) -> None:
        if self.is_showing:
            self._put_away()
        else:
            self._show(by_itself=False)

    def _show(self, *, by_itself: bool) -> None:
        from drafthouse_tui.tui.result.view import ResultView

        if self.view is None:
            self.view = ResultView(self._panes, self._go_to_point)
            self._screen.mount(self.view)
        self.is_showing = True
        self._is_coming_back = False
        self.is_due = False
        self._attention_when_shown = self._attention()
        self.view.display = True
        self.view.cover_panes()
        self._fill()
        self.view.action_to_start()
        # Someone who is reading the spec goes on scrolling that.
        is_reading_spec = self._panes.spec.has_focus and self.view.is_beside_spec
        if not (by_itself and is_reading_spec):
            self._screen.set_focus(self.view)

    def _go_back(self) -> None:
        app_of(self._screen).clear_notifications()
        self._put_away()

    def _put_away(self) -> None:
        if self.view and self.is_showing:
            self.is_showing = False
            self._screen.set_focus(self._panes.current)
            self.view.display = False

    def _fill(self) -> None:
        if self.view:
            key = app_of(self._screen).key(Action.COMMENTS)
            next_step = invitation(self._session, key) if self.has_stopped else ""
            self.view.show(self._result(), self._session.reader.spec_label, next_step)

    def _result(self) -> "Result":
        from drafthouse_tui.views.result import result_of

        has_own_file = own_file_path(self._session.source) is not None
        # The fixes to a pull request reach its author as suggestions, and are not applied.
        has_own_file = has_own_file and not is_of_pull_request(self._session.source)
        state = self._session.reader.state
        return result_of(state, has_stopped=self.has_stopped, has_own_file=has_own_file)

    def _go_to_point(self, point_id: str) -> None:
        self._put_away()
        self._jobs.start(self._scrubber.select_live(point_id), "load")

    async def _copy(self) -> None:
        from drafthouse_tui.views.result_markdown import result_markdown

        app = app_of(self._screen)
        await app.terminal.copy(result_markdown(self._result(), self._session.reader.spec_label))
        app.toast("Copied the result, as Markdown.")


def _was_last_decision(before: State, now: State) -> bool:
    """Say whether nothing needs the person any more. A deferral can end a review with no turn."""
    return bool(before.needing_person) and not now.needing_person
