"""The git repository that a spec lives in. It is only ever read."""

import os
import tempfile
from dataclasses import dataclass
from pathlib import Path

from drafthouse_tui.errors import StorageError
from drafthouse_tui.git.commands import run_git


@dataclass(frozen=True)
class ProjectCommit:
    sha: str
    time: int
    """When it was written, which a rebase keeps."""
    parents: tuple[str, ...]
    subject: str


@dataclass(frozen=True)
class TrackedFile:
    root: Path
    name: str

    @classmethod
    def at(cls, path: Path) -> "TrackedFile | None":
        real = Path(os.path.realpath(path))
        root = next((folder for folder in real.parents if os.path.exists(folder / ".git")), None)  # noqa: PTH110
        return cls(root, real.relative_to(root).as_posix()) if root else None

    def commit_of(self, reference: str) -> str | None:
        found = self._git(
            "rev-parse", "--verify", "--quiet", "--end-of-options", f"{reference}^{{commit}}"
        )
        return found.decode().strip() if found else None

    def content_at(self, sha: str) -> bytes | None:
        return self._git("cat-file", "blob", f"{sha}:{self.name}")

    def commits(self, most: int = 5000) -> list[ProjectCommit]:
        """Oldest first, on every branch, whether they touch this file or not."""
        log = (
            self._git(
                "log",
                "--all",
                "--date-order",
                f"--max-count={most}",
                "--format=%H%x00%at%x00%P%x00%s",
            )
            or b""
        )
        rows = (line.split("\0", 3) for line in log.decode(errors="replace").split("\n") if line)
        return [
            ProjectCommit(sha, int(time or 0), tuple(parents.split()), said)
            for sha, time, parents, said in rows
        ][::-1]

    def _git(self, *arguments: str) -> bytes | None:
        try:
            return run_git(self.root, *arguments)
        except (StorageError, ValueError):
            return None


def patch_between(name: str, old: bytes, new: bytes, mode: int) -> bytes:
    """Git's own, which also covers CRLF, odd names and UTF-16."""
    try:
        with tempfile.TemporaryDirectory() as folder:
            for side, data in (("a", old), ("b", new)):
                path = Path(folder, side, name)
                path.parent.mkdir(parents=True)
                path.write_bytes(data)
                path.chmod(mode & 0o100 | 0o600)
            flags = ("--no-index", "--binary", "--no-prefix", "--no-ext-diff")
            return run_git(Path(folder), "diff", *flags, "--", f"a/{name}", f"b/{name}", accept=1)
    except OSError as error:
        raise StorageError(
            f"Cannot write the temporary files that a patch needs: {error.strerror}. Set TMPDIR to a folder with room."
        ) from error
