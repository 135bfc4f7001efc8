"""Lists what a commit of the person's own repository holds, with no checkout."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from drafthouse_tui.errors import InputError, StorageError
from drafthouse_tui.git.commands import NO_FETCHING, run_git

_NO_SIZE = b"-"


class Listed(NamedTuple):
    """Describes one file, folder, link or submodule of a commit."""

    path: Path
    """Where it would be in the work tree."""
    mode: int
    object_id: str
    size: int


def list_commit(root: Path, commit: str, names: Iterable[str]) -> list[Listed]:
    """Return what a commit has under these names, which count from the top of the repository.

    A name that ends in a slash stands for what is directly in that folder. The folders on the way
    to each name are listed too.
    """
    literal_names = [f":(literal){name}" for name in names]
    arguments = ("-z", "--long", "-t", commit, "--", *literal_names)
    try:
        rows = run_git(root, "ls-tree", *arguments, settings=NO_FETCHING).split(b"\0")
        return [_parse_row(root, row) for row in rows if row]
    # Git gives the size of a missing object as a word.
    except (StorageError, ValueError):
        raise InputError(
            f"Some files of commit {commit[:12]} are missing from {root}. If it is a partial "
            "clone, check that commit out once to fetch them. Otherwise run git fsck."
        ) from None


def _parse_row(root: Path, row: bytes) -> Listed:
    facts, name = row.split(b"\t", 1)
    mode, _, object_id, size = facts.split()
    return Listed(
        path=root / os.fsdecode(name),
        mode=int(mode, 8),
        object_id=object_id.decode(),
        size=0 if size == _NO_SIZE else int(size),
    )
