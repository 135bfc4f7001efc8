"""Carries out the keys that take in the person's own changes: from an editor, or their file."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from enum import StrEnum, auto

from drafthouse_tui.engine.session import ConflictError, Session, Side
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.scratch import Scratch
from drafthouse_tui.spec.blocks import Syntax
from drafthouse_tui.spec.diff import hunks_of, unified_diff
from drafthouse_tui.spec.document import read_document
from drafthouse_tui.store.history import Step
from drafthouse_tui.text import count, one_line
from drafthouse_tui.tui.base_app import BaseApp
from drafthouse_tui.tui.controls.handler import Handler, Handlers
from drafthouse_tui.tui.dialogs.menu import Item, Menu
from drafthouse_tui.tui.editor import editor_command, run_editor
from drafthouse_tui.tui.keys import Action
from drafthouse_tui.tui.render.diffs import HunkPiece
from drafthouse_tui.tui.render.rows import Caption, Piece
from drafthouse_tui.tui.services.jobs import Jobs
from drafthouse_tui.tui.services.own_files import OwnFileWatcher
from drafthouse_tui.tui.services.scrubber import Scrubber
from drafthouse_tui.tui.themes import Tone
from drafthouse_tui.tui.widgets.panes import Panes

_LONGEST_EXCERPT = 400


class _EarlierEdit(StrEnum):
    """Names what the person can do with an edit that was never taken in."""

    GO_ON = auto()
    TAKE = auto()
    DISCARD = auto()


@dataclass
class RevisingControls:
    """Opens the person's editor, and merges what they wrote there or in their own files."""

    app: BaseApp
    session: Session
    panes: Panes
    jobs: Jobs
    scrubber: Scrubber
    own_files: OwnFileWatcher

    def handlers(self) -> Handlers:
        """Return the handlers of the edit and merge keys."""
        return {
            Action.EDIT: Handler(self._edit),
            Action.MERGE: Handler(self._offer_merge, lambda: bool(self.own_files.changed)),
        }

    @property
    def scratch(self) -> Scratch:
        """Return the file that the editor is given, which may hold an edit from an earlier run."""
        return Scratch(self.session.reader.folder, self.session.manifest.spec_file)

    async def _edit(self) -> None:
        self.session.require_writable()
        if not self.scratch.has_edits:
            await self._open_editor()
            return
        items = [
            Item(_EarlierEdit.GO_ON, "Go on editing it", hotkey="e"),
            Item(_EarlierEdit.TAKE, "Take it as it is", hotkey="t"),
            Item(_EarlierEdit.DISCARD, "Throw it away, and edit afresh", hotkey="x"),
        ]
        name = self.scratch.document_name
        edit = f"An earlier edit of {name}" if name else "An earlier edit"
        menu = Menu(f"{edit} was never taken in", items)
        self.jobs.show_dialog(menu, self._deal_with_earlier_edit)

    async def _deal_with_earlier_edit(self, chosen: str) -> None:
        if chosen == _EarlierEdit.TAKE:
            await self._take_edit()
            return
        if chosen == _EarlierEdit.DISCARD:
            self.scratch.discard()
        await self._open_editor()

    async def _open_editor(self) -> None:
        scratch = self.scratch
        spec = self.panes.spec
        if self.scrubber.scrubbed_to is not None:
            await self.scrubber.select_live(self.panes.selected)
        assert spec.document
        file = spec.file_in_view
        if not scratch.has_edits:
            scratch.begin(spec.document.text, file.name)
        # An earlier edit may be of another document.
        offset = spec.offset_in_view - file.offset if scratch.document_name == file.name else 0
        command = editor_command(scratch.path, file.document.line_at(offset) + 1)
        if problem := await run_editor(command, self.app.terminal):
            message = f"{problem} Nothing was taken."
            if scratch.has_edits:
                message += f" Your edit is kept: {self.app.key(Action.EDIT)} offers it again."
            raise InputError(message)
        await self._take_edit()

    async def _take_edit(self, favour: Side | None = None) -> None:
        scratch = self.scratch
        started_from, edited = scratch.texts()
        try:
            step = await self.session.edit(started_from, edited, favour)
        except ConflictError as error:
            self._offer_sides(error, self._take_edit)
            return
        # An unchanged file stays, because an editor that did not wait may yet save it.
        if edited != started_from:
            scratch.discard()
        self._report(step, "Your edit is in the working copy.")

    async def _offer_merge(self) -> None:
        self.session.require_writable()
        taken_in, in_file = await self.session.reader.own_file_texts()
        name = self.session.reader.state.settings.spec_name
        if in_file is None:
            raise InputError(self._why_nothing_to_merge(name))
        if in_file == taken_in:
            raise InputError(f"{name} has not changed since the review last took it in.")
        diff = await asyncio.to_thread(_diff, taken_in, in_file, Syntax.of(name))
        hunks = [HunkPiece(hunk) for hunk in hunks_of(diff)]
        changes = count(len(hunks), "change")
        item = Item("merge", f"Merge {changes} into the working copy", hotkey="y")
        menu = Menu(f"{name} has changed", [item], [*hunks, Caption("")])
        self.jobs.show_dialog(menu, lambda _: self._merge())

    def _why_nothing_to_merge(self, name: str) -> str:
        original = self.session.manifest.original
        way_out = f"{self.app.key(Action.RECHECK)} takes in the design as it is now."
        if original.reference:
            return f"This review is of {original.reference}, and not of your files. {way_out}"
        if self.session.reader.state.settings.has_documents:
            return f"A document of {name} is gone, or cannot be read just now. {way_out}"
        return f"{name} cannot be read as a spec just now. It may be gone, or have come on stdin."

    async def _merge(self, favour: Side | None = None) -> None:
        try:
            step = await self.session.merge(favour)
        except ConflictError as error:
            self._offer_sides(error, self._merge)
            return
        await self.own_files.check()
        self._report(step, "Your file's changes are in the working copy.")

    def _offer_sides(self, error: ConflictError, retry: Callable[[Side], Awaitable[None]]) -> None:
        """Show the conflicts, and try again with the side that the person picks."""
        pieces: list[Piece] = []
        for conflict in error.conflicts:
            line = f"Line {conflict.line}"
            place = f"{line} of {one_line(conflict.file)}" if conflict.file else line
            pieces.append(Caption(place, Tone.PRIMARY, bold=True))
            pieces.append(Caption(f"The review: {_excerpt(conflict.ours)}", Tone.PLAIN))
            pieces.append(Caption(f"Yours:      {_excerpt(conflict.theirs)}\n", Tone.PLAIN))
        items = [
            Item("person", "Keep yours there", "all else is merged", hotkey="y"),
            Item("review", "Keep the review's there", "all else is merged", hotkey="r"),
        ]
        places = count(len(error.conflicts), "place")
        menu = Menu(f"You and the review changed the same words, in {places}", items, pieces)
        self.jobs.show_dialog(menu, lambda side: retry("person" if side == "person" else "review"))

    def _report(self, step: Step | None, message: str) -> None:
        if step is None:
            self.app.toast("Nothing changed.")
            return
        if flagged := ", ".join(entry.point_id for entry in step.entries if entry.point_id):
            message += f" It took away the fix for {flagged}, which now needs you."
        self.app.toast(message)


def _diff(old: str, new: str, syntax: Syntax) -> str:
    return unified_diff(read_document(old, syntax), read_document(new, syntax))


def _excerpt(text: str) -> str:
    return one_line(text, _LONGEST_EXCERPT) or "(deleted)"
