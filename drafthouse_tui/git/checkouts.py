"""Answers what an apply needs to know about a review that was read from a commit."""

from drafthouse_tui.errors import StorageError
from drafthouse_tui.git.commands import run_git
from drafthouse_tui.git.listing import list_commit
from drafthouse_tui.git.project import TrackedFile


def head_contains(file: TrackedFile, commit: str) -> bool:
    """Tell whether what is checked out in a file's repository is this commit, or came from it."""
    try:
        run_git(file.root, "merge-base", "--is-ancestor", commit, "HEAD")
    except StorageError:
        return False
    return True


def mode_at(file: TrackedFile, commit: str) -> int:
    """Return the mode of a file that is in a commit."""
    # The folders on the way to the file are listed before it.
    return list_commit(file.root, commit, [file.name])[-1].mode
