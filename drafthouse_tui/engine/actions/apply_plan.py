"""Works out what an apply would write to the person's files."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from drafthouse_tui.debate.state import Point
from drafthouse_tui.engine.actions.committed_files import read_committed, require_checked_out
from drafthouse_tui.engine.actions.file_changes import merged_into, note_on_new_encoding, to_write
from drafthouse_tui.engine.actions.own_file import find_own_path, known_path, read_own_file
from drafthouse_tui.engine.queries import find_point, spec_without
from drafthouse_tui.files.repositories import real_path, repository_around
from drafthouse_tui.git.checkouts import mode_at
from drafthouse_tui.git.project import TrackedFile, patch_between
from drafthouse_tui.spec.joined import ONLY_DOCUMENT, is_joined, parted
from drafthouse_tui.spec.merging.carrying import changed_documents, with_documents
from drafthouse_tui.store.file_writes import recover
from drafthouse_tui.store.own_files import FileChange
from drafthouse_tui.store.record import Record


@dataclass(frozen=True)
class Plan:
    """Holds what an apply would write to the person's files."""

    path: Path
    """The person's file, or the folder that the documents' names start from."""
    commit: str | None
    """The commit that the documents were read from, or None if they were read from the files."""
    changes: list[FileChange]
    """One for each document that the review has changed, or for a lone file."""
    notes: list[str]
    """What the person should know of how the files were read, and of what stays out."""
    wanted: str
    """The working copy without the fixes that are left out. The next apply merges from this."""
    points: list[Point]
    """The points whose fixes this takes in."""
    left_out: list[str]
    follows_interrupted_apply: bool
    """Whether an earlier apply wrote the files, and was stopped before it could say so."""

    @property
    def writes(self) -> list[FileChange]:
        """Return the changes that the files do not have yet."""
        return to_write(self.changes)

    @property
    def unconfirmed(self) -> list[Point]:
        """Return the points whose fixes would go in although no reviewer has confirmed them."""
        return [point for point in self.points if not point.has_confirmed_fix]

    def patch(self) -> bytes:
        """Return the changes as one patch, whose paths all start at the same folder."""
        design = real_path(self.path)
        return b"".join(_patch_of(change, design, self.commit) for change in self.writes)


def plan_apply(record: Record, without: Sequence[str] = (), moved_to: Path | None = None) -> Plan:
    """Work out how the person's files would read with the fixes, bar those of `without`.

    If the review is writable, an interrupted apply or undo is cleared up first. If it is not, the
    plan can only become a patch, so that of a git ref starts from the commit and needs no checkout.
    """
    origin = record.manifest.original
    is_of_commit = bool(origin.reference) and moved_to is None and known_path(record) is not None
    reads_commit = is_of_commit and not record.writable
    if is_of_commit and record.writable:
        require_checked_out(record)
    path = Path(origin.path) if reads_commit else find_own_path(record, moved_to)
    interrupted = recover(record, path) if record.writable else None

    state = record.state
    left_out = list(dict.fromkeys(find_point(state, name).id for name in without))
    base = record.original_text()
    old_texts = parted(base)
    new_texts = parted(spec_without(record, left_out))
    wanted = with_documents(base, new_texts)
    changes = []
    for name in changed_documents(base, wanted) if is_joined(base) else [ONLY_DOCUMENT]:
        if reads_commit:
            file = read_committed(record, name)
        else:
            file = read_own_file(record, path, name, origin.files[name])
        changes.append(merged_into(file, old_texts[name], new_texts[name]))

    notes = [note for change in changes if (note := note_on_new_encoding(change.old))]
    if unmatched := sorted(old_texts.keys() ^ new_texts.keys()):
        notes.append(f"An apply adds and deletes no file, so it leaves out {', '.join(unmatched)}.")
    return Plan(
        path=path,
        commit=origin.commit if reads_commit else None,
        changes=changes,
        notes=notes,
        wanted=wanted,
        points=[point for point in state.unapplied_points if point.id not in left_out],
        left_out=left_out,
        follows_interrupted_apply=interrupted is not None and not interrupted.is_undo,
    )


def _start_of_paths(design: Path, *, is_folder: bool) -> Path:
    """Return the top of a design's repository, else the current folder, else the design's own."""
    folder = design if is_folder else design.parent
    if repository := repository_around(folder):
        return repository
    return Path.cwd() if folder.is_relative_to(Path.cwd()) else folder


def _patch_of(change: FileChange, design: Path, commit: str | None) -> bytes:
    """Return the patch of one document of the design whose real path is `design`."""
    file = change.old
    start = _start_of_paths(design, is_folder=bool(file.name))
    real = real_path(file.path)
    # A link that leads out of reach can only go by its own name.
    path = real if real.is_relative_to(start) else design / file.name
    tracked = TrackedFile.at(real)
    mode = mode_at(tracked, commit) if tracked and commit else real.stat().st_mode
    return patch_between(path.relative_to(start).as_posix(), file.data, change.new.data, mode)
