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
from drafthouse_tui.engine.start.requests import LaunchRequest, StartReview, WatchWorkspace
from drafthouse_tui.engine.start.starting import OpenedReview
from drafthouse_tui.errors import DraftHouseError, InputError
from drafthouse_tui.files.home import config_path
from drafthouse_tui.tui.dialogs.theme_menu import watch_theme
from drafthouse_tui.tui.screens.home import HomeScreen
from drafthouse_tui.tui.screens.picker import PickerScreen
from drafthouse_tui.tui.screens.review import ReviewScreen

if TYPE_CHECKING:
    from drafthouse_tui.tui.app import DraftHouseApp


async def follow(
    app: "DraftHouseApp", request: LaunchRequest | WatchWorkspace | OpenedReview | None
) -> None:
    """With nothing wanted it starts at home, and comes back there after each review."""
    config = load_config()
    try:
        app.remap(config.keys)
    except InputError as error:
        raise InputError(f"{config_path()}: {error}") from None
    watch_theme(app)
    if app.theme_problem:
        app.toast(app.theme_problem, trouble=True)
    if isinstance(request, WatchWorkspace):
        from drafthouse_tui.interop.workspace.record import WorkspaceRecord

        request = OpenedReview(await asyncio.to_thread(WorkspaceRecord, request.folder), Mode.IDLE)
    if request:
        await _review(app, request, config)
        return
    while request := await app.push_screen_wait(HomeScreen()):
        try:
            await _review(app, request, load_config())
        except DraftHouseError as error:
            app.toast(str(error), trouble=True)


async def _review(
    app: "DraftHouseApp", request: LaunchRequest | OpenedReview, config: Config
) -> None:
    opened = request if isinstance(request, OpenedReview) else await _prepare(app, request, config)
    while opened:
        review = Review(opened.record)
        app.last_record = opened.record
        app.leftovers.callback(review.close)
        # The first parse of a long spec, while the screen before this one is still up.
        await review.document_at(review.steps[-1])
        # A collection that walks a long review's history would hold up a key for a tenth of a second.
        gc.freeze()
        try:
            opened = await app.push_screen_wait(
                ReviewScreen(review, opened.mode, opened.notes, config)
            )
        finally:
            gc.unfreeze()
        await asyncio.to_thread(app.leftovers.close)


async def _prepare(
    app: "DraftHouseApp", request: LaunchRequest, config: Config
) -> OpenedReview | None:
    if not (isinstance(request, StartReview) and starting.names_nobody(request.flags, config)):
        return await asyncio.to_thread(starting.prepare, request, config)
    if not starting.wants_a_model(request.flags):
        await asyncio.to_thread(starting.plan, request, config)
    picked = await app.push_screen_wait(
        PickerScreen(request.spec.name, partial(starting.offers, request, config))
    )
    if picked is None:
        return None
    request = replace(request, flags=replace(request.flags, reviewer=[picked.name]))
    return await asyncio.to_thread(starting.start, request, config, remember=picked.remember)
