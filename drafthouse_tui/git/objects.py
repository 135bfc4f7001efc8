"""Reads a review's files and trees through one long-lived `git cat-file --batch`."""

import hashlib
import os
import re
import threading
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from drafthouse_tui.git.commands import connect, run_git

if TYPE_CHECKING:
    from drafthouse_tui.git.gitpython import IsolatedGit

ObjectKind = Literal["blob", "tree"]

# An entry of a tree is its mode in octal, a space, its name, a NUL, and its ID as 20 raw bytes.
_TREE_ENTRY = re.compile(rb"([0-7]+) ([^\0]+)\0(.{20})", re.DOTALL)
_FOLDER_MODE = 0o040000


def blob_id(data: bytes) -> str:
    """Return the ID that git gives to a file with these bytes."""
    header = b"blob %d\0" % len(data)
    return hashlib.sha1(header + data, usedforsecurity=False).hexdigest()


class ObjectReader:
    """Reads the objects of one repository, for any thread, with no new process for each.

    The process starts at the first read. It ends at `close`, when the reader is dropped, or when
    DraftHouse dies and its pipe closes. It inherits no open file, so it never holds a lock.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._git: IsolatedGit | None = None
        self._lock = threading.Lock()

    def blob(self, name: str) -> bytes:
        """Return a file's bytes. `name` is the ID of its blob, or `COMMIT:PATH`."""
        return self._read("blob", name)

    def tree(self, commit: str) -> dict[str, str]:
        """Return the ID of each file's blob in a commit, by the file's path."""
        return self._files_under(f"{commit}^{{tree}}", prefix="")

    def close(self) -> None:
        """End the process. A later read starts another."""
        with self._lock:
            self._stop()

    def _files_under(self, tree: str, prefix: str) -> dict[str, str]:
        blobs = {}
        for mode, name, raw_id in _TREE_ENTRY.findall(self._read("tree", tree)):
            path = prefix + name.decode(errors="replace")
            if int(mode, 8) == _FOLDER_MODE:
                blobs.update(self._files_under(raw_id.hex(), prefix=f"{path}/"))
            else:
                blobs[path] = raw_id.hex()
        return blobs

    def _read(self, kind: ObjectKind, name: str) -> bytes:
        with self._lock:
            data = None
            try:
                data = self._ask_process(kind, name)
            finally:
                # After a failure or a Ctrl-C, half an answer may be left in the pipe.
                if data is None:
                    self._stop()
        if data is None:
            # A command of its own succeeds if only the process was at fault, and else says why not.
            return run_git(self.folder, "cat-file", kind, name)
        return data

    def _ask_process(self, kind: ObjectKind, name: str) -> bytes | None:
        """Return the object, or None if it is missing or damaged or the process has died."""
        if self._git is None:
            self._git = connect(self.folder)
        try:
            _, found_kind, size, data = self._git.get_object_data(name)
        except (OSError, ValueError):
            return None
        # GitPython declares the kind as text, but gives bytes.
        is_whole = os.fsdecode(found_kind) == kind and len(data) == size
        return data if is_whole else None

    def _stop(self) -> None:
        if self._git is not None:
            self._git.clear_cache()
            self._git = None
