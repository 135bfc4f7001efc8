"""One writer at a time. The kernel frees the lock when its holder dies, so it cannot go stale."""

import fcntl
import os
import time
from pathlib import Path

from drafthouse_tui.errors import InputError, StorageError

# A reader that asks whether the lock is held takes it for an instant.
_ATTEMPTS, _PAUSE_SECONDS = 5, 0.02


class ReviewBusyError(InputError):
    pass


class WriterLock:
    def __init__(self, folder: Path) -> None:
        try:
            self._file = _lock_file(folder).open("a+", encoding="utf-8")
        except OSError as error:
            raise StorageError(f"Cannot write to {folder}: {error.strerror}. Check its permissions.") from error
        for _ in range(_ATTEMPTS):
            try:
                fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                time.sleep(_PAUSE_SECONDS)
        else:
            self._file.seek(0)
            holder = self._file.read().strip() or "another process"
            self._file.close()
            raise ReviewBusyError(f"Review {folder.name} is held by {holder}. Act on it there, or quit that one first.")
        self._file.truncate(0)
        self._file.write(f"drafthouse process {os.getpid()}")
        self._file.flush()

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
