"""Reads the git repository that a spec lives in, and makes patches for it. It is never written."""

import stat
import tempfile
from dataclasses import dataclass
from pathlib import Path

from drafthouse_tui.errors import StorageError
from drafthouse_tui.files.repositories import enclosing_repository, real_path
from drafthouse_tui.git.commands import run_git

# A commit's ID, author's time, parents and subject, with a NUL between them.
_LOG_FORMAT = "--format=%H%x00%at%x00%P%x00%s"
_FILES_DIFFER = 1
"""The exit code of `git diff --no-index` when there is a patch to print."""


@dataclass(frozen=True)
class ProjectCommit:
    """Describes one commit of the person's own repository."""

    sha: str
    time: int
    """When it was written, which a rebase keeps."""
    parents: tuple[str, ...]
    subject: str


@dataclass(frozen=True)
class TrackedFile:
    """Names a file inside a git repository, and looks up its past.

    What git cannot answer is None or empty, never an error. Each answer is a command of its own,
    because GitPython's long-lived reader refuses a SHA-256 repository and some file names.
    """

    root: Path
    name: str
    """Its path from the root, as git writes it."""

    @classmethod
    def at(cls, path: Path) -> "TrackedFile | None":
        """Return the file that `path` leads to, or None if that is in no repository."""
        root = enclosing_repository(path)
        if root is None:
            return None
        return cls(root, real_path(path).relative_to(root).as_posix())

    def content_at(self, sha: str) -> bytes | None:
        """Return the file's bytes in a commit, or None if it is not there."""
        return _ask_git(self.root, "cat-file", "blob", f"{sha}:{self.name}")

    def commits(self, most: int = 5000) -> list[ProjectCommit]:
        """Return the latest commits on every branch, oldest first, whichever files they touch."""
        log = _ask_git(
            self.root, "log", "--all", "--date-order", f"--max-count={most}", _LOG_FORMAT
        )
        if log is None:
            return []
        lines = log.decode(errors="replace").split("\n")
        return [_parse_commit(line) for line in reversed(lines) if line]


def commit_of(root: Path, reference: str) -> str | None:
    """Return the ID of the commit that a reference names in the repository at `root`, if any."""
    commit = f"{reference}^{{commit}}"
    found = _ask_git(root, "rev-parse", "--verify", "--quiet", "--end-of-options", commit)
    # For "^main", which means all but main, git prints the ID with that mark before it.
    if not found or found.startswith(b"^"):
        return None
    return found.decode().strip()


def _ask_git(root: Path, *arguments: str) -> bytes | None:
    try:
        return run_git(root, *arguments)
    except (StorageError, ValueError):
        return None


def _parse_commit(line: str) -> ProjectCommit:
    sha, time, parents, subject = line.split("\0", 3)
    return ProjectCommit(sha, int(time or 0), tuple(parents.split()), subject)


def patch_between(name: str, old: bytes, new: bytes, mode: int) -> bytes:
    """Return a patch from `old` to `new`, for the file with this name and mode.

    Git makes it, and so it also covers CRLF, odd names and UTF-16.
    """
    # Of a file's mode, git records only whether its owner can run it.
    permissions = stat.S_IRUSR | stat.S_IWUSR | (mode & stat.S_IXUSR)
    versions = {f"a/{name}": old, f"b/{name}": new}
    flags = ("--no-index", "--binary", "--no-prefix", "--no-ext-diff")
    try:
        with tempfile.TemporaryDirectory() as folder:
            for version, data in versions.items():
                path = Path(folder, version)
                path.parent.mkdir(parents=True)
                path.write_bytes(data)
                path.chmod(permissions)
            return run_git(Path(folder), "diff", *flags, "--", *versions, accept=_FILES_DIFFER)
    except OSError as error:
        raise StorageError(
            f"Cannot write the temporary files that a patch needs: {error.strerror}. "
            "Set TMPDIR to a folder with room."
        ) from error
