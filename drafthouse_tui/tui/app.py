"""The app. It only composes and routes, and imports nothing heavy until its first frame is up."""

import asyncio
import signal
from contextlib import ExitStack, suppress
from importlib import import_module
from typing import TYPE_CHECKING

from textual.screen import Screen

from drafthouse_tui.errors import DraftHouseError, InputError
from drafthouse_tui.files.home import config_path
from drafthouse_tui.files.reading import read_toml
from drafthouse_tui.spec.document import Document
from drafthouse_tui.tui.base_app import BaseApp
from drafthouse_tui.tui.screens.opening import OpeningScreen
from drafthouse_tui.tui.themes import DARK

if TYPE_CHECKING:
    from drafthouse_tui.engine.start.requests import LaunchRequest, WatchWorkspace
    from drafthouse_tui.engine.start.starting import OpenedReview
    from drafthouse_tui.store.record import Record


class DraftHouseApp(BaseApp):
    """It exits with the exception that stopped it, if one did."""

    def __init__(
        self,
        request: "LaunchRequest | WatchWorkspace | OpenedReview | None",
        preview: Document | None = None,
    ) -> None:
        super().__init__(_configured_theme())
        self.last_record: Record | None = None
        self.leftovers = ExitStack()
        """What must be closed however the app ends."""
        self._request = request
        self._preview = preview

    def get_default_screen(self) -> Screen[None]:
        return OpeningScreen(self._preview)

    def on_ready(self) -> None:
        self.call_after_refresh(lambda: self.run_worker(self._follow(), name="flow"))

    async def _follow(self) -> None:
        try:
            await asyncio.to_thread(import_module, "drafthouse_tui.tui.flow")
            from drafthouse_tui.tui.flow import follow

            await follow(self, self._request)
        except Exception as error:
            self.exit(error)
        else:
            self.exit()

    def on_unmount(self) -> None:
        self.terminal.restore_title()


def _configured_theme() -> str:
    """What is wrong with the config is reported when it is read in full."""
    with suppress(InputError):
        return str(read_toml(config_path()).get("theme", DARK))
    return DARK


def run_app(
    request: "LaunchRequest | WatchWorkspace | None", preview: Document | None
) -> "Record | None":
    """Gives the review that was open last."""
    app = DraftHouseApp(request, preview)
    with app.leftovers:
        error = asyncio.run(_run_until_signalled(app))
    if error:
        raise error
    if app.return_code:
        raise DraftHouseError(
            "The screen failed. Every finished turn is saved: drafthouse resume last"
        )
    return app.last_record


async def _run_until_signalled(app: DraftHouseApp) -> Exception | None:
    loop = asyncio.get_running_loop()
    # While an editor has the terminal, Ctrl-C is meant for it.
    loop.add_signal_handler(signal.SIGINT, lambda: None if app.terminal.is_lent else app.exit())
    for number in (signal.SIGTERM, signal.SIGHUP):
        loop.add_signal_handler(number, app.exit)
    return await app.run_async()
