"""Follows a review that another process writes."""

from collections.abc import Iterator

from drafthouse_tui.engine.reader import Reader
from drafthouse_tui.store.history import Step
from drafthouse_tui.tui.services.alerts import Alerts
from drafthouse_tui.tui.services.jobs import Jobs
from drafthouse_tui.tui.services.scrubber import Scrubber


class Follower:
    """Shows each step that another process adds to a review which is read-only here."""

    def __init__(self, reader: Reader, jobs: Jobs, scrubber: Scrubber, alerts: Alerts) -> None:
        self.runs_elsewhere = False
        """Whether the other process was still there at the last look."""
        self._reader = reader
        self._jobs = jobs
        self._scrubber = scrubber
        self._alerts = alerts
        self._last_commit_seen = reader.steps[-1].commit

    async def start(self) -> None:
        """Find out whether the review is running, and follow it in the background."""
        self.runs_elsewhere = await self._reader.is_running_elsewhere()
        self._jobs.start(self._follow(), "follow")

    async def _follow(self) -> None:
        async for is_running in self._reader.follow():
            self.runs_elsewhere = is_running
            last_commit = self._reader.steps[-1].commit
            if last_commit != self._last_commit_seen:
                self._alerts.announce_from_elsewhere(self._new_steps())
                self._last_commit_seen = last_commit
                self._scrubber.reload()
            self._jobs.redraw_bars()

    def _new_steps(self) -> Iterator[Step]:
        """Yield the steps that have not been seen yet, the newest first."""
        for step in reversed(self._reader.steps):
            if step.commit == self._last_commit_seen:
                return
            yield step
