"""Commits on `main`, written and read as objects. Nothing here depends on what is checked out."""

import shlex
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from drafthouse_tui.errors import StorageError
from drafthouse_tui.git.commands import run_git
from drafthouse_tui.git.refreshing import blob_id, read_blob, refresh_file_by_file

_MAIN = "refs/heads/main"
_STALE_SECONDS = 2
_LONGEST_COMMIT_SECONDS = 3600


@dataclass(frozen=True)
class Commit:
    sha: str
    subject: str
    trailers: Mapping[str, str]


class Repository:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def initialise(self) -> None:
        run_git(self.folder, "init", "--quiet", "--template=")
        run_git(self.folder, "symbolic-ref", "HEAD", _MAIN)
        # Without this the folder could not be moved, and a person's autocrlf would show every file as modified.
        with suppress(StorageError):
            run_git(self.folder, "config", "--unset", "core.worktree")
        run_git(self.folder, "config", "core.autocrlf", "false")

    def commit(
        self,
        parent: str | None,
        subject: str,
        trailers: Mapping[str, str],
        files: Mapping[str, str],
        time: datetime,
    ) -> Commit:
        """Adds or replaces `files`. One git process does it all or nothing, and refuses if `main` has moved on."""
        message = f"{subject}\n\n" + "".join(f"{key}: {value}\n" for key, value in trailers.items())
        stream = [
            f"feature done\ncommit {_MAIN}\nmark :1\ncommitter DraftHouse <> {int(time.timestamp())} +0000\n".encode(),
            _data(message),
            f"from {parent}\n".encode() if parent else b"",
            *(f"M 100644 inline {name}\n".encode() + _data(text) for name, text in files.items()),
            b"\nget-mark :1\ndone\n",
        ]
        sha = (
            run_git(self.folder, "fast-import", "--quiet", stdin=b"".join(stream)).decode().strip()
        )
        return Commit(sha, subject, trailers)

    def copy_history(self, sha: str, empty: "Repository") -> None:
        pack = run_git(
            self.folder, "pack-objects", "--quiet", "--revs", "--stdout", stdin=f"{sha}\n".encode()
        )
        run_git(empty.folder, "index-pack", "--stdin", stdin=pack)
        run_git(empty.folder, "update-ref", _MAIN, sha)

    def refresh_files(self, parent: str | None = None) -> None:
        """Bring the files that people read up to date, except what they have checked out or edited there.

        `parent` is that of a commit that was just made. A failure is no error, because the next refresh catches up.
        """
        with suppress(StorageError, OSError):
            if self._is_on_main() and not self._refresh_in_one_step(parent):
                refresh_file_by_file(self.folder, _MAIN)

    @property
    def command_to_restore_files(self) -> str:
        """For a person to run. Unlike `git restore`, it works when git's index is behind too."""
        return f"git -C {shlex.quote(str(self.folder))} checkout --force main"

    def _refresh_in_one_step(self, parent: str | None) -> bool:
        """The usual case, in which nothing has disturbed the folder. It tells whether that was so."""
        try:
            if not (self.folder / ".git" / "index").exists():
                run_git(self.folder, "read-tree", "-m", "-u", _MAIN)
            elif parent:
                run_git(self.folder, "read-tree", "-m", "-u", parent, _MAIN)
            else:
                run_git(self.folder, "diff-index", "--quiet", _MAIN, "--")
        except StorageError:
            return False
        return True

    def has_moved_from(self, sha: str) -> bool:
        """With no process. A branch that git has packed has not moved since."""
        try:
            return self.reference_file.read_text().strip() != sha
        except OSError:
            return False

    def log(self) -> list[Commit]:
        """Oldest first."""
        form = "--format=%H%n%s%n%(trailers:only,unfold)"
        output = run_git(self.folder, "log", "-z", "--reverse", "--first-parent", form, _MAIN, "--")
        commits = []
        for record in filter(None, output.decode(errors="replace").split("\0")):
            sha, subject, *lines = record.split("\n")
            trailers = {
                key: value for key, _, value in (line.partition(": ") for line in lines if line)
            }
            commits.append(Commit(sha, subject, trailers))
        return commits

    def read(self, sha: str, name: str) -> str:
        return run_git(self.folder, "cat-file", "blob", f"{sha}:{name}").decode(errors="replace")

    def tree(self, sha: str) -> dict[str, str]:
        """The ID of each file's blob."""
        entries = (
            run_git(self.folder, "ls-tree", "-r", "-z", sha)
            .decode(errors="replace")
            .split("\0")[:-1]
        )
        return {
            name: about.split()[2]
            for about, _, name in (entry.partition("\t") for entry in entries)
        }

    def blob(self, sha: str) -> bytes:
        return read_blob(self.folder, sha)

    def edited_files(self, commits: list[Commit]) -> list[str]:
        """Those in the folder that are as in neither of the last two commits. A writer refreshes them a moment late."""
        if not self._is_on_main():
            return []
        trees = [self.tree(commit.sha) for commit in commits[-2:]]
        edited = []
        for name in trees[-1]:
            with suppress(OSError):
                data = (
                    (self.folder / name).read_bytes()
                    if not (self.folder / name).is_symlink()
                    else b""
                )
                blob = blob_id(data)
                if all(tree.get(name) != blob for tree in trees):
                    edited.append(name)
        return edited

    def clear_stale_locks(self) -> None:
        """For the holder of the writer's lock. Git holds these for an instant, unless the power failed."""
        lock = self.reference_file.with_suffix(".lock")
        index_lock = self.folder / ".git" / "index.lock"
        with suppress(OSError):
            time.sleep(
                max(0, min(_STALE_SECONDS, _STALE_SECONDS - (time.time() - lock.stat().st_mtime)))
            )
            lock.unlink()
        with suppress(OSError):
            # This one is also held while a person writes a commit message.
            if time.time() - index_lock.stat().st_mtime > _LONGEST_COMMIT_SECONDS:
                index_lock.unlink()

    @property
    def reference_file(self) -> Path:
        return self.folder / ".git" / _MAIN

    def _is_on_main(self) -> bool:
        return (self.folder / ".git" / "HEAD").read_text().strip() == f"ref: {_MAIN}"


def _data(text: str) -> bytes:
    data = text.encode()
    return b"data %d\n%b\n" % (len(data), data)
