"""Which screen follows which: home, the picker, a review, a fork of it. Importing this imports the whole engine."""

import asyncio
import gc
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from drafthouse_tui.config.files import Config, load_config
from drafthouse_tui.engine.review import Review
from drafthouse_tui.engine.run.runner import Mode
from drafthouse_tui.engine.start import starting
from drafthouse_tui.engine.start.requests import StartReview, Wanted, WatchWorkspace
from drafthouse_tui.engine.start.starting import Ready
from drafthouse_tui.errors import DraftHouseError, InputError
from drafthouse_tui.files.home import config_path
from drafthouse_tui.tui.dialogs.theme_menu import watch_theme
from drafthouse_tui.tui.screens.home import HomeScreen
from drafthouse_tui.tui.screens.picker import PickerScreen
from drafthouse_tui.tui.screens.review import ReviewScreen

if TYPE_CHECKING:
    from drafthouse_tui.tui.app import DraftHouseApp


async def follow(app: "DraftHouseApp", wanted: Wanted | WatchWorkspace | Ready | None) -> None:
    """With nothing wanted it starts at home, and comes back there after each review."""
    config = load_config()
    try:
        app.remap(config.keys)
    except InputError as error:
        raise InputError(f"{config_path()}: {error}") from None
    watch_theme(app)
    if app.theme_problem:
        app.toast(app.theme_problem, trouble=True)
    if isinstance(wanted, WatchWorkspace):
        from drafthouse_tui.interop.workspace.record import WorkspaceRecord

        wanted = Ready(await asyncio.to_thread(WorkspaceRecord, wanted.folder), Mode.HELD)
    if wanted:
        await _review(app, wanted, config)
        return
    while wanted := await app.push_screen_wait(HomeScreen()):
        try:
            await _review(app, wanted, load_config())
        except DraftHouseError as error:
            app.toast(str(error), trouble=True)


async def _review(app: "DraftHouseApp", wanted: Wanted | Ready, config: Config) -> None:
    ready = wanted if isinstance(wanted, Ready) else await _prepare(app, wanted, config)
    while ready:
        review, app.last_record = Review(ready.record), ready.record
        app.leftovers.callback(review.close)
        # The first parse of a long spec, while the screen before this one is still up.
        await review.document_at(review.steps[-1])
        # A collection that walks a long review's history would hold up a key for a tenth of a second.
        gc.freeze()
        try:
            ready = await app.push_screen_wait(ReviewScreen(review, ready.mode, ready.notes, config))
        finally:
            gc.unfreeze()
        await asyncio.to_thread(app.leftovers.close)


async def _prepare(app: "DraftHouseApp", wanted: Wanted, config: Config) -> Ready | None:
    if not (isinstance(wanted, StartReview) and starting.names_nobody(wanted.flags, config)):
        return await asyncio.to_thread(starting.prepare, wanted, config)
    if not starting.wants_a_model(wanted.flags):
        await asyncio.to_thread(starting.plan, wanted, config)
    picked = await app.push_screen_wait(PickerScreen(wanted.spec.name, partial(starting.offers, wanted, config)))
    if picked is None:
        return None
    wanted = replace(wanted, flags=replace(wanted.flags, reviewer=[picked.name]))
    return await asyncio.to_thread(starting.start, wanted, config, remember=picked.remember)
