"""Follows a review that another process writes."""

from collections.abc import Iterator

from drafthouse_tui.debate.turn_order import turn_awaiting_client
from drafthouse_tui.engine.progress import CaughtUp, Committed, ProgressEvent
from drafthouse_tui.engine.session import Session
from drafthouse_tui.store.history import Step
from drafthouse_tui.tui.services.alerts import Alerts
from drafthouse_tui.tui.services.jobs import Jobs
from drafthouse_tui.tui.services.scrubber import Scrubber


class Follower:
    """Shows each step that another process adds to the review."""

    def __init__(self, session: Session, jobs: Jobs, scrubber: Scrubber, alerts: Alerts) -> None:
        self._session = session
        self._reader = session.reader
        self._jobs = jobs
        self._scrubber = scrubber
        self._alerts = alerts
        self._last_commit_seen = self._reader.steps[-1].commit
        self._has_writer = False

    @property
    def is_held_elsewhere(self) -> bool:
        """Return whether another process was writing to the review at the last look."""
        return self._session.is_held_elsewhere if self._session.can_serve else self._has_writer

    @property
    def runs_elsewhere(self) -> bool:
        """Return whether the review's going on is up to another process, or to an MCP client."""
        return self.is_held_elsewhere or turn_awaiting_client(self._reader.state) is not None

    async def start(self) -> None:
        """Follow a review that stays read-only here. Any other is followed by its session."""
        self._has_writer = await self._reader.is_running_elsewhere()
        self._jobs.start(self._follow(), "follow")

    def on_progress(self, progress: ProgressEvent) -> None:
        """Show what the session has caught up with, and pass over the steps that it made itself."""
        if isinstance(progress, CaughtUp):
            self._show_new_steps()
        elif isinstance(progress, Committed):
            self._last_commit_seen = progress.step.commit

    async def _follow(self) -> None:
        async for is_running in self._reader.follow():
            self._has_writer = is_running
            if self._reader.steps[-1].commit != self._last_commit_seen:
                self._show_new_steps()
            self._jobs.redraw_bars()

    def _show_new_steps(self) -> None:
        self._alerts.announce_from_elsewhere(self._new_steps())
        self._last_commit_seen = self._reader.steps[-1].commit
        self._scrubber.reload()

    def _new_steps(self) -> Iterator[Step]:
        """Yield the steps that have not been seen yet, the newest first."""
        for step in reversed(self._reader.steps):
            if step.commit == self._last_commit_seen:
                return
            yield step
