"""Running git so that nothing about the person's own set-up can reach a review, or the reverse."""

import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

from drafthouse_tui.errors import InputError, StorageError

_ISOLATION = {
    # HOME covers a git too old for GIT_CONFIG_GLOBAL, and the default ignore and attributes files.
    "HOME": os.devnull,
    "XDG_CONFIG_HOME": os.devnull,
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_ATTR_NOSYSTEM": "1",
    "LC_ALL": "C",
}
_NO_ROOM = re.compile("No space left|Out of diskspace|quota exceeded|File too large")
_SETTINGS = (
    "-c",
    f"core.hooksPath={os.devnull}",
    "-c",
    "core.fsmonitor=false",
    "-c",
    "log.showSignature=false",
)


class NoRoomError(StorageError):
    """The disk is full, or a quota is used up."""

    def __init__(self, folder: Path) -> None:
        super().__init__(
            f"There is no room left to write in {folder}. Its commits are intact: free some, and resume."
        )
        self.folder = folder


def require_git() -> None:
    if shutil.which("git") is None:
        raise InputError(
            "git was not found on the PATH. Every review is kept in a git repository, so install git."
        )


def run_git(folder: Path, *arguments: str, stdin: bytes = b"", accept: int = 0) -> bytes:
    """`accept` is an exit code, besides 0, that is no failure."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    environment = {
        **inherited,
        **_ISOLATION,
        "GIT_DIR": str(folder / ".git"),
        "GIT_WORK_TREE": str(folder),
    }
    try:
        # In a session of its own, so that Ctrl-C at the terminal cannot cut a commit short.
        result = subprocess.run(
            ["git", *_SETTINGS, *arguments],
            cwd=folder,
            env=environment,
            input=stdin,
            capture_output=True,
            check=False,
            start_new_session=True,
        )
    except OSError as error:
        raise StorageError(f"git could not run in {folder}: {error.strerror}.") from error
    if result.returncode not in (0, accept):
        reason = " ".join(result.stderr.decode(errors="replace").split())
        if result.returncode == -signal.SIGXFSZ or _NO_ROOM.search(reason):
            raise NoRoomError(folder)
        raise StorageError(f"git {arguments[0]} failed in {folder}: {reason}")
    return result.stdout
