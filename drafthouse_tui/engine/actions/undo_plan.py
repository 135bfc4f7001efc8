"""Works out what taking the last apply back would write to the person's files."""

from dataclasses import dataclass
from pathlib import Path

from drafthouse_tui.engine.actions.file_changes import merged_into, to_write
from drafthouse_tui.engine.actions.own_file import (
    exists,
    find_own_path,
    other_known_path,
    read_own_file,
)
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.backups import read_backup
from drafthouse_tui.spec.joined import ONLY_DOCUMENT, is_joined
from drafthouse_tui.spec.merging.carrying import carry_change, changed_documents, present_names
from drafthouse_tui.store.file_writes import recover
from drafthouse_tui.store.own_files import FileChange, OwnFile
from drafthouse_tui.store.record import Record


@dataclass(frozen=True)
class UndoPlan:
    """Holds what an undo would write to the person's files."""

    path: Path
    """The person's file, or the folder that the documents' names start from."""
    writes: list[FileChange]
    gone: list[str]
    """The documents that the apply changed, and that have since left the design and the disk."""
    base: str | None
    """What the next apply merges from, or None if an interrupted undo has done the work."""


def plan_undo(record: Record, moved_to: Path | None) -> UndoPlan:
    """Work out how the files would read without the last apply, and with the edits made since.

    An interrupted apply or undo is cleared up first.
    """
    path = find_own_path(record, moved_to)
    interrupted = recover(record, path)
    if interrupted and interrupted.is_undo:
        # This is a retry. To go on would take out a second apply, which nobody asked for.
        return UndoPlan(path, writes=[], gone=[], base=None)
    if not record.state.applied:
        raise InputError("Nothing from this review has been applied, so there is nothing to undo.")

    seq = record.state.applied[-1].seq
    step_before = next(step for step in reversed(record.steps) if step.state.seq < seq)
    was = record.original_text(step_before)
    became = record.original_text(record.step_at_seq(seq))
    names_now = present_names(was, became, record.original_text())
    changes = []
    gone = []
    for name in changed_documents(was, became) if is_joined(was) else [ONLY_DOCUMENT]:
        if name not in names_now and not exists(path / name):
            gone.append(name)
        elif change := _without_last_apply(record, path, name, names_now.get(name, name)):
            changes.append(change)

    writes = to_write(changes)
    applied_to = other_known_path(record, path)
    if not writes and applied_to:
        raise InputError(
            f"{path} has none of the last apply's changes, and {applied_to} is still there, "
            "so nothing was undone. To undo the apply there, leave out --to."
        )
    base = carry_change(became, was, record.original_text()).favouring_theirs
    return UndoPlan(path, writes, gone, base)


def _without_last_apply(record: Record, root: Path, name: str, name_now: str) -> FileChange | None:
    """Return what takes the last apply out of a document, or None if it wrote nothing there."""
    last = record.state.applied[-1]
    then = record.manifest_at(record.step_at_seq(last.seq)).original
    # A backup keeps the name that the file had then.
    before = read_backup(last.backup, "before", name or then.name)
    after = read_backup(last.backup, "after", name or then.name)
    if before == after:
        return None
    original = record.manifest.original.files.get(name_now, then.files[name])
    file = read_own_file(record, root, name_now, original)
    old = OwnFile.holding(before, name_now, file.path, then.files[name])
    if file.data == after:
        return FileChange(file, old)
    new = OwnFile.holding(after, name_now, file.path, then.files[name])
    return merged_into(file, new.text, old.text)
