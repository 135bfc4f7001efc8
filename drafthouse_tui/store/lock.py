"""One writer at a time. The kernel frees the lock when its holder dies, so it cannot go stale."""

import errno
import fcntl
import os
import time
from contextlib import suppress
from pathlib import Path

from drafthouse_tui.errors import InputError, StorageError

# A reader that asks whether the lock is held takes it for an instant.
_ATTEMPTS = 5
_PAUSE_SECONDS = 0.02


class ReviewBusyError(InputError):
    pass


class WriterLock:
    def __init__(self, folder: Path) -> None:
        try:
            self._file = _lock_file(folder).open("a+b", buffering=0)
        except OSError as error:
            way_out = (
                "Free some room."
                if error.errno in (errno.ENOSPC, errno.EDQUOT)
                else "Check its permissions."
            )
            raise StorageError(f"Cannot write to {folder}: {error.strerror}. {way_out}") from error
        for _ in range(_ATTEMPTS):
            try:
                fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                time.sleep(_PAUSE_SECONDS)
        else:
            self._file.seek(0)
            holder = self._file.read().decode(errors="replace").strip() or "another process"
            self._file.close()
            raise ReviewBusyError(
                f"Review {folder.name} is held by {holder}. Act on it there, or quit that one first."
            )
        # The name only helps a second writer's message, so a full disk need not stop this one here.
        with suppress(OSError):
            self._file.truncate(0)
            self._file.write(f"drafthouse process {os.getpid()}".encode())

    def release(self) -> None:
        self._file.close()


def has_writer(folder: Path) -> bool:
    try:
        with _lock_file(folder).open() as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False


def _lock_file(folder: Path) -> Path:
    return folder / ".git" / "drafthouse.lock"
