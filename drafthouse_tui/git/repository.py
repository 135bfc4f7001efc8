"""Writes and reads the commits on a review's `main`, whatever is checked out in its folder."""

import shlex
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from drafthouse_tui.errors import StorageError
from drafthouse_tui.git.commands import run_git
from drafthouse_tui.git.objects import ObjectReader, blob_id
from drafthouse_tui.git.references import HEAD_ON_MAIN, MAIN, main_file
from drafthouse_tui.git.refreshing import refresh_file_by_file

_STALE_SECONDS = 2
_LONGEST_COMMIT_SECONDS = 3600
# Git writes each commit as a pack, and then unpacks it into a file for each object, so compressing
# that pack is wasted. Unpacking more than doubles the cost of a large commit, and every commit of a
# long review is large, so those keep their pack.
_UNPACK = ("pack.compression=0",)
_KEEP_THE_PACK = ("pack.compression=1", "fastimport.unpackLimit=0")
_LARGE_COMMIT_BYTES = 200_000
# A commit's ID, its subject and then each of its trailers, on a line of its own.
_LOG_FORMAT = "--format=%H%n%s%n%(trailers:only,unfold)"


@dataclass(frozen=True)
class Commit:
    """Describes one commit on `main`."""

    sha: str
    subject: str
    trailers: Mapping[str, str]
    """The `Key: value` lines that end its message."""


