"""Finds where a file really is, and the git repository that it lives in, without running git."""

import os
from collections.abc import Iterable
from pathlib import Path


def real_path(path: Path | str) -> Path:
    """Return an absolute path with its links followed. Unlike `resolve`, it bears a loop."""
    return Path(os.path.realpath(path))


def enclosing_repository(path: Path) -> Path | None:
    """Return the nearest folder above `path` that has a `.git`, with symlinks resolved."""
    return _first_repository(real_path(path).parents)


def repository_around(folder: Path) -> Path | None:
    """Return the top of the repository that a folder is in, which may be the folder itself."""
    real = real_path(folder)
    return _first_repository([real, *real.parents])


def _first_repository(folders: Iterable[Path]) -> Path | None:
    for folder in folders:
        # Unlike pathlib, os.path raises no error for a folder that is closed to us.
        if os.path.exists(folder / ".git"):  # noqa: PTH110
            return folder
    return None
