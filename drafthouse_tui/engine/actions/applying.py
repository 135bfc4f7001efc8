"""Takes the review's changes into the person's own files, and out again."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from drafthouse_tui.engine.actions.apply_plan import Plan, plan_apply
from drafthouse_tui.engine.actions.file_changes import ApplyConflictError
from drafthouse_tui.engine.actions.own_file import text_at
from drafthouse_tui.engine.actions.person import user_name
from drafthouse_tui.engine.actions.undo_plan import plan_undo
from drafthouse_tui.engine.queries import fixes_lost_from
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.backups import keep_backup
from drafthouse_tui.spec.diff import Hunk, unified_diff
from drafthouse_tui.spec.excerpts import excerpts_between
from drafthouse_tui.spec.joined import joined
from drafthouse_tui.store.file_writes import write_and_record
from drafthouse_tui.store.history import Step
from drafthouse_tui.store.intent import Intent, drop_intent
from drafthouse_tui.store.own_files import FileChange
from drafthouse_tui.store.record import Record

__all__ = ["ApplyConflictError", "Plan", "plan_apply"]


class TextChangedError(InputError):
    """Says that the working copy is no longer the version that the person agreed to apply."""


@dataclass(frozen=True)
class ApplyPreview:
    """Shows what an apply would change in the person's files."""

    path: Path
    documents: list[str]
    """The names of the documents that would be written. A lone file has none."""
    diff: str
    excerpts: list[Hunk]


@dataclass(frozen=True)
class Applied:
    """Says what came of an apply."""

    step: Step | None
    """None if there was nothing to put on record."""
    documents: list[str]
    """The names of the documents that were written. A lone file has none."""
    why_unchanged: str | None
    """Why the files were left as they were, or None if any was written."""
    notes: list[str]


@dataclass(frozen=True)
class Undone:
    """Says what came of an undo."""

    step: Step | None
    """None if an interrupted undo had already done the work."""
    path: Path
    documents: list[str]
    """The names of the documents that were written. A lone file has none."""
    gone: list[str]
    """The documents that the apply changed, and that are no longer there."""
    changed_file: bool

    def describe(self, place: str) -> str:
        """Tell the person what happened to their files, which `place` names."""
        if self.step is None:
            return (
                f"The last apply was already taken out of {place}, by an undo that was interrupted."
            )
        if self.changed_file:
            words = f"The last apply was taken out of {place}."
        else:
            words = (
                f"The last apply is undone. {place} had none of its changes, so it is as it was."
            )
        if self.gone:
            words += f" It also changed {', '.join(self.gone)}, which the design no longer has."
        return words


def preview_apply(record: Record, without: Sequence[str]) -> ApplyPreview:
    """Return the diff that an apply would make to the person's files."""
    plan = plan_apply(record, without)
    before = record.document(joined({change.old.name: change.old.text for change in plan.changes}))
    after = record.document(joined({change.new.name: change.new.text for change in plan.changes}))
    diff = unified_diff(before, after)
    return ApplyPreview(plan.path, _documents(plan.writes), diff, excerpts_between(before, after))


def apply(record: Record, plan: Plan) -> Applied:
    """Write the plan to all of its files or to none, with a backup, and put that on record."""
    step = _write(record, plan)
    why_unchanged = None if plan.writes else _why_unchanged(record, plan)
    return Applied(step, _documents(plan.writes), why_unchanged, plan.notes)


def apply_as_seen(record: Record, without: Sequence[str], seen_version: int) -> Applied:
    """Plan and apply at once, unless the text has changed since the person looked at it."""
    if record.steps[-1].version != seen_version:
        raise TextChangedError("A turn changed the text while you looked, so nothing was written.")
    return apply(record, plan_apply(record, without))


def undo(record: Record, moved_to: Path | None = None) -> Undone:
    """Take the last apply out of all of its files or of none, and keep what has changed since."""
    plan = plan_undo(record, moved_to)
    if plan.base is None:
        drop_intent(record.folder)
        step = None
    else:
        intent = Intent(
            actor=user_name(record.manifest),
            seq=record.state.seq,
            path=str(plan.path),
            base=plan.base,
        )
        step = write_and_record(record, intent, plan.writes)
    documents = _documents(plan.writes)
    return Undone(step, plan.path, documents, plan.gone, changed_file=bool(plan.writes))


def _documents(changes: Sequence[FileChange]) -> list[str]:
    return [change.old.name for change in changes if change.old.name]


def _write(record: Record, plan: Plan) -> Step | None:
    """Carry out a plan, or return None if there is nothing to take in."""
    if not plan.writes and plan.wanted == record.original_text():
        if plan.follows_interrupted_apply:
            drop_intent(record.folder)
        return None
    before = {change.old.label: change.old.data for change in plan.changes}
    after = {change.new.label: change.new.data for change in plan.changes}
    intent = Intent(
        actor=user_name(record.manifest),
        seq=record.state.seq,
        path=str(plan.path),
        base=plan.wanted,
        backup=keep_backup(record.folder.name, record.state.seq + 1, before, after),
        points=tuple(point.id for point in plan.points),
        left_out=tuple(plan.left_out),
    )
    return write_and_record(record, intent, plan.writes)


def _why_unchanged(record: Record, plan: Plan) -> str:
    name = record.manifest.original.moved_to(str(plan.path)).name
    if lost := fixes_lost_from(record, text_at(record, plan.path)):
        return (
            f"Nothing is new since the last apply, but {name} no longer has the fix for "
            f"{', '.join(lost)}. To put it in again, undo that apply and then apply."
        )
    if plan.follows_interrupted_apply:
        return (
            f"An apply that was interrupted had already written {name}. "
            "It is on record, and can be undone."
        )
    if plan.left_out:
        return f"Nothing to apply, with {', '.join(plan.left_out)} left out."
    return f"Nothing to apply: {name} already has the review's changes, if it made any."
