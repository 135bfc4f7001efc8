"""Deals with a review of `REF:PATH`, whose documents came from a commit and not from files."""

from pathlib import Path

from drafthouse_tui.errors import InputError
from drafthouse_tui.git.checkouts import head_contains
from drafthouse_tui.git.project import TrackedFile
from drafthouse_tui.store.own_files import OwnFile
from drafthouse_tui.store.record import Record


def require_checked_out(record: Record) -> None:
    """Refuse to write to a checkout that lacks the commit that was reviewed."""
    origin = record.manifest.original
    first = next(iter(origin.files.values()))
    tracked = TrackedFile.at(Path(first.path))
    if tracked and head_contains(tracked, origin.commit):
        return
    command = f"drafthouse apply {record.folder.name}"
    raise InputError(
        f"This review is of {origin.reference} at {origin.commit[:12]}, and what is checked out at "
        f"{origin.path} does not contain that commit, so nothing was written. Check it out and try "
        f"again, print a patch with '{command} --patch', or name another checkout with --to."
    )


def read_committed(record: Record, name: str) -> OwnFile:
    """Return a document as the reviewed commit has it."""
    origin = record.manifest.original
    original = origin.files[name]
    path = Path(original.path)
    tracked = TrackedFile.at(path)
    data = tracked.content_at(origin.commit) if tracked else None
    if tracked is None or data is None:
        raise InputError(
            f"No repository around {path} has it in commit {origin.commit[:12]} any more. "
            f"Fetch {origin.reference} again, or name a checkout of it with --to."
        )
    return OwnFile.holding(data, name, path, original)
