"""Taking the fixes into the person's own file."""

from collections.abc import Sequence
from functools import partial

from drafthouse_tui.engine.actions import applying
from drafthouse_tui.engine.actions.own_file import MissingFileError
from drafthouse_tui.errors import InputError
from drafthouse_tui.spec.decode import decode_spec
from drafthouse_tui.spec.diff import hunks_of, unified_diff
from drafthouse_tui.store.history import Step
from drafthouse_tui.store.record import Record
from drafthouse_tui.tui.controls.base import Controls
from drafthouse_tui.tui.dialogs.apply import ApplyChoice, ApplyDialog
from drafthouse_tui.tui.render.changes import Changes
from drafthouse_tui.tui.render.diffs import HunkPiece
from drafthouse_tui.tui.render.rows import Caption, Piece
from drafthouse_tui.tui.screens.diff import DiffScreen


class ApplyControls(Controls):
    def can_apply(self) -> bool:
        return self.review.writable and bool(
            self.review.state.changes and self.review.manifest.original.path
        )

    def do_apply(self, left_out: Sequence[str] | None = None) -> None:
        self.desk.need_writable()
        state = self.review.state
        if not state.changes:
            raise InputError("The review has changed nothing, so there is nothing to apply.")
        earlier = [
            p.id
            for p in state.unapplied_points
            if state.applied and p.id in state.applied[-1].left_out
        ]
        self.desk.show(
            ApplyDialog(state, earlier if left_out is None else left_out),
            partial(self._chosen, len(state.changes)),
        )

    async def _chosen(self, version: int, choice: ApplyChoice) -> None:
        name = self.review.manifest.spec_name
        key = self.app.key
        result = f"Applied to {name}. To undo it: {key('apply')}, then u."

        def apply(record: Record) -> Step | None:
            nonlocal result
            if record.steps[-1].version != version:
                raise InputError(
                    f"A turn changed the text while you looked, so nothing was written. Press {key('apply')} again."
                )
            step = applying.apply(record, plan := applying.plan_apply(record, choice.left_out))
            if plan.new == plan.old:
                result = applying.why_unchanged(record, plan)
            return step

        def undo(record: Record) -> Step | None:
            nonlocal result
            undone = applying.undo(record)
            result = undone.describe(name)
            return undone.step

        try:
            if choice.action == "preview":
                changes = await self.review.run(partial(_preview, choice.left_out))
                screen = DiffScreen(self.review, len(self.review.steps) - 1, changes)
                self.app.push_screen(screen, lambda _: self.do_apply(choice.left_out))
            elif choice.action == "undo":
                await self.desk.act(undo)
                self.app.toast(result)
            else:
                await self.desk.act(apply)
                self.app.toast(result)
        except MissingFileError as error:
            raise InputError(f"{error} Quit here first.") from None
        except applying.ApplyConflictError as error:
            raise InputError(
                f"{error} {key('merge')} merges your file in first, and lets you choose."
            ) from None


def _preview(left_out: Sequence[str], record: Record) -> Changes:
    plan = applying.plan_apply(record, left_out)
    before, after = (
        record.document(decode_spec(data, plan.path.name).text) for data in (plan.old, plan.new)
    )
    diff = unified_diff(before, after)
    pieces: list[Piece] = [
        HunkPiece(hunk, str(number)) for number, hunk in enumerate(hunks_of(diff))
    ]
    return Changes(f"What would change in {plan.path}", pieces or [Caption("Nothing.")], diff)
