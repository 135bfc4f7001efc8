"""Holds the keys of the comments screen.

They run in the app's own queue of messages, so a key that is pressed during a commit waits for it.
"""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

from textual import events
from textual.binding import BindingType

from drafthouse_tui.engine.commenting import require_postable
from drafthouse_tui.engine.session import Session
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.unsent import UnsentTexts
from drafthouse_tui.forge.comments import Comment
from drafthouse_tui.forge.posts import Post
from drafthouse_tui.interop.export.formats import Format, exported
from drafthouse_tui.tui import keys
from drafthouse_tui.tui.base_app import app_of
from drafthouse_tui.tui.curating import pages
from drafthouse_tui.tui.curating.confirming import PostDialog, Sending
from drafthouse_tui.tui.curating.frame import CommentsFrame
from drafthouse_tui.tui.curating.outbox import Outbox, Request
from drafthouse_tui.tui.curating.rewording import RewordDialog, unsent_name
from drafthouse_tui.tui.deciding.footer import Notice
from drafthouse_tui.tui.deciding.key_guard import Intent, KeyGuard
from drafthouse_tui.tui.keys import Action
from drafthouse_tui.tui.result.exporting import ExportControls
from drafthouse_tui.tui.services.jobs import Jobs
from drafthouse_tui.tui.themes import Tone
from drafthouse_tui.tui.widgets.virtual_view import VirtualView

_Job = Callable[[], Awaitable[None]]


@dataclass(frozen=True)
class ReviewLinks:
    """Holds what the comments screen asks of the review screen under it."""

    jobs: Jobs
    run_by_name: Callable[[str], Awaitable[None]]
    add_point: Callable[[str | None], None]
    """Has the person raise a point, starting from the passage of the point with this ID."""


