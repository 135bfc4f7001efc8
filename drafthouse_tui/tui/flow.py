"""Decides which screen follows which: home, an offer to go on, the picker, a review, a fork.

Importing this imports all that shows a review. What only another screen needs is imported there.
"""

import asyncio
import gc
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

from textual.screen import Screen

from drafthouse_tui.config.files import Config, load_config
from drafthouse_tui.engine.session import Session
from drafthouse_tui.engine.start import starting
from drafthouse_tui.engine.start.finding import OpenFound
from drafthouse_tui.engine.start.gathering import gather
from drafthouse_tui.engine.start.requests import LaunchRequest, StartReview, WatchWorkspace
from drafthouse_tui.engine.start.unfinished import unfinished_review
from drafthouse_tui.errors import DraftHouseError, InputError
from drafthouse_tui.files.home import config_path
from drafthouse_tui.files.original import Design
from drafthouse_tui.store.catalog import has_reviews
from drafthouse_tui.text import one_line
from drafthouse_tui.tui.base_app import BaseApp
from drafthouse_tui.tui.dialogs.theme_menu import watch_theme
from drafthouse_tui.tui.screens.opening import OpeningScreen
from drafthouse_tui.tui.screens.review import ReviewScreen
from drafthouse_tui.views.terms import spec_label

FirstRequest = LaunchRequest | WatchWorkspace | Session | None
"""What the app shows first. None is the home screen."""

_LONGEST_TOAST = 300
_Result = TypeVar("_Result")


@dataclass
class Flow:
    """Leads the person from screen to screen, and opens and closes each review on the way."""

    app: BaseApp
    leftovers: ExitStack
    """Takes what must be closed even if the app ends in the middle of a review."""
    on_opened: Callable[[Session], None]

    async def run(self, request: FirstRequest) -> None:
        """Show what was asked for. With no request, start at home and return there each time."""
        config = load_config()
        self._apply_keys_and_theme(config)
        if request:
            await self._show_review(request, config)
            return
        from drafthouse_tui.tui.screens.home import HomeScreen

        while chosen := await self._wait_for(HomeScreen()):
            try:
                await self._show_review(chosen, load_config())
            except DraftHouseError as error:
                self.app.toast(str(error), trouble=True)

    def _apply_keys_and_theme(self, config: Config) -> None:
        try:
            self.app.remap(config.keys)
        except InputError as error:
            raise InputError(f"{config_path()}: {error}") from None
        self.app.preferences.drop_outdated_theme(config.theme)
        watch_theme(self.app)
        if self.app.theme_problem:
            self.app.toast(self.app.theme_problem, trouble=True)

    async def _show_review(
        self, request: LaunchRequest | WatchWorkspace | Session, config: Config
    ) -> None:
        """Show a review, and then each fork that the person makes, until they leave."""
        session = await self._open(request, config)
        while session:
            # The first parse of a long spec, while the screen before this one is still up.
            await session.reader.document_at(session.reader.steps[-1])
            on_show = self.app.screen
            place = on_show.hand_over() if isinstance(on_show, OpeningScreen) else None
            session = await self._wait_for(ReviewScreen(session, config, place))
            await asyncio.to_thread(self.leftovers.close)
            if session:
                self._take_charge(session)

    def _take_charge(self, session: Session) -> Session:
        """See to it that a review is closed, and named on the way out, however the app ends."""
        self.leftovers.callback(session.close)
        self.on_opened(session)
        return session

    async def _open_on_thread(self, prepare: Callable[[], starting.OpenedReview]) -> Session:
        # The thread takes charge itself, since it runs to its end even if the person quits.
        return await asyncio.to_thread(lambda: self._take_charge(Session.of(prepare())))

    async def _wait_for(self, screen: Screen[_Result]) -> _Result:
        """Show a screen until it closes, and return what it closed with."""
        # A collection that walked all that is loaded would hold up a key for a tenth of a second.
        gc.freeze()
        # The launch turns collection off until there is a screen to wait on.
        gc.enable()
        try:
            return await self.app.push_screen_wait(screen)
        finally:
            gc.unfreeze()

    async def _open(
        self, request: LaunchRequest | WatchWorkspace | Session, config: Config
    ) -> Session | None:
        """Return a session for the request, or None if the person leaves before one is opened."""
        if isinstance(request, Session):
            return self._take_charge(request)
        if isinstance(request, WatchWorkspace):
            from drafthouse_tui.interop.workspace.source import WorkspaceSource

            source = await asyncio.to_thread(WorkspaceSource, request.folder)
            return self._take_charge(Session(source))
        if isinstance(request, StartReview):
            return await self._start(request, config)
        return await self._prepare(request, config)

    async def _prepare(self, request: LaunchRequest, config: Config) -> Session:
        def prepare() -> starting.OpenedReview:
            opened = starting.prepare(request, config)
            # The Debate pane has these too, but a quick reply scrolls them out of sight.
            if opened.what_was_taken:
                message = one_line(" ".join(opened.what_was_taken), _LONGEST_TOAST)
                self.app.call_from_thread(self.app.toast, message)
            return opened

        session = await self._open_on_thread(prepare)
        if isinstance(request, OpenFound):
            session.notes.append(request.note)
            self.app.toast(request.note)
        return session

    async def _start(self, request: StartReview, config: Config) -> Session | None:
        """Start a review, unless the person would rather go on with an unfinished one, or leave."""
        may_offer = not request.fresh and request.since is None and has_reviews()
        needs_picker = starting.names_nobody(request.flags, config)
        if not may_offer and not needs_picker:
            return await self._prepare(request, config)
        design = await asyncio.to_thread(gather, request)
        original = design.original
        label = spec_label(original.name, original.path, original.reference)
        if may_offer:
            chosen = await self._offer_unfinished(request, design, label, config)
            if chosen is None:
                return None
            if chosen is not request:
                return await self._prepare(chosen, config)
        if needs_picker:
            return await self._start_with_picker(request, design, label, config)
        return await self._prepare(request, config)

    async def _offer_unfinished(
        self, request: StartReview, design: Design, label: str, config: Config
    ) -> LaunchRequest | None:
        """Return what the person wants, which is `request` for a new review, or None to leave."""
        review = await asyncio.to_thread(unfinished_review, request, design, config)
        if review is None:
            return request
        from drafthouse_tui.tui.screens.returning import Answer, ReturningDialog

        match await self._wait_for(ReturningDialog(label, review)):
            case Answer.GO_ON:
                return review.go_on
            case Answer.RECHECK:
                return review.recheck
            case Answer.NEW:
                return request
        return None

    async def _start_with_picker(
        self, request: StartReview, design: Design, label: str, config: Config
    ) -> Session | None:
        from drafthouse_tui.tui.screens.picker import PickerScreen

        if not starting.wants_a_model(request.flags):
            # Whatever is wrong with the request is refused before the person is asked to choose.
            await asyncio.to_thread(starting.plan, request, config)
        picker = PickerScreen(label, design.notes, partial(starting.offers, request, config))
        picked = await self._wait_for(picker)
        if picked is None:
            return None
        request = replace(request, flags=replace(request.flags, reviewer=[picked.name]))
        start = partial(starting.start, request, config, remember=picked.remember)
        return await self._open_on_thread(start)