class Repository:
    """Gives access to the git repository in a review's folder.

    Reading keeps a git process alive until `close`, or until the repository is dropped.
    """

    def __init__(self, folder: Path) -> None:
        self._objects = ObjectReader(folder)

    @property
    def folder(self) -> Path:
        """Return the review's folder, which holds `.git` and the files that people read."""
        return self._objects.folder

    @property
    def reference_file(self) -> Path:
        """Return the file that git writes whenever `main` moves."""
        return main_file(self.folder)

    def initialise(self) -> None:
        """Make an empty repository on the branch `main`. It may raise OSError too."""
        # Given a path through a symlink, git might record it, and the folder could not be moved.
        run_git(self.folder.resolve(), "init", "--quiet", "--template=")
        # These are written directly because a process for each would slow every launch.
        (self.folder / ".git" / "HEAD").write_text(f"{HEAD_ON_MAIN}\n")
        with (self.folder / ".git" / "config").open("a") as config:
            # A person's own autocrlf would show every file as modified.
            config.write("[core]\n\tautocrlf = false\n")

    def follow_move(self, folder: Path) -> None:
        """Go on in `folder`, to which the review's folder has been renamed."""
        self._objects.close()
        self._objects = ObjectReader(folder)

    def close(self) -> None:
        """End the process that reads objects. A later read starts another."""
        self._objects.close()

    def commit(
        self,
        parent: str | None,
        subject: str,
        trailers: Mapping[str, str],
        files: Mapping[str, str],
        time: datetime,
    ) -> Commit:
        """Make a commit that adds or replaces `files`.

        One git process does it all or nothing, and refuses if `main` has moved on from `parent`.
        """
        trailer_lines = "".join(f"{key}: {value}\n" for key, value in trailers.items())
        stream = _import_stream(parent, f"{subject}\n\n{trailer_lines}", files, time)
        settings = _KEEP_THE_PACK if len(stream) > _LARGE_COMMIT_BYTES else _UNPACK
        # A delta could only be against another file of the same commit, so none is looked for.
        printed = run_git(
            self.folder, "fast-import", "--quiet", "--depth=0", stdin=stream, settings=settings
        )
        return Commit(printed.decode().strip(), subject, trailers)

    def copy_history(self, sha: str, empty: "Repository") -> None:
        """Give an empty repository the history up to this commit, as its `main`."""
        wanted = f"{sha}\n".encode()
        pack = run_git(self.folder, "pack-objects", "--quiet", "--revs", "--stdout", stdin=wanted)
        run_git(empty.folder, "index-pack", "--stdin", stdin=pack)
        run_git(empty.folder, "update-ref", MAIN, sha)

    def has_moved_from(self, sha: str) -> bool:
        """Tell whether `main` is at another commit than this. It starts no process."""
        try:
            return self.reference_file.read_text().strip() != sha
        except OSError:
            # A branch that git has packed has not moved since.
            return False

    def log(self) -> list[Commit]:
        """Return the commits on `main`, oldest first."""
        flags = ("-z", "--reverse", "--first-parent", _LOG_FORMAT)
        log = run_git(self.folder, "log", *flags, MAIN, "--").decode(errors="replace")
        return [_parse_commit(entry) for entry in log.split("\0") if entry]

    def read(self, sha: str, name: str) -> str:
        """Return the text of the file `name` in a commit."""
        return self._objects.blob(f"{sha}:{name}").decode(errors="replace")

    def tree(self, sha: str) -> dict[str, str]:
        """Return the ID of each file's blob in a commit, by the file's path."""
        return self._objects.tree(sha)

    def blob(self, sha: str) -> bytes:
        """Return the bytes of the blob with this ID."""
        return self._objects.blob(sha)

    def refresh_files(self, parent: str | None = None) -> None:
        """Bring the files that people read up to date, except what they have checked out or edited.

        `parent` is that of a commit that was just made. A failure is no error, because the next
        refresh catches up.
        """
        with suppress(StorageError, OSError):
            if self._is_on_main() and not self._refresh_in_one_step(parent):
                refresh_file_by_file(self._objects, MAIN)

    def edited_files(self, commits: list[Commit]) -> list[str]:
        """Return the files in the folder that are as in neither of the last two commits.

        The last but one counts because a writer refreshes the files a moment after it commits.
        """
        if not self._is_on_main():
            return []
        trees = [self.tree(commit.sha) for commit in commits[-2:]]
        edited = []
        for name in trees[-1]:
            path = self.folder / name
            with suppress(OSError):
                data = b"" if path.is_symlink() else path.read_bytes()
                blob = blob_id(data)
                if all(tree.get(name) != blob for tree in trees):
                    edited.append(name)
        return edited

    @property
    def command_to_restore_files(self) -> str:
        """Return the command with which a person can put the folder's files back as committed.

        Unlike `git restore`, it also works when git's index is behind.
        """
        folder = shlex.quote(str(self.folder))
        return f"git -C {folder} checkout --force main"

    def clear_stale_locks(self) -> None:
        """Remove the lock files that git leaves when the power fails.

        Only the holder of the writer's lock may call this.
        """
        # A live git holds this one for an instant, so wait that long before taking it for stale.
        branch_lock = self.reference_file.with_suffix(".lock")
        with suppress(OSError):
            age = max(0, _age_in_seconds(branch_lock))
            time.sleep(max(0, _STALE_SECONDS - age))
            branch_lock.unlink()
        # This one is also held while a person writes a commit message.
        index_lock = self.folder / ".git" / "index.lock"
        with suppress(OSError):
            if _age_in_seconds(index_lock) > _LONGEST_COMMIT_SECONDS:
                index_lock.unlink()

    def _refresh_in_one_step(self, parent: str | None) -> bool:
        """Refresh a folder that nothing has disturbed, and tell whether this was one."""
        try:
            if not (self.folder / ".git" / "index").exists():
                run_git(self.folder, "read-tree", "-m", "-u", MAIN)
            elif parent:
                run_git(self.folder, "read-tree", "-m", "-u", parent, MAIN)
            else:
                run_git(self.folder, "diff-index", "--quiet", MAIN, "--")
        except StorageError:
            return False
        return True

    def _is_on_main(self) -> bool:
        return (self.folder / ".git" / "HEAD").read_text().strip() == HEAD_ON_MAIN


def _import_stream(
    parent: str | None, message: str, files: Mapping[str, str], time: datetime
) -> bytes:
    """Return the input on which `git fast-import` makes one commit and prints its ID."""
    seconds = int(time.timestamp())
    parts = [
        # With this, git refuses a stream that was cut short.
        b"feature done\n",
        f"commit {MAIN}\n".encode(),
        b"mark :1\n",
        f"committer DraftHouse <> {seconds} +0000\n".encode(),
        *_data_command(message),
    ]
    if parent:
        parts.append(f"from {parent}\n".encode())
    for name, text in files.items():
        parts.append(f"M 100644 inline {name}\n".encode())
        parts += _data_command(text)
    parts.append(b"\nget-mark :1\ndone\n")
    return b"".join(parts)


def _data_command(text: str) -> list[bytes]:
    data = text.encode()
    return [b"data %d\n" % len(data), data, b"\n"]


def _parse_commit(entry: str) -> Commit:
    sha, subject, *lines = entry.split("\n")
    trailers = {}
    for line in lines:
        if line:
            key, _, value = line.partition(": ")
            trailers[key] = value
    return Commit(sha, subject, trailers)


def _age_in_seconds(path: Path) -> float:
    return time.time() - path.stat().st_mtime
