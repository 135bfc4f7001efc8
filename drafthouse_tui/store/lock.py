"""Lets one process at a time write to a review.

The kernel frees the lock when its holder dies, so it cannot go stale.
"""

import errno
import fcntl
import os
import time
from contextlib import suppress
from pathlib import Path

from drafthouse_tui.errors import InputError, StorageError

# A reader that asks whether the lock is held takes it for an instant, so a writer tries again.
_ATTEMPTS = 5
_PAUSE_SECONDS = 0.02


class ReviewBusyError(InputError):
    """Reports that another process has the review open for writing."""


class WriterLock:
    """Holds the right to write to one review, from its creation until `release`."""

    def __init__(self, folder: Path) -> None:
        try:
            self._file = _lock_file(folder).open("a+b", buffering=0)
        except OSError as error:
            is_full = error.errno in (errno.ENOSPC, errno.EDQUOT)
            way_out = "Free some room." if is_full else "Check its permissions."
            raise StorageError(f"Cannot write to {folder}: {error.strerror}. {way_out}") from error
        if not self._acquire():
            holder = self._holder()
            self._file.close()
            raise ReviewBusyError(
                f"Review {folder.name} is held by {holder}. "
                "Act on it there, or quit that one first."
            )
        # The name only helps a second writer's message, so a full disk need not stop this one here.
        with suppress(OSError):
            self._file.truncate(0)
            self._file.write(f"drafthouse process {os.getpid()}".encode())

    def release(self) -> None:
        """Let another process write to the review."""
        self._file.close()

    def _acquire(self) -> bool:
        for _ in range(_ATTEMPTS):
            try:
                fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                time.sleep(_PAUSE_SECONDS)
            else:
                return True
        return False

    def _holder(self) -> str:
        self._file.seek(0)
        name = self._file.read().decode(errors="replace").strip()
        return name or "another process"


def has_writer(folder: Path) -> bool:
    """Tell whether any process, this one included, has the review open for writing."""
    try:
        with _lock_file(folder).open("rb", buffering=0) as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False


def _lock_file(folder: Path) -> Path:
    return folder / ".git/drafthouse.lock"
