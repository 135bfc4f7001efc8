"""Lets one process at a time write to a review.

The kernel frees the lock when its holder dies, so it cannot go stale.
"""

import errno
import fcntl
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from drafthouse_tui.errors import InputError, StorageError

# A reader that asks whether the lock is held takes it for an instant, so a writer tries again.
_ATTEMPTS = 5
_PAUSE_SECONDS = 0.02
# An older DraftHouse shows the lock's whole text as the holder's name, so this must read well.
_TAKES_REQUESTS = ", which takes requests"


class Holder(NamedTuple):
    """Describes the process that has a review open for writing."""

    name: str
    takes_requests: bool
    """False for an older DraftHouse, to which no action can be handed."""


class ReviewBusyError(InputError):
    """Reports that another process has the review open for writing."""


class WriterLock:
    """Holds the right to write to one review, from its creation until `release`."""

    def __init__(self, folder: Path) -> None:
        try:
            self._file = _lock_file(folder).open("a+b", buffering=0)
        except FileNotFoundError as error:
            raise StorageError(
                f"There is no review in {folder} any more. See your reviews: drafthouse list"
            ) from error
        except OSError as error:
            is_full = error.errno in (errno.ENOSPC, errno.EDQUOT)
            way_out = "Free some room." if is_full else "Check its permissions."
            raise StorageError(f"Cannot write to {folder}: {error.strerror}. {way_out}") from error
        if not self._acquire():
            self._file.seek(0)
            holder = _holder_named(self._file.read())
            self._file.close()
            raise ReviewBusyError(
                f"Review {folder.name} is held by {holder.name}. "
                "Wait until that has stopped, or quit it first."
            )
        # The name only helps a second writer's message, so a full disk need not stop this one here.
        with suppress(OSError):
            self._file.truncate(0)
            self._file.write(f"drafthouse process {os.getpid()}{_TAKES_REQUESTS}".encode())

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


def has_writer(folder: Path) -> bool:
    """Tell whether any process, this one included, has the review open for writing."""
    return holder_of(folder) is not None


def holder_of(folder: Path) -> Holder | None:
    """Return the process that has the review open for writing, which may be this one."""
    with suppress(OSError), _lock_file(folder).open("rb", buffering=0) as file:
        try:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return _holder_named(file.read())
    return None


def can_lock(folder: Path) -> bool:
    """Tell whether this user has the permission to take a review's lock."""
    file = _lock_file(folder)
    return os.access(file, os.W_OK) or (os.access(file.parent, os.W_OK) and not file.exists())


def _holder_named(written: bytes) -> Holder:
    text = written.decode(errors="replace").strip()
    if not text:
        # It has yet to write its name, or the disk is full.
        return Holder("another process", takes_requests=True)
    return Holder(text.removesuffix(_TAKES_REQUESTS), text.endswith(_TAKES_REQUESTS))


def _lock_file(folder: Path) -> Path:
    return folder / ".git/drafthouse.lock"