class CommentsScreen(CommentsFrame):
    """Lets the person keep, drop, reword and add comments, and then send them."""

    BINDINGS: ClassVar[list[BindingType]] = keys.bindings(
        keys.IN_COMMENTS, "do('{}')", at_once=True
    )

    def __init__(
        self, session: Session, outbox: Outbox, unsent: UnsentTexts, links: ReviewLinks
    ) -> None:
        super().__init__(outbox, session.reader.spec_label, unsent)
        self._session = session
        self._links = links
        self._guard = KeyGuard()

    async def action_do(self, name: str) -> None:
        """Carry out the action of this name. Every key of the screen is bound to this."""
        await self._links.jobs.run(self._carry_out(keys.BY_ID[name]))
        await self._links.jobs.wait_for_dialog()

    def on_key(self, event: events.Key) -> None:
        """Note a letter that does nothing, since it shows that the person is still typing."""
        if event.is_printable:
            self._guard.judge(event.key)

    def leave(self) -> None:
        """Go back to the review, unless a key just before this one already has."""
        if self.is_active:
            self.dismiss()

    async def _carry_out(self, action: Action) -> None:
        match action:
            case Action.KEEP_COMMENT:
                await self._if_meant(action, self._keep)
            case Action.DROP_COMMENT:
                await self._if_meant(action, self._drop)
            case Action.REWORD_COMMENT:
                self._offer_rewording()
            case Action.RAISE_POINT:
                self._session.require_writable()
                comment = self.selected_comment
                self._links.add_point(comment.point.id if comment else None)
            case Action.POST:
                await self._offer_post()
            case Action.RETRY:
                self.outbox.look()
            case Action.COPY:
                await self._copy()
            case Action.EXPORT:
                exports = ExportControls(app_of(self), self._session, self._links.jobs)
                await exports.save_as(Format.COMMENTS)
            case Action.HELP | Action.THEME:
                await self._links.run_by_name(action)
            case Action.DESELECT | Action.COMMENTS | Action.QUIT:
                self.leave()
            case _:
                self._move(action)

    def _move(self, action: Action) -> None:
        """Move through the list, or page through the comment while the list has the keys."""
        focused = self.focused
        paged = focused if isinstance(focused, VirtualView) and focused != self.list else self.sent
        moves: dict[Action, Callable[[], object]] = {
            Action.NEXT_POINT: self.list.action_row_down,
            Action.PREVIOUS_POINT: self.list.action_row_up,
            Action.NEXT_PANE: self.focus_next,
            Action.PREVIOUS_PANE: self.focus_previous,
            Action.PAGE_UP: paged.action_page_up,
            Action.PAGE_DOWN: paged.action_page_down,
        }
        moves[action]()

    # Keeping and dropping

    async def _if_meant(self, action: Action, job: _Job) -> None:
        """Run a job, unless its key was held, or pressed before the comment could be seen."""
        intent = self._guard.judge(action)
        comment = self.selected_comment
        only_moves_on = action is Action.KEEP_COMMENT and comment is not None and comment.kept
        if intent is Intent.MEANT or only_moves_on:
            await job()
        elif intent is Intent.DOUBTFUL:
            await self._guard.wait_for_repeat()
            later = partial(self._unless_followed, self._guard.happenings, self.list.selected, job)
            self.app.call_later(later)
        else:
            why = "was repeated" if intent is Intent.REPEATED else "came too soon"
            self._say(f"{self.list.selected} is as it was, since the key {why}.", Tone.WARNING)

    async def _unless_followed(self, happenings: int, selected: str | None, job: _Job) -> None:
        is_alone = self._guard.happenings == happenings
        if is_alone and self.is_active and self.list.selected == selected:
            await self._links.jobs.run(job())

    async def _keep(self) -> None:
        comment = self._comment_to_change()
        point_id = comment.point.id
        await self.outbox.commenting.keep(comment)
        is_reopened = comment.point.status.finished and not self._is_finished(point_id)
        await self._go_on(f"{point_id} is kept{', and open again' if is_reopened else ''}.")

    async def _drop(self) -> None:
        comment = self._comment_to_change()
        point_id = comment.point.id
        await self.outbox.commenting.drop(comment)
        message = f"{point_id} is dropped."
        if self._is_finished(point_id) and not comment.point.status.finished:
            message = f"{point_id} is dropped, which dismisses it. Keeping it undoes that."
        await self._go_on(message)

    async def _go_on(self, message: str) -> None:
        """Select the row after the one that was just decided. The last stays selected."""
        await self.outbox.catch_up()
        if self.outbox.has_body or self.list.selected != self.outbox.outgoing.comments[-1].point.id:
            self.list.move(1)
        self._guard.note_new_point()
        self.app.call_later(self._guard.note_keys_drained)
        self._say(message, Tone.GOOD)

    def _is_finished(self, point_id: str) -> bool:
        return self._session.reader.state.points[point_id].status.finished

    def _comment_to_change(self) -> Comment:
        self._session.require_free()
        comment = self.selected_comment
        if comment is None:
            raise InputError("Select a point's comment first.")
        self.outbox.require_changeable(comment)
        return comment

    def _say(self, message: str, tone: Tone) -> None:
        self.notice_line.show(Notice(message, tone))

    # Rewording

    def _offer_rewording(self) -> None:
        comment = self._comment_to_change()
        about = pages.background(comment, self.outbox, is_brief=True)
        dialog = RewordDialog(comment, about, self._unsent)
        self._links.jobs.show_dialog(dialog, partial(self._reword, comment))

    async def _reword(self, comment: Comment, text: str) -> None:
        point_id = comment.point.id
        self._unsent.keep(unsent_name(comment), text)
        await self.outbox.commenting.reword(comment, text)
        self._unsent.keep(unsent_name(comment), "")
        await self.outbox.catch_up()
        now = self.selected_comment or comment
        message = f"{point_id} is {'in your words' if now.rewording else 'as it was drafted'}."
        if not now.kept:
            message += f" It is still dropped: {app_of(self).key(Action.KEEP_COMMENT)} keeps it."
        self._say(message, Tone.GOOD)

    # Sending

    async def _offer_post(self) -> None:
        app = app_of(self)
        if self.outbox.commenting.pull_request is None:
            raise InputError(
                f"This review is not of a pull request. {app.key(Action.COPY)} copies the "
                f"comments, and {app.key(Action.EXPORT)} saves them."
            )
        self._session.require_free()
        await self.outbox.catch_up()
        post = self.outbox.outgoing.post
        if self.outbox.request is Request.POSTING:
            raise InputError("The comments are being posted.")
        if self.outbox.request is Request.LOOKING:
            raise InputError("GitHub has yet to say what is there already. Wait for that.")
        if post is None:
            raise InputError(f"GitHub has not answered. {app.key(Action.RETRY)} asks it again.")
        # With nothing new, all that is left to do is to publish what is pending.
        require_postable(post, submit=not post.pieces)
        self._links.jobs.show_dialog(PostDialog(post), partial(self._post, post))

    async def _post(self, seen: Post, chosen: str) -> None:
        if chosen != Sending.CANCEL:
            self.notice_line.show(Notice())
            self.outbox.post(seen, submit=chosen == Sending.PUBLISH)

    async def _copy(self) -> None:
        """Copy what the mouse has selected, or else all the kept comments."""
        app = app_of(self)
        if dragged := self.sent.dragged_text() or self.about.dragged_text():
            await app.terminal.copy(dragged)
            app.toast("Copied the selection.")
            return
        folder = self._session.reader.folder
        await app.terminal.copy(await asyncio.to_thread(exported, folder, Format.COMMENTS))
        app.toast("Copied the kept comments, each under its file and line.")
