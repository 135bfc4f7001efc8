"""Carries out the key that takes the fixes into the person's own file, or out again."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from drafthouse_tui.engine.session import (
    ApplyConflictError,
    MissingFileError,
    Session,
    TextChangedError,
)
from drafthouse_tui.errors import InputError
from drafthouse_tui.spec.diff import hunks_of
from drafthouse_tui.tui.base_app import BaseApp
from drafthouse_tui.tui.controls.handler import Handler, Handlers
from drafthouse_tui.tui.dialogs.apply import ApplyChoice, ApplyDialog
from drafthouse_tui.tui.keys import Action
from drafthouse_tui.tui.render.changes import Changes
from drafthouse_tui.tui.render.diffs import HunkPiece
from drafthouse_tui.tui.render.rows import Caption, Piece
from drafthouse_tui.tui.services.jobs import Jobs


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

    def _open_dialog(self, left_out: Sequence[str] | None = None) -> None:
        self.session.require_writable()
        state = self.session.reader.state
        if not state.changes:
            raise InputError("The review has changed nothing, so there is nothing to apply.")
        if left_out is None:
            last_time = state.applied[-1].left_out if state.applied else ()
            left_out = [point.id for point in state.unapplied_points if point.id in last_time]
        carry_out = partial(self._carry_out, seen_version=len(state.changes))
        self.jobs.show_dialog(ApplyDialog(state, left_out), carry_out)

    async def _carry_out(self, choice: ApplyChoice, seen_version: int) -> None:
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

        preview = await self.session.preview_apply(left_out)
        pieces: list[Piece] = [
            HunkPiece(hunk, str(number)) for number, hunk in enumerate(hunks_of(preview.diff))
        ]
        heading = f"What would change in {preview.path}"
        changes = Changes(heading, pieces or [Caption("Nothing.")], preview.diff)
        reader = self.session.reader
        screen = DiffScreen(reader, len(reader.steps) - 1, changes)
        self.app.push_screen(screen, lambda _: self._open_dialog(left_out))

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
