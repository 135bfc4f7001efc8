"""Carries out the key that takes the fixes into the person's own files, or out again."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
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
from drafthouse_tui.store.places import place_of_origin
from drafthouse_tui.tui.base_app import BaseApp
from drafthouse_tui.tui.controls.handler import Handler, Handlers
from drafthouse_tui.tui.keys import Action
from drafthouse_tui.tui.render.changes import Changes
from drafthouse_tui.tui.render.diffs import HunkPiece
from drafthouse_tui.tui.render.rows import Caption, Piece
from drafthouse_tui.tui.services.jobs import Jobs
from drafthouse_tui.views.documents_written import documents_in

if TYPE_CHECKING:
    from drafthouse_tui.tui.dialogs.apply import ApplyChoice

_MOST_DOCUMENTS_NAMED = 6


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
        if not reader.writable or self.session.is_held_elsewhere or not reader.state.changes:
            return False
        return bool(self.session.manifest.original.path)

    async def _open_dialog(self) -> None:
        self.session.require_free()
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

        dialog = ApplyDialog(
            step.state, document, self._name(self.session.reader.spec_label), left_out
        )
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
            if self.session.manifest.original.reference:
                raise InputError(f"{error} Edit it by hand, or leave that fix out.") from None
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
        heading = f"What would change in {_place(str(preview.path), preview.documents)}"
        changes = Changes(heading, pieces or [Caption("Nothing.")], preview.diff)
        screen = DiffScreen(reader, len(reader.steps) - 1, changes)
        self.app.push_screen(screen, lambda _: self._show_dialog(step, document, left_out))

    async def _apply(self, left_out: Sequence[str], seen_version: int) -> None:
        applied = await self.session.apply(left_out, seen_version)
        place = _place(self._name(self.session.manifest.spec_name), applied.documents)
        written = f"Applied to {place}. To undo it: {self.app.key(Action.APPLY)}, then u."
        self.app.toast(" ".join([applied.why_unchanged or written, *applied.notes]))

    async def _undo(self) -> None:
        undone = await self.session.undo()
        place = _place(self._name(self.session.manifest.spec_name), undone.documents)
        self.app.toast(undone.describe(place))

    def _name(self, short_name: str) -> str:
        """Return the design's whole path unless it is under the current folder."""
        original = self.session.manifest.original
        if Path(original.path).resolve().is_relative_to(Path.cwd()):
            return short_name
        return place_of_origin(original)


def _place(design: str, documents: Sequence[str]) -> str:
    return documents_in(design, documents, most=_MOST_DOCUMENTS_NAMED)
