"""Runs a screen's background jobs and dialogs, and reports what goes wrong in them."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, TypeVar

from textual.screen import Screen
from textual.timer import Timer
from textual.worker import Worker, WorkerError

from drafthouse_tui.errors import DraftHouseError
from drafthouse_tui.tui.base_app import app_of

_T = TypeVar("_T")


class Jobs:
    """Owns the work that outlasts a key press, so that all of it ends when the screen closes."""

    def __init__(self, screen: Screen[Any], redraw_bars: Callable[[], None]) -> None:
        self.redraw_bars = redraw_bars
        """Brings everything but the panes up to date. It is called after each job."""
        self._screen = screen
        self._app = app_of(screen)
        self._workers: list[Worker[None]] = []
        self._opening_dialog: Awaitable[None] | None = None

    def start(self, job: Awaitable[object], name: str) -> Worker[None]:
        """Run a job in the background, until it ends or the screen closes."""
        worker = self._screen.run_worker(self.run(job), name=name)
        self._workers = [other for other in self._workers if not other.is_finished]
        self._workers.append(worker)
        return worker

    def start_after(self, seconds: float, job: Callable[[], Awaitable[object]], name: str) -> Timer:
        """Start a job after a delay, unless the timer that this returns is stopped first."""
        return self._screen.set_timer(seconds, lambda: self.start(job(), name))

    async def run(self, job: Awaitable[object]) -> None:
        """Wait for a job. An error meant for the person is shown, and a bug ends the app."""
        try:
            await job
        except DraftHouseError as error:
            self._app.toast(str(error), trouble=True)
        except Exception as error:
            self._app.exit(error)
        self.redraw_bars()

    def show_dialog(
        self, dialog: Screen[_T | None], then: Callable[[_T], Awaitable[object]] | None = None
    ) -> None:
        """Open a dialog, and run `then` with its result unless it is cancelled."""

        async def closed(result: _T | None) -> None:
            if then and result is not None:
                await self.run(then(result))

        self._app.clear_notifications()
        self._opening_dialog = self._app.push_screen(dialog, closed)

    async def wait_for_dialog(self) -> None:
        """Wait until a dialog that was just opened can take keys, if there is one."""
        opening = self._opening_dialog
        self._opening_dialog = None
        if opening is not None:
            await opening

    async def close(self) -> None:
        """Cancel every job and wait for it. A call under way is ended, and put on record."""
        for worker in self._workers:
            worker.cancel()
        for worker in self._workers:
            with suppress(WorkerError):
                await worker.wait()
