"""Writes files whole or not at all, and so that they outlast a crash."""

import os
from contextlib import suppress
from pathlib import Path

OWNER_ONLY = 0o600
ORDINARY = 0o666
"""The mode of a file that only the person's umask restricts."""


def replace_file(
    path: Path,
    data: bytes,
    *,
    sync: bool = True,
    mode: int = OWNER_ONLY,
    temporary: Path | None = None,
) -> None:
    """Make `data` the content of `path`, whole or not at all.

    Without `sync` it does not wait for the disk: that is safe against a kill, but not against a
    power cut. The data is first written to `temporary`, by default a hidden file beside `path`.
    """
    temporary = temporary or path.with_name(f".{path.name}.new")
    try:
        temporary.unlink(missing_ok=True)
        create_file(temporary, data, sync=sync, mode=mode)
        move_into_place(temporary, path, sync=sync)
    except OSError:
        with suppress(OSError):
            temporary.unlink()
        raise


def write_private(path: Path, text: str) -> None:
    """Replace a text file that only its owner may read. It is quick enough to call at each key."""
    replace_file(path, text.encode(errors="replace"), sync=False)


def create_file(path: Path, data: bytes, *, sync: bool = True, mode: int = OWNER_ONLY) -> None:
    """Make a new file, and with `sync` wait until it is on the disk. It never overwrites one."""
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)
    with os.fdopen(descriptor, "wb") as file:
        file.write(data)
        if sync:
            file.flush()
            os.fsync(descriptor)


def move_into_place(finished: Path, path: Path, *, sync: bool = True) -> None:
    """Give a finished file or folder its real name, and with `sync` wait until that is on disk."""
    finished.replace(path)
    if sync:
        sync_folder(path.parent)


def sync_folder(folder: Path) -> None:
    """Wait until the names in a folder are on the disk.

    Some file systems cannot do this, so a failure is no error.
    """
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
