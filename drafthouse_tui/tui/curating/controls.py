"""Carries out the key that shows the comments, and brings the person back after adding a point.

The screen and the forge's code are imported when they are first needed, so that opening a review
does not wait for them.
"""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cached_property, partial
from typing import TYPE_CHECKING

from drafthouse_tui.debate.vocabulary import Role
from drafthouse_tui.engine.progress import CaughtUp, Committed, ProgressEvent
from drafthouse_tui.engine.session import Session
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.unsent import UnsentTexts
from drafthouse_tui.tui.base_app import BaseApp
from drafthouse_tui.tui.controls.handler import Handler, Handlers
from drafthouse_tui.tui.dialogs.menu import Item, Menu
from drafthouse_tui.tui.keys import Action
from drafthouse_tui.tui.result.next_step import is_for_an_author
from drafthouse_tui.tui.services.jobs import Jobs
from drafthouse_tui.tui.services.scrubber import Scrubber
from drafthouse_tui.tui.widgets.panes import Panes

if TYPE_CHECKING:
    from drafthouse_tui.tui.curating.outbox import Outbox
    from drafthouse_tui.tui.curating.screen import CommentsScreen


class _Placing(StrEnum):
    """Lists what a point of the person's own can be about."""

    PASSAGE = auto()
    WHOLE = auto()


@dataclass
class CommentControls:
    """Opens the comments screen over the review, and keeps it up to date."""

    app: BaseApp
    session: Session
    panes: Panes
    jobs: Jobs
    scrubber: Scrubber
    unsent: UnsentTexts
    run_by_name: Callable[[str], Awaitable[None]]

    def __post_init__(self) -> None:
        self._own_points_seen: set[str] = set()
        self._is_placing = False
        """Whether the person has left the comments only to choose a passage."""
        self._placing_from: str | None = None
        self._last_screen: CommentsScreen | None = None
        self.session.listen(self._on_progress)

    def handlers(self) -> Handlers:
        """Return the handler of the key that shows the comments."""
        return {Action.COMMENTS: Handler(self._open, partial(is_for_an_author, self.session))}

    def update(self) -> None:
        """Return to the comments once the person has raised their point, or given that up."""
        if not self._is_placing or not self.panes.screen.is_active:
            return
        raised = self._new_own_point()
        if self.panes.spec.cursor and not raised:
            return
        self._is_placing = False
        # Someone who has selected another point has gone on to something else.
        if raised or not self.panes.selected:
            self.app.clear_notifications()
            self.app.call_later(self._come_back, raised or self._placing_from)

    @cached_property
    def _outbox(self) -> "Outbox":
        from drafthouse_tui.tui.curating.outbox import Outbox

        return Outbox(self.session, self.jobs, self._redraw, self._report_post)

    @property
    def _screen(self) -> "CommentsScreen | None":
        """Return the comments screen, for as long as it is open."""
        return self._last_screen if self._last_screen in self.app.screen_stack else None

    async def _open(self) -> None:
        if self.session.source.manifest is None:
            raise InputError("Only a review that DraftHouse stored has comments for the author.")
        self._outbox.look()
        await self._show(self.panes.selected)

    async def _come_back(self, point_id: str | None) -> None:
        if self.panes.screen.is_active:
            await self.jobs.run(self._show(point_id))

    async def _show(self, point_id: str | None) -> None:
        from drafthouse_tui.tui.curating.screen import CommentsScreen, ReviewLinks

        self._is_placing = False
        self._own_points_seen = set(self._own_points())
        await self._outbox.catch_up()
        links = ReviewLinks(self.jobs, self.run_by_name, self._offer_places)
        screen = CommentsScreen(self.session, self._outbox, self.unsent, links)
        self._last_screen = screen
        self.jobs.show_dialog(screen)
        await self.jobs.wait_for_dialog()
        screen.redraw(point_id)

    def _on_progress(self, progress: ProgressEvent) -> None:
        if self._screen and isinstance(progress, Committed | CaughtUp):
            self.jobs.start(self._outbox.catch_up(), "comments")

    def _redraw(self) -> None:
        screen = self._screen
        if screen is None or not screen.is_mounted:
            return
        raised = self._new_own_point()
        if raised and raised in self._outbox.faults:
            self._own_points_seen.add(raised)
            screen.redraw(raised)
        else:
            screen.redraw()

    def _report_post(self) -> None:
        """Say how a post ended, to a person who has gone back to the review meanwhile."""
        if self._screen is None:
            failure = self._outbox.post_failure
            self.app.toast(failure or self._outbox.receipt, trouble=bool(failure))

    # The person's own points

    def _own_points(self) -> list[str]:
        points = self.session.reader.state.points.values()
        return [point.id for point in points if point.raised.role is Role.PERSON]

    def _new_own_point(self) -> str | None:
        return next(
            (each for each in self._own_points() if each not in self._own_points_seen), None
        )

    def _offer_places(self, near: str | None) -> None:
        items = [
            Item(_Placing.PASSAGE, "On a passage", "choose it in the spec", "v"),
            Item(_Placing.WHOLE, "On the whole design", hotkey="w"),
        ]
        self.jobs.show_dialog(Menu("Add a point of your own", items), partial(self._add, near))

    async def _add(self, near: str | None, chosen: str) -> None:
        if chosen == _Placing.WHOLE:
            await self.scrubber.select_live(None)
            await self.run_by_name(Action.RAISE_POINT)
            return
        if self._screen:
            self._screen.leave()
        await self.scrubber.select_live(near)
        await self.run_by_name(Action.SELECT)
        self._is_placing = True
        self._placing_from = near
        write = self.app.key(Action.RAISE_POINT)
        back = self.app.key(Action.DESELECT)
        self.app.toast(f"Move to the passage, and press {write}. {back} returns to the comments.")
