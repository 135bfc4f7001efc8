"""Carries out the key that takes in the author's new draft, for the reviewer to check."""

from dataclasses import dataclass

from textual.worker import Worker

from drafthouse_tui.engine.session import Mode, Session
from drafthouse_tui.tui.base_app import BaseApp
from drafthouse_tui.tui.controls.handler import Handler, Handlers
from drafthouse_tui.tui.keys import Action
from drafthouse_tui.tui.services.jobs import Jobs
from drafthouse_tui.tui.services.own_files import OwnFileWatcher
from drafthouse_tui.tui.services.scrubber import Scrubber


@dataclass
class DraftControls:
    """Takes in a draft from the person's files or from the review's git ref."""

    app: BaseApp
    session: Session
    jobs: Jobs
    scrubber: Scrubber
    own_files: OwnFileWatcher
    _fetching: Worker[None] | None = None

    def handlers(self) -> Handlers:
        """Return the handler of the recheck key."""
        return {Action.RECHECK: Handler(self._recheck, self._expects_a_draft)}

    def _expects_a_draft(self) -> bool:
        """Say whether a new draft is how this review goes on. The key works in any other too."""
        reader = self.session.reader
        is_busy = self.session.has_work or self.session.turn or self.session.is_held_elsewhere
        if is_busy or not reader.writable:
            return False
        original = self.session.manifest.original
        is_the_authors = reader.state.settings.author_revises or bool(original.reference)
        return bool(original.path) and is_the_authors

    async def _recheck(self) -> None:
        self.session.require_free()
        pull_request = self.session.manifest.original.pull_request
        if pull_request is None:
            await self._take_draft()
            return
        # This takes several requests, and the keys must not wait for those.
        self.app.toast(f"Asking GitHub for the head of {pull_request.address.name}, and replies…")
        if self._fetching is None or self._fetching.is_finished:
            self._fetching = self.jobs.start(self._take_draft(), "recheck")

    async def _take_draft(self) -> None:
        taken = await self.session.recheck()
        # Changes that are too slight to make a draft are no longer worth offering.
        self.own_files.changed = []
        notes = list(taken.notes)
        if taken.step:
            self.own_files.start()
            await self.scrubber.select_live(None)
            self.scrubber.leave_history()
            if self.session.mode is Mode.PAUSED:
                notes.append(f"The review is paused: {self.app.key(Action.PAUSE)} goes on.")
        self.app.toast("\n".join(notes))
