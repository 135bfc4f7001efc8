"""Finds the files under a folder that may be documents, and stops early in a huge tree."""

from dataclasses import dataclass, field
from pathlib import Path

from drafthouse_tui.engine.start.gathering.leaving_out import (
    Reason,
    reason_by_name,
    reason_by_sample,
)
from drafthouse_tui.engine.start.gathering.totals import WAY_OUT, check_sizes
from drafthouse_tui.engine.start.gathering.trees import Entry, Kind, Tree
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.home import home
from drafthouse_tui.files.repositories import real_path

MOST_ENTRIES = 10_000
"""Files and folders of any kind that are looked at."""
_FOLDERS_AT_ONCE = 100


@dataclass
class Walk:
    """Holds what is under a folder."""

    files: list[Entry] = field(default_factory=list)
    left_out: dict[Entry, Reason] = field(default_factory=dict)


def walk(tree: Tree, folder: Path) -> Walk:
    """Return what is under a folder, nearest first, or raise `InputError` once it is too much."""
    found = Walk()
    own_home = real_path(home())
    # A folder that was named is wanted even if git ignores it, and so all that is in it.
    is_ignored = bool(tree.ignored(folder, [folder]))
    waiting = [folder]
    seen = 0
    while waiting:
        entries = tree.children(waiting[:_FOLDERS_AT_ONCE])
        del waiting[:_FOLDERS_AT_ONCE]
        seen += len(entries)
        if seen > MOST_ENTRIES:
            raise InputError(
                f"{tree.label(folder)} has more than {MOST_ENTRIES:,} files and folders. {WAY_OUT}"
            )
        reasons = {entry: reason_by_name(entry, folder, own_home) for entry in entries}
        undecided = [entry.path for entry in entries if reasons[entry] is None]
        ignored = set() if is_ignored else tree.ignored(folder, undecided)
        for entry in entries:
            if entry.path.name == ".git":
                continue
            reason = Reason.IGNORED if entry.path in ignored else reasons[entry]
            if reason := reason or reason_by_sample(tree, entry):
                found.left_out[entry] = reason
            elif entry.kind is Kind.FOLDER:
                waiting.append(entry.path)
            else:
                found.files.append(entry)
        check_sizes(found.files, folder)
    return found
