"""Carries out the keys that take in the person's own changes: from an editor, or their file."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from enum import StrEnum, auto
from pathlib import Path

from drafthouse_tui.engine.session import ConflictError, Session, Side
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.scratch import Scratch
from drafthouse_tui.files.watching import saves_of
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
    """Opens the person's editor, watches their own file, and merges what they wrote in either."""

    app: BaseApp
    session: Session
    panes: Panes
    jobs: Jobs
    scrubber: Scrubber
    own_file_changed: bool = False
    """Whether the person's file has changes that the review has not taken in."""

    def handlers(self) -> Handlers:
        """Return the handlers of the edit and merge keys."""
        return {
            Action.EDIT: Handler(self._edit),
            Action.MERGE: Handler(self._offer_merge, lambda: self.own_file_changed),
        }

    @property
    def scratch(self) -> Scratch:
        """Return the file that the editor is given, which may hold an edit from an earlier run."""
        return Scratch(self.session.reader.folder, self.session.manifest.spec_file)

    async def watch_own_file(self) -> None:
        """Keep `own_file_changed` up to date, until this is cancelled."""
        if path := self.session.manifest.original.path:
            async for _ in saves_of(Path(path)):
                await self._check_own_file()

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
        menu = Menu("An earlier edit was never taken in", items)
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
        command = editor_command(scratch.path, spec.document.line_at(spec.offset_in_view) + 1)
        if not scratch.has_edits:
            scratch.begin(spec.document.text)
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

    async def _check_own_file(self) -> None:
        taken_in, in_file = await self.session.reader.own_file_texts()
        # A file that is missing or blank, as it is midway through some saves, has nothing to offer.
        self.own_file_changed = in_file is not None and in_file != taken_in
        self.jobs.redraw_bars()

    async def _offer_merge(self) -> None:
        self.session.require_writable()
        taken_in, in_file = await self.session.reader.own_file_texts()
        name = self.session.reader.state.settings.spec_name
        if in_file is None:
            raise InputError(
                f"{name} cannot be read as a spec just now. It may be gone, or have come on stdin."
            )
        if in_file == taken_in:
            raise InputError(f"{name} has not changed since the review last took it in.")
        diff = await asyncio.to_thread(_diff, taken_in, in_file, Syntax.of(name))
        hunks = [HunkPiece(hunk) for hunk in hunks_of(diff)]
        changes = count(len(hunks), "change")
        item = Item("merge", f"Merge {changes} into the working copy", hotkey="y")
        menu = Menu(f"{name} has changed", [item], [*hunks, Caption("")])
        self.jobs.show_dialog(menu, lambda _: self._merge())

    async def _merge(self, favour: Side | None = None) -> None:
        try:
            step = await self.session.merge(favour)
        except ConflictError as error:
            self._offer_sides(error, self._merge)
            return
        await self._check_own_file()
        self._report(step, "Your file's changes are in the working copy.")

    def _offer_sides(self, error: ConflictError, retry: Callable[[Side], Awaitable[None]]) -> None:
        """Show the conflicts, and try again with the side that the person picks."""
        pieces: list[Piece] = []
        for conflict in error.conflicts:
            pieces.append(Caption(f"Line {conflict.line}", Tone.PRIMARY, bold=True))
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
