"""Writing files so that they outlast a crash."""

import os
from contextlib import suppress
from pathlib import Path


def create_file(path: Path, data: bytes) -> None:
    """Makes a new file that only its owner can read, and waits until it is on the disk. It never overwrites one."""
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
    with os.fdopen(descriptor, "wb") as file:
        file.write(data)
        file.flush()
        os.fsync(descriptor)


def sync_folder(folder: Path) -> None:
    """Waits until the names in a folder are on the disk. Some file systems cannot do this, so it is no error."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
