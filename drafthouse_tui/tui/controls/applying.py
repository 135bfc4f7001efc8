"""Carries out the key that takes the fixes into the person's own file, or out again."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from drafthouse_tui.engine.session import (
    ApplyConflictError,
    MissingFileError,
    Session,
    TextChangedError,
)
from drafthouse_tui.errors import InputError
from drafthouse_tui.spec.document import Document
from drafthouse_tui.store.history import Step
from drafthouse_tui.tui.base_app import BaseApp
from drafthouse_tui.tui.controls.handler import Handler, Handlers
from drafthouse_tui.tui.keys import Action
from drafthouse_tui.tui.render.changes import Changes
from drafthouse_tui.tui.render.diffs import HunkPiece
from drafthouse_tui.tui.render.rows import Caption, Piece
from drafthouse_tui.tui.services.jobs import Jobs

if TYPE_CHECKING:
    from drafthouse_tui.tui.dialogs.apply import ApplyChoice


@dataclass
class ApplyControls:
    """Opens the apply dialog, and previews, applies or undoes as the person chooses there."""

    app: BaseApp
    session: Session
    jobs: Jobs

    def handlers(self) -> Handlers:
        """Return the handler of the apply key."""
        return {Action.APPLY: Handler(self._open_dialog, self._can_apply)}

    def _can_apply(self) -> bool:
        reader = self.session.reader
        if not reader.writable or not reader.state.changes:
            return False
        return bool(self.session.manifest.original.path)

    async def _open_dialog(self) -> None:
        self.session.require_writable()
        step = self.session.reader.steps[-1]
        state = step.state
        if not state.changes:
            raise InputError("The review has changed nothing, so there is nothing to apply.")
        last_time = state.applied[-1].left_out if state.applied else ()
        left_out = [point.id for point in state.unapplied_points if point.id in last_time]
        self._show_dialog(step, await self.session.reader.document_at(step), left_out)

    def _show_dialog(self, step: Step, document: Document, left_out: Sequence[str]) -> None:
        # It is imported when it is opened, so that the launch does not wait for it.
        from drafthouse_tui.tui.dialogs.apply import ApplyDialog

        dialog = ApplyDialog(step.state, document, self.session.reader.spec_label, left_out)
        self.jobs.show_dialog(dialog, partial(self._carry_out, seen_version=step.version))

    async def _carry_out(self, choice: "ApplyChoice", seen_version: int) -> None:
        try:
            if choice.action == "preview":
                await self._preview(choice.left_out)
            elif choice.action == "undo":
                await self._undo()
            else:
                await self._apply(choice.left_out, seen_version)
        except TextChangedError as error:
            raise InputError(f"{error} Press {self.app.key(Action.APPLY)} again.") from None
        except MissingFileError as error:
            raise InputError(f"{error} Quit here first.") from None
        except ApplyConflictError as error:
            key = self.app.key(Action.MERGE)
            raise InputError(
                f"{error} {key} merges your file in first, and lets you choose."
            ) from None

    async def _preview(self, left_out: Sequence[str]) -> None:
        # A viewer is imported when it is opened, so that the launch does not wait for it.
        from drafthouse_tui.tui.viewers.diff import DiffScreen

        # These are fetched now, so that the dialog is back before the key after an escape.
        reader = self.session.reader
        step = reader.steps[-1]
        document = await reader.document_at(step)
        preview = await self.session.preview_apply(left_out)
        pieces: list[Piece] = [
            HunkPiece(hunk, str(number)) for number, hunk in enumerate(preview.excerpts)
        ]
        heading = f"What would change in {preview.path}"
        changes = Changes(heading, pieces or [Caption("Nothing.")], preview.diff)
        screen = DiffScreen(reader, len(reader.steps) - 1, changes)
        self.app.push_screen(screen, lambda _: self._show_dialog(step, document, left_out))

    async def _apply(self, left_out: Sequence[str], seen_version: int) -> None:
        name = self.session.manifest.spec_name
        applied = await self.session.apply(left_out, seen_version)
        written = f"Applied to {name}. To undo it: {self.app.key(Action.APPLY)}, then u."
        message = applied.why_unchanged or written
        if applied.encoding_note:
            message += f" {applied.encoding_note}"
        self.app.toast(message)

    async def _undo(self) -> None:
        name = self.session.manifest.spec_name
        undone = await self.session.undo()
        self.app.toast(undone.describe(name))
