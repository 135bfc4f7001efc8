"""Brings a review's folder up to date file by file, where git refuses to.

Git stops at any file that differs from its index. That may be a person's edit, but it may also be
what a full disk left of an earlier refresh. The history of `main` tells them apart.
"""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from drafthouse_tui.files.durable import ORDINARY, replace_file
from drafthouse_tui.git.commands import run_git
from drafthouse_tui.git.objects import ObjectReader, blob_id

_PLAIN_FILE = "100644"
_SMALLEST_DISK_BLOCK = 512


class _Version(NamedTuple):
    """Describes a file as one commit wrote it."""

    commit_number: int
    mode: str
    blob: str


def refresh_file_by_file(objects: ObjectReader, branch: str) -> None:
    """Update every file but those that a person has edited, staged or checked out."""
    folder = objects.folder
    history = _history(folder, branch)
    index = _index(folder)
    refreshed_at = _last_commit_known_to(index, history)
    index_lines = []
    for name, versions in history.items():
        latest = versions[-1]
        expected = _blobs_since(refreshed_at, versions)
        is_staged = index.get(name) not in expected
        if is_staged or latest.mode != _PLAIN_FILE:
            continue
        if _is_behind(objects, name, expected):
            _write(folder, name, objects.blob(latest.blob))
        index_lines.append(f"{_PLAIN_FILE} {latest.blob}\t{name}\n")
    # The index goes last: if the disk fills before this, the next attempt still knows where the
    # files had got to.
    run_git(folder, "update-index", "--index-info", stdin="".join(index_lines).encode())
    run_git(folder, "update-index", "-q", "--refresh", accept=1)


def _history(folder: Path, branch: str) -> dict[str, list[_Version]]:
    """Return each file's versions, oldest first."""
    flags = (
        "--reverse",
        "--first-parent",
        "-m",
        "--root",
        "--raw",
        "--no-renames",
        "--no-abbrev",
        "--format=commit%n",
    )
    log = run_git(folder, "log", *flags, branch, "--").decode(errors="replace")
    history = defaultdict(list)
    commit_number = 0
    for line in log.split("\n"):
        about, _, name = line.partition("\t")
        if line == "commit":
            commit_number += 1
        # Git quotes an unusual name, and DraftHouse writes none.
        elif name and not name.startswith('"'):
            _old_mode, mode, _old_blob, blob, _status = about.split()
            history[name].append(_Version(commit_number, mode, blob))
    return history


def _index(folder: Path) -> dict[str, str]:
    """Return the blob that git's index has for each file."""
    listing = run_git(folder, "ls-files", "--stage").decode(errors="replace")
    blobs = {}
    for line in listing.splitlines():
        about, _, name = line.partition("\t")
        _mode, blob, _stage = about.split()
        blobs[name] = blob
    return blobs


def _last_commit_known_to(index: dict[str, str], history: dict[str, list[_Version]]) -> int:
    """Return the number of the commit at which the folder was last refreshed in full, or 0."""
    known = 0
    for name, versions in history.items():
        for version in versions:
            if version.blob == index.get(name):
                known = max(known, version.commit_number)
                break
    return known


def _blobs_since(commit_number: int, versions: list[_Version]) -> list[str | None]:
    """Return a file's blob at that commit (None if it did not exist), and then each later one."""
    earlier = [version.blob for version in versions if version.commit_number <= commit_number]
    later = [version.blob for version in versions if version.commit_number > commit_number]
    at_commit = earlier[-1] if earlier else None
    return [at_commit, *later]


def _is_behind(objects: ObjectReader, name: str, expected: list[str | None]) -> bool:
    """Tell whether the file is out of date, and holds nothing of a person's."""
    path = objects.folder / name
    if path.is_symlink() or path.is_dir():
        return False
    if not path.exists():
        return True
    data = path.read_bytes()
    blob = blob_id(data)
    if blob in expected:
        return blob != expected[-1]
    # A person who deletes the end of a file leaves whole lines. A full disk leaves whole blocks.
    if data.endswith(b"\n") and len(data) % _SMALLEST_DISK_BLOCK:
        return False
    return any(objects.blob(later).startswith(data) for later in expected[1:] if later)


def _write(folder: Path, name: str, data: bytes) -> None:
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    # Inside .git, where one that a kill leaves behind is not taken for the person's file.
    temporary = folder / ".git" / "drafthouse-refresh.new"
    replace_file(path, data, sync=False, mode=ORDINARY, temporary=temporary)
