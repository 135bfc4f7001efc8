"""The app. It only composes and routes."""

import asyncio
import signal
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from textual.app import App
from textual.screen import Screen

from drafthouse_tui.engine.record import Record
from drafthouse_tui.engine.review import Review
from drafthouse_tui.engine.runner import Mode
from drafthouse_tui.errors import DraftHouseError
from drafthouse_tui.tui.screens.picker import Offer, Picked, PickerScreen
from drafthouse_tui.tui.screens.review import ReviewScreen
from drafthouse_tui.tui.themes import DARK, LIGHT, bundled_themes

_Result = TypeVar("_Result")


class _ThemedApp(App[_Result]):
    TITLE = "DraftHouse"
    ENABLE_COMMAND_PALETTE = False

    def __init__(self) -> None:
        super().__init__()
        for theme in bundled_themes().values():
            self.register_theme(theme)
        self.theme = DARK

    def get_theme_variable_defaults(self) -> dict[str, str]:
        return dict(bundled_themes()[DARK].variables)

    def action_switch_theme(self) -> None:
        self.theme = LIGHT if self.theme == DARK else DARK


class DraftHouseApp(_ThemedApp[Exception]):
    """It exits with an exception if the engine raised one that it could not explain."""

    def __init__(self, review: Review, mode: Mode, notes: Sequence[str] = ()) -> None:
        super().__init__()
        self._first_screen = partial(ReviewScreen, review, mode, notes)

    def get_default_screen(self) -> Screen[None]:
        return self._first_screen()


class PickerApp(_ThemedApp[Picked]):
    def __init__(self, spec_name: str, find: Callable[[], list[Offer]]) -> None:
        super().__init__()
        self._first_screen = partial(PickerScreen, spec_name, find)

    def get_default_screen(self) -> Screen[None]:
        return self._first_screen()


def pick_agent(spec_name: str, find: Callable[[], list[Offer]]) -> Picked | None:
    return asyncio.run(_run_until_signalled(PickerApp(spec_name, find)))


def run_app(record: Record, mode: Mode, notes: Sequence[str]) -> None:
    review = Review(record)
    app = DraftHouseApp(review, mode, notes)
    try:
        error = asyncio.run(_run_until_signalled(app))
    finally:
        review.finish()
    if error:
        raise error
    if app.return_code:
        raise DraftHouseError(f"The screen failed. Every finished turn is saved: drafthouse resume {review.id}")


async def _run_until_signalled(app: App[_Result]) -> _Result | None:
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        asyncio.get_running_loop().add_signal_handler(number, app.exit)
    return await app.run_async()
