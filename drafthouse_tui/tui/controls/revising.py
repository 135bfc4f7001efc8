"""The person's own changes to the text: in their editor, or from their own file."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import cast

from drafthouse_tui.engine.actions import revisions
from drafthouse_tui.engine.actions.revisions import ConflictError, Side
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.scratch import Scratch
from drafthouse_tui.files.watching import saves_of
from drafthouse_tui.spec.blocks import Syntax
from drafthouse_tui.spec.diff import hunks_of, unified_diff
from drafthouse_tui.spec.document import read_document
from drafthouse_tui.store.history import Step
from drafthouse_tui.text import count, one_line
from drafthouse_tui.tui.controls.base import Controls
from drafthouse_tui.tui.dialogs.menu import Item, Menu
from drafthouse_tui.tui.editor import editor_command, run_editor
from drafthouse_tui.tui.render.diffs import HunkPiece
from drafthouse_tui.tui.render.rows import Caption, Piece


class RevisingControls(Controls):
    original_changed = False

    @property
    def scratch(self) -> Scratch:
        return Scratch(self.review.folder, self.review.manifest.spec_file)

    async def do_edit(self) -> None:
        self.desk.need_writable()
        if not self.scratch.has_edits:
            await self._open_editor()
            return

        async def go_on(way: str) -> None:
            if way == "discard":
                self.scratch.discard()
            await (self._take_edit() if way == "take" else self._open_editor())

        items = [
            Item("edit", "Go on editing it", hotkey="e"),
            Item("take", "Take it as it is", hotkey="t"),
        ]
        items.append(Item("discard", "Throw it away, and edit afresh", hotkey="x"))
        self.desk.show(Menu("An earlier edit was never taken in", items), go_on)

    async def _open_editor(self) -> None:
        scratch = self.scratch
        spec = self.panes.spec
        if self.desk.scrubbed_to is not None:
            await self.desk.select_live(self.panes.selected)
        assert spec.document
        command = editor_command(scratch.path, spec.document.line_at(spec.offset_in_view) + 1)
        if not scratch.has_edits:
            scratch.begin(spec.document.text)
        if problem := await run_editor(command, self.app.terminal):
            kept = (
                f" Your edit is kept: {self.app.key('edit')} offers it again." * scratch.has_edits
            )
            raise InputError(f"{problem} Nothing was taken.{kept}")
        await self._take_edit()

    async def _take_edit(self, favour: Side | None = None) -> None:
        scratch = self.scratch
        started_from, edited = scratch.texts()
        try:
            step = await self.desk.act(
                partial(revisions.edit, started_from=started_from, edited=edited, favour=favour)
            )
        except ConflictError as error:
            self._offer_sides(error, self._take_edit)
            return
        # An editor that did not wait may yet save it.
        if edited != started_from:
            scratch.discard()
        self._report(step, "Your edit is in the working copy.")

    async def watch_original(self) -> None:
        if path := self.review.manifest.original.path:
            async for _ in saves_of(Path(path)):
                await self.check_original()

    async def check_original(self) -> None:
        """A file that is missing or blank, as it is midway through some saves, has nothing to offer."""
        was, now = await self._original_texts()
        self.original_changed = now not in (was, None)
        self.desk.changed()

    async def _original_texts(self) -> tuple[str, str | None]:
        return await self.review.run(lambda record: (record.original_text(), record.text_in_file()))

    def can_merge(self) -> bool:
        return self.original_changed

    async def do_merge(self) -> None:
        self.desk.need_writable()
        was, now = await self._original_texts()
        name = self.review.state.settings.spec_name
        if now is None:
            raise InputError(
                f"{name} cannot be read as a spec just now. It may be gone, or have come on stdin."
            )
        if was == now:
            raise InputError(f"{name} has not changed since the review last took it in.")
        syntax = Syntax.of(name)
        diff = await asyncio.to_thread(
            lambda: unified_diff(read_document(was, syntax), read_document(now, syntax))
        )
        hunks = [HunkPiece(hunk) for hunk in hunks_of(diff)]
        item = Item(
            "merge", f"Merge {count(len(hunks), 'change')} into the working copy", hotkey="y"
        )
        self.desk.show(
            Menu(f"{name} has changed", [item], [*hunks, Caption("")]), lambda _: self._merge()
        )

    async def _merge(self, favour: Side | None = None) -> None:
        try:
            step = await self.desk.act(partial(revisions.merge_original, favour=favour))
        except ConflictError as error:
            self._offer_sides(error, self._merge)
            return
        await self.check_original()
        self._report(step, "Your file's changes are in the working copy.")

    def _offer_sides(self, error: ConflictError, retry: Callable[[Side], Awaitable[None]]) -> None:
        pieces: list[Piece] = []
        for conflict in error.conflicts:
            pieces.append(Caption(f"Line {conflict.line}", "primary", bold=True))
            pieces.append(
                Caption(f"The review: {one_line(conflict.ours, 400) or '(deleted)'}", "plain")
            )
            pieces.append(
                Caption(f"Yours:      {one_line(conflict.theirs, 400) or '(deleted)'}\n", "plain")
            )
        items = [
            Item("person", "Keep yours there", "all else is merged", "y"),
            Item("review", "Keep the review's there", "all else is merged", "r"),
        ]
        heading = (
            f"You and the review changed the same words, in {count(len(error.conflicts), 'place')}"
        )
        self.desk.show(Menu(heading, items, pieces), lambda side: retry(cast(Side, side)))

    def _report(self, step: Step | None, done: str) -> None:
        flagged = [entry.point_id for entry in step.entries if entry.point_id] if step else []
        also = f" It took away the fix for {', '.join(flagged)}, which now needs you." * bool(
            flagged
        )
        self.app.toast(done + also if step else "Nothing changed.")
