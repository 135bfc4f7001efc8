"""Reads where a review's `main` is from git's own files, which is far quicker than asking git."""

from contextlib import suppress
from pathlib import Path

MAIN = "refs/heads/main"
HEAD_ON_MAIN = f"ref: {MAIN}"
"""What `.git/HEAD` holds while `main` is checked out."""


def main_file(folder: Path) -> Path:
    """Return the file that holds the tip of `main`. It is missing after git has packed it."""
    return folder / f".git/{MAIN}"


def tip_of_main(folder: Path) -> str | None:
    """Return the ID of the last commit on `main`, or None if the files do not give it."""
    try:
        return main_file(folder).read_bytes().decode(errors="replace").strip()
    except FileNotFoundError:
        return _packed_tip(folder)
    except OSError:
        return None


def when_main_moved(folder: Path) -> int | None:
    """Return when `main` was last written, in nanoseconds, or None if there is no such branch."""
    for path in (main_file(folder), _packed_file(folder)):
        if path.is_file():
            return path.stat().st_mtime_ns
    return None


def _packed_tip(folder: Path) -> str | None:
    with suppress(OSError):
        for line in _packed_file(folder).read_text(errors="replace").split("\n"):
            sha, _, name = line.partition(" ")
            if name == MAIN:
                return sha
    return None


def _packed_file(folder: Path) -> Path:
    return folder / ".git/packed-refs"
