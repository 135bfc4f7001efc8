"""The app. It only composes and routes."""

import asyncio
import signal

from textual.app import App
from textual.screen import Screen

from drafthouse_tui.engine.record import Record
from drafthouse_tui.engine.review import Review
from drafthouse_tui.engine.runner import Mode
from drafthouse_tui.errors import DraftHouseError
from drafthouse_tui.tui.screens.review import ReviewScreen
from drafthouse_tui.tui.themes import DARK, LIGHT, bundled_themes


class DraftHouseApp(App[Exception]):
    """It exits with an exception if the engine raised one that it could not explain."""

    TITLE = "DraftHouse"
    ENABLE_COMMAND_PALETTE = False

    def __init__(self, review: Review, mode: Mode) -> None:
        super().__init__()
        self._review, self._mode = review, mode
        for theme in bundled_themes().values():
            self.register_theme(theme)
        self.theme = DARK

    def get_theme_variable_defaults(self) -> dict[str, str]:
        return dict(bundled_themes()[DARK].variables)

    def get_default_screen(self) -> Screen[None]:
        return ReviewScreen(self._review, self._mode)

    def action_switch_theme(self) -> None:
        self.theme = LIGHT if self.theme == DARK else DARK


def run_app(record: Record, mode: Mode) -> None:
    review = Review(record)
    app = DraftHouseApp(review, mode)
    try:
        error = asyncio.run(_run_until_signalled(app))
    finally:
        review.finish()
    if error:
        raise error
    if app.return_code:
        raise DraftHouseError(f"The screen failed. Every finished turn is saved: drafthouse resume {review.id}")


async def _run_until_signalled(app: DraftHouseApp) -> Exception | None:
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        asyncio.get_running_loop().add_signal_handler(number, app.exit)
    return await app.run_async()
