"""Keeps the person's files as they were before and after each apply. A backup is never changed."""

import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from drafthouse_tui.errors import InputError, StorageError
from drafthouse_tui.files.durable import create_file, move_into_place, sync_folder
from drafthouse_tui.files.home import home

Side = Literal["before", "after"]


def backup_file(backup: str, side: Side, file_name: str) -> Path:
    """Return where a backup keeps one side of a file. `backup` is what `keep_backup` gave."""
    return home() / "backups" / backup / side / file_name


def read_backup(backup: str, side: Side, file_name: str) -> bytes:
    """Return a file's bytes from before or after an apply."""
    path = backup_file(backup, side, file_name)
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(
            f"Cannot read the backup {path}: {error.strerror}. "
            "Nothing was written. Put it back, or edit by hand."
        ) from None


def keep_backup(
    review_id: str, number: int, before: Mapping[str, bytes], after: Mapping[str, bytes]
) -> str:
    """Make sure that a backup holds these bytes under each file's name, and return its own name.

    A repeated apply shares the first one's backup.
    """
    parent = home() / "backups" / review_id
    contents = {Path("before", name): data for name, data in before.items()}
    contents |= {Path("after", name): data for name, data in after.items()}
    try:
        parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder = _folder_that_holds(parent, contents)
        if folder is None:
            folder = _unused_folder(parent, number)
            _fill(folder, contents)
    except OSError as error:
        raise StorageError(
            f"Cannot keep a backup in {home()}: {error.strerror}. "
            "Nothing was written. Mend that, and try again."
        ) from error
    return f"{review_id}/{folder.name}"


def _folder_that_holds(parent: Path, contents: dict[Path, bytes]) -> Path | None:
    for folder in parent.glob("[!.]*"):
        if all(_holds(folder / path, data) for path, data in contents.items()):
            return folder
    return None


def _holds(path: Path, data: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data


def _unused_folder(parent: Path, number: int) -> Path:
    folder = parent / str(number)
    attempt = 1
    while folder.exists():
        attempt += 1
        folder = parent / f"{number}-{attempt}"
    return folder


def _fill(folder: Path, contents: dict[Path, bytes]) -> None:
    """Write a backup. It gets its name last, so that half a backup is never taken for one."""
    unfinished = folder.with_name(".unfinished")
    shutil.rmtree(unfinished, ignore_errors=True)
    try:
        unfinished.mkdir(mode=0o700)
        subfolders = sorted({parent for path in contents for parent in path.parents})
        for subfolder in subfolders:
            (unfinished / subfolder).mkdir(mode=0o700, exist_ok=True)
        for path, data in contents.items():
            create_file(unfinished / path, data)
        for subfolder in subfolders:
            sync_folder(unfinished / subfolder)
        move_into_place(unfinished, folder)
    except OSError:
        shutil.rmtree(unfinished, ignore_errors=True)
        raise
