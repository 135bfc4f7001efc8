"""Bringing a review's folder up to date file by file, where git refuses to.

Git stops at any file that differs from its index. That may be a person's edit, but it may also be what a full disk left
of an earlier refresh. The history of `main` tells them apart.
"""

import hashlib
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from drafthouse_tui.git.commands import run_git

_PLAIN_FILE = "100644"
_SMALLEST_DISK_BLOCK = 512


class _Version(NamedTuple):
    commit_number: int
    mode: str
    blob: str


def blob_id(data: bytes) -> str:
    return hashlib.sha1(b"blob %d\0%b" % (len(data), data), usedforsecurity=False).hexdigest()


def refresh_file_by_file(folder: Path, branch: str) -> None:
    """Updates every file but those that a person has edited, staged or checked out."""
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
        if _is_behind(folder, name, expected):
            _write(folder, name, read_blob(folder, latest.blob))
        index_lines.append(f"{_PLAIN_FILE} {latest.blob}\t{name}\n")
    # The index goes last: if the disk fills before this, the next attempt still knows where the files had got to.
    run_git(folder, "update-index", "--index-info", stdin="".join(index_lines).encode())
    run_git(folder, "update-index", "-q", "--refresh", accept=1)


def _history(folder: Path, branch: str) -> dict[str, list[_Version]]:
    """Each file's versions, oldest first."""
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
    history = defaultdict(list)
    commit_number = 0
    for line in run_git(folder, "log", *flags, branch, "--").decode(errors="replace").split("\n"):
        about, _, name = line.partition("\t")
        if line == "commit":
            commit_number += 1
        # Git quotes an unusual name, and DraftHouse writes none.
        elif name and not name.startswith('"'):
            _, mode, _, blob, _ = about.split()
            history[name].append(_Version(commit_number, mode, blob))
    return history


def _index(folder: Path) -> dict[str, str]:
    """The blob that git's index has for each file."""
    blobs = {}
    for line in run_git(folder, "ls-files", "--stage").decode(errors="replace").splitlines():
        about, _, name = line.partition("\t")
        blobs[name] = about.split()[1]
    return blobs


def _last_commit_known_to(index: dict[str, str], history: dict[str, list[_Version]]) -> int:
    """The number of the commit at which the folder was last refreshed in full, or 0."""
    known = 0
    for name, versions in history.items():
        first_seen = next(
            (version.commit_number for version in versions if version.blob == index.get(name)), 0
        )
        known = max(known, first_seen)
    return known


def _blobs_since(commit_number: int, versions: list[_Version]) -> list[str | None]:
    """A file's blob at that commit, or None if it did not exist, and then each later one."""
    earlier = [version.blob for version in versions if version.commit_number <= commit_number]
    later = [version.blob for version in versions if version.commit_number > commit_number]
    return [earlier[-1] if earlier else None, *later]


def _is_behind(folder: Path, name: str, expected: list[str | None]) -> bool:
    """Whether the file is out of date, and holds nothing of a person's."""
    path = folder / name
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
    return any(read_blob(folder, later).startswith(data) for later in expected[1:] if later)


def read_blob(folder: Path, blob: str) -> bytes:
    return run_git(folder, "cat-file", "blob", blob)


def _write(folder: Path, name: str, data: bytes) -> None:
    """Whole or not at all."""
    unfinished = folder / ".git" / "drafthouse-refresh.new"
    try:
        unfinished.write_bytes(data)
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        unfinished.replace(folder / name)
    finally:
        unfinished.unlink(missing_ok=True)
