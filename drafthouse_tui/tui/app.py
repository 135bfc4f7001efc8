"""Runs the app, which only composes and routes. It imports nothing heavy before its first frame."""

import asyncio
import signal
from contextlib import ExitStack
from importlib import import_module
from typing import TYPE_CHECKING

from textual.screen import Screen

from drafthouse_tui.errors import DraftHouseError
from drafthouse_tui.files.preferences import unchecked_config
from drafthouse_tui.tui.base_app import BaseApp
from drafthouse_tui.tui.preview import Preview
from drafthouse_tui.tui.screens.opening import OpeningScreen
from drafthouse_tui.tui.type_ahead import TypeAhead

if TYPE_CHECKING:
    from drafthouse_tui.engine.session import Session
    from drafthouse_tui.store.source import ReviewSource
    from drafthouse_tui.tui.flow import FirstRequest


class DraftHouseApp(BaseApp):
    """Shows the first frame, and then hands over to `tui.flow`.

    It exits with the exception that stopped it, if one did.
    """

    def __init__(self, request: "FirstRequest", preview: Preview | None = None) -> None:
        settings = unchecked_config()
        super().__init__(settings.get("theme"))
        self.last_review: ReviewSource | None = None
        """The review that is open, or that was open last."""
        self.leftovers = ExitStack()
        """What must be closed however the app ends."""
        self._request = request
        self._opening = OpeningScreen(preview)
        if preview and settings.get("keys"):
            # What a remapped key means is known only once the config has been checked.
            self.type_ahead = TypeAhead(lambda key: False)
        elif preview:
            self.type_ahead = TypeAhead(self._opening.answers)

    def get_default_screen(self) -> Screen[None]:
        """Return the screen of the first frame."""
        return self._opening

    def on_ready(self) -> None:
        """Start the real work once the first frame has been painted."""
        self.call_after_refresh(lambda: self.run_worker(self._run_flow(), name="flow"))

    def on_unmount(self) -> None:
        """Give the terminal its own title back."""
        self.terminal.restore_title()

    async def _run_flow(self) -> None:
        try:
            # This takes long, so it is done on a thread, where it leaves the keys working.
            await asyncio.to_thread(import_module, "drafthouse_tui.tui.flow")
            from drafthouse_tui.tui.flow import Flow

            await Flow(self, self.leftovers, self._note_opened).run(self._request)
        except Exception as error:
            self.exit(error)
        else:
            self.exit()

    def _note_opened(self, session: "Session") -> None:
        self.last_review = session.source


def run_app(request: "FirstRequest", preview: Preview | None) -> "ReviewSource | None":
    """Run the app until it ends, and return the review that was open last, which is closed."""
    app = DraftHouseApp(request, preview)
    with app.leftovers:
        error = asyncio.run(_run_until_signalled(app))
    if error:
        raise error
    if app.return_code:
        raise DraftHouseError(
            "The screen failed. Every finished turn is saved: drafthouse resume last"
        )
    return app.last_review


async def _run_until_signalled(app: DraftHouseApp) -> Exception | None:
    def interrupt() -> None:
        # While an editor has the terminal, Ctrl-C is meant for it.
        if not app.terminal.is_lent:
            app.exit()

    loop = asyncio.get_running_loop()
    loop.add_signal_handler(signal.SIGINT, interrupt)
    for number in (signal.SIGTERM, signal.SIGHUP):
        loop.add_signal_handler(number, app.exit)
    return await app.run_async()
