"""Finds the git repository that a file lives in, without running git."""

import os
from pathlib import Path


def enclosing_repository(path: Path) -> Path | None:
    """Return the nearest folder above `path` that has a `.git`, with symlinks resolved."""
    # Unlike pathlib, os.path raises no error for a symlink loop or a folder that is closed to us.
    for folder in Path(os.path.realpath(path)).parents:
        if os.path.exists(folder / ".git"):  # noqa: PTH110
            return folder
    return None
