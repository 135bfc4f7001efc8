"""Runs single git commands, and turns their failures into errors that a person can act on."""

import re
import shutil
import signal
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from drafthouse_tui.errors import InputError, StorageError

if TYPE_CHECKING:
    from drafthouse_tui.git.gitpython import IsolatedGit

# Git has no exit code for this. Its words are always English, because it runs with LC_ALL=C.
NO_FETCHING = ("protocol.allow=never",)
"""The `settings` that keep a partial clone from fetching what it lacks, which would write to it."""
_NO_ROOM = re.compile("No space left|Out of diskspace|quota exceeded|File too large")


class NoRoomError(StorageError):
    """Reports that the disk is full, or that a quota is used up."""

    def __init__(self, folder: Path) -> None:
        super().__init__(
            f"There is no room left to write in {folder}. "
            "Its commits are intact: free some, and resume."
        )
        self.folder = folder


def require_git() -> None:
    """Raise an error that says what to install, unless git is on the PATH."""
    if shutil.which("git") is None:
        raise InputError(
            "git was not found on the PATH. "
            "Every review is kept in a git repository, so install git."
        )


def connect(folder: Path) -> "IsolatedGit":
    """Return GitPython's way to the repository in `folder`. The first call imports GitPython."""
    from drafthouse_tui.git.gitpython import IsolatedGit

    return IsolatedGit(folder)


def run_git(
    folder: Path,
    command: str,
    *arguments: str,
    stdin: bytes = b"",
    accept: int = 0,
    settings: Sequence[str] = (),
) -> bytes:
    """Run a git command on the repository in `folder`, and return exactly what it printed.

    `accept` is an exit code, besides 0, that is no failure. Each of the `settings` is a
    `name=value` of git's config, for this command alone.
    """
    options = []
    for setting in settings:
        options += ["-c", setting]
    try:
        finished = connect(folder).run([*options, command, *arguments], stdin)
    except OSError as error:
        raise StorageError(f"git could not run in {folder}: {error.strerror}.") from error
    if finished.exit_code in (0, accept):
        return finished.stdout
    reason = " ".join(finished.stderr.decode(errors="replace").split())
    if finished.exit_code == -signal.SIGXFSZ or _NO_ROOM.search(reason):
        raise NoRoomError(folder)
    raise StorageError(f"git {command} failed in {folder}: {reason}")
