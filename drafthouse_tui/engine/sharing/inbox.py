"""Passes requests and replies between processes, as files in a folder that only its owner can open.

The sender makes `ID.sent`, and keeps it locked for as long as it waits. The holder renames it to
`ID.taken`, and answers in `ID.reply`. The sender withdraws a request by deleting `ID.sent`. Only
one of the rename and the deletion can succeed, so both sides agree on which came first.

Files, unlike a socket, can be withdrawn from a process that is stopped, are there for the next
holder if one dies, and work at a path of any length.
"""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from drafthouse_tui.files.durable import replace_file

_INBOX = ".git/drafthouse-inbox"
_OWNER_ONLY = 0o700
_UNFINISHED = ".new"
_SENT = ".sent"
_TAKEN = ".taken"
_REPLY = ".reply"


@dataclass(frozen=True)
class Slot:
    """Stands for the files of one request."""

    review_folder: Path
    id: str

    @contextmanager
    def sending(self, data: bytes) -> Iterator[None]:
        """Offer a request for the length of a `with` block, and then remove all of its files."""
        (self.review_folder / _INBOX).mkdir(mode=_OWNER_ONLY, exist_ok=True)
        with self._file(_UNFINISHED).open("xb") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX)
                file.write(data)
                file.flush()
                self._file(_UNFINISHED).rename(self._file(_SENT))
                yield
            finally:
                self._remove()

    def withdraw(self) -> bool:
        """Take the request back, and return False if a holder has already taken it."""
        try:
            self._file(_SENT).unlink()
        except FileNotFoundError:
            return False
        return True

    def read_reply(self) -> bytes | None:
        """Return the holder's reply, or None if there is none yet."""
        try:
            return self._file(_REPLY).read_bytes()
        except FileNotFoundError:
            return None

    def take(self) -> bytes | None:
        """Return the request, or None if it is answered, withdrawn or not this user's.

        One that an earlier holder took and never answered is taken again.
        """
        with suppress(FileNotFoundError):
            self._file(_SENT).rename(self._file(_TAKEN))
        with suppress(OSError), self._file(_TAKEN).open("rb") as file:
            is_own = os.fstat(file.fileno()).st_uid == os.geteuid()
            if not _is_locked(file.fileno()):
                # Its sender has died, and the person may since have done the same thing again.
                self._remove()
            elif is_own and not self._file(_REPLY).exists():
                return file.read()
        return None

    def reply(self, data: bytes) -> None:
        """Answer the request. If that cannot be written, the request is taken again later."""
        with suppress(OSError):
            if self._file(_TAKEN).exists():
                replace_file(self._file(_REPLY), data, sync=False)

    def _remove(self) -> None:
        for suffix in (_UNFINISHED, _SENT, _TAKEN, _REPLY):
            with suppress(OSError):
                self._file(suffix).unlink()

    def _file(self, suffix: str) -> Path:
        return self.review_folder / _INBOX / f"{self.id}{suffix}"


def filled_slots(review_folder: Path) -> list[Slot]:
    """Return a slot for each request in a review's inbox, in the order of their IDs."""
    try:
        files = sorted((review_folder / _INBOX).iterdir())
    except OSError:
        return []
    return [Slot(review_folder, file.stem) for file in files if file.suffix in (_SENT, _TAKEN)]


def _is_locked(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    return False
