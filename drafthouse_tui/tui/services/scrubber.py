"""Keeps the panes on the step that the person has chosen."""

import asyncio
import gc
from contextlib import suppress

from textual.cache import LRUCache
from textual.timer import Timer

from drafthouse_tui.engine.session import Session
from drafthouse_tui.errors import DraftHouseError
from drafthouse_tui.spec.document import Document
from drafthouse_tui.store.history import Step
from drafthouse_tui.tui.following.guide import Guide
from drafthouse_tui.tui.services.jobs import Jobs
from drafthouse_tui.tui.widgets.panes import Panes
from drafthouse_tui.tui.widgets.spec.overlay import Arrival

# The look-ahead waits this long, so that it does not hold up the painting of the step on show.
_PAINTING_SECONDS = 0.04
_SLOW_LOAD_SECONDS = 0.03
_DOCUMENTS_KEPT = 4


class Scrubber:
    """Holds the position on the timeline, and loads the step at that position into the panes."""

    def __init__(self, session: Session, panes: Panes, jobs: Jobs, guide: Guide) -> None:
        self.scrubbed_to: int | None = None
        """The index of the step that was asked for, or None to follow the live review."""
        self.on_show = session.reader.steps[-1]
        """The step that the panes hold. It lags `scrubbed_to` while one loads."""
        self._session = session
        self._reader = session.reader
        self._panes = panes
        self._jobs = jobs
        self._guide = guide
        self._is_loading = False
        self._arrival = Arrival.LIVE
        self._direction = -1
        self._look_ahead_timer: Timer | None = None
        self._documents_by_version: LRUCache[int, Document] = LRUCache(_DOCUMENTS_KEPT)

    @property
    def position(self) -> int:
        """Return where the marker is on the timeline."""
        return self.live_position if self.scrubbed_to is None else self.scrubbed_to

    @property
    def live_position(self) -> int:
        """Return the timeline's last stop. A turn that streams is a stop after the last commit."""
        last_commit = len(self._reader.steps) - 1
        return last_commit if self._session.turn is None else last_commit + 1

    @property
    def step_index(self) -> int:
        """Return the index of the step at the marker, or of the last one while a turn streams."""
        return min(self.position, len(self._reader.steps) - 1)

    def scrub_to(self, position: int) -> None:
        """Move the marker. At the last stop or past it, the panes follow the live review."""
        self._direction = 1 if position > self.position else -1
        position = max(0, position)
        self.scrubbed_to = position if position < self.live_position else None
        is_turn_under_way = self.scrubbed_to is None and self._session.turn is not None
        self._arrival = Arrival.LIVE if is_turn_under_way else Arrival.JUST_SCRUBBED
        self.update_panes()

    def go_live(self) -> None:
        """Return to the live review, with the Debate at its end and the spec following it."""
        if self._session.turn:
            self._panes.select(None)
        self.leave_history()
        self._guide.resume()

    def leave_history(self) -> None:
        """Return to the live review, with the Debate at its end. The selection stays."""
        self.scrubbed_to = None
        self._arrival = Arrival.LIVE
        self._panes.debate.action_to_end()
        self.update_panes()

    def update_panes(self) -> None:
        """Show the step at the marker, at once if it is cached, and otherwise when it has loaded.

        Keys repeat faster than a step loads, so only the last one asked for is loaded.
        """
        if self._is_loading or self._show_if_cached():
            self._jobs.redraw_bars()
        else:
            self._is_loading = True
            self._jobs.start(self._load_in_background(), "load")

    async def load_panes(self) -> None:
        """Show the step at the marker, and return once the panes hold it."""
        while not self._show_if_cached():
            await self._fetch(self._reader.steps[self.step_index])

    async def select_live(self, subject: str | None) -> None:
        """Return to the live review, and select a point or a question there.

        With None, the person has finished with their selection, so the spec follows the debate.
        """
        self.scrubbed_to = None
        self._arrival = Arrival.LIVE
        await self.load_panes()
        self._panes.select(subject)
        if subject is None:
            self._guide.resume()

    def reload(self) -> None:
        """Start afresh after another process has written, which may have replaced any step."""
        if self.scrubbed_to is not None and self.scrubbed_to >= len(self._reader.steps):
            self.scrubbed_to = None
        self._documents_by_version.clear()
        self.update_panes()

    async def _load_in_background(self) -> None:
        # The bars are redrawn when this job ends, in one frame with the panes. Only a slow load
        # gives them an earlier frame, since the panes would have to wait for the one after it.
        loop = asyncio.get_running_loop()
        early_redraw = loop.call_later(_SLOW_LOAD_SECONDS, self._jobs.redraw_bars)
        try:
            await self.load_panes()
        finally:
            early_redraw.cancel()
            self._is_loading = False

    def _show_if_cached(self) -> bool:
        steps = self._reader.steps
        index = self.scrubbed_to
        step = steps[-1 if index is None else index]
        document = self._documents_by_version.get(step.version)
        if document is None:
            return False
        has_moved_on = index is None and step.commit != self.on_show.commit
        if has_moved_on and self._arrival is Arrival.SCRUBBED:
            self._arrival = Arrival.LIVE
        self.on_show = step
        self._panes.show(steps, index, document, self._arrival)
        if self._arrival is Arrival.JUST_SCRUBBED:
            self._arrival = Arrival.SCRUBBED
        self._guide.refresh()
        if self._look_ahead_timer:
            self._look_ahead_timer.stop()
        if index is not None:
            self._look_ahead_timer = self._jobs.start_after(
                _PAINTING_SECONDS, lambda: self._look_ahead(index), "ahead"
            )
        return True

    async def _fetch(self, step: Step) -> Document:
        document = self._documents_by_version.get(step.version)
        if document is None:
            document = await self._reader.document_at(step)
            self._documents_by_version[step.version] = document
        return document

    async def _look_ahead(self, index: int) -> None:
        """Prepare the next step in the person's direction, for as long as they stay on this one."""
        steps = self._reader.steps
        ahead = index + self._direction
        if not 0 <= ahead < len(steps):
            return
        with suppress(DraftHouseError):
            document = await self._fetch(steps[ahead])
            for _ in self._panes.prepare(steps, ahead, document):
                await asyncio.sleep(0)
                if self.scrubbed_to != index:
                    return
            _collect_garbage_early()


def _collect_garbage_early() -> None:
    """Do now the collection that is next due, which would otherwise fall within the next key.

    An older generation is left for its turn. Collecting it sooner would make long-lived garbage of
    all that is still on screen.
    """
    is_older_due = gc.get_count()[1] > gc.get_threshold()[1]
    gc.collect(generation=1 if is_older_due else 0)
