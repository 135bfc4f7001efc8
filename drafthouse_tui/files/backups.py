"""Keeps the person's file as it was before and after each apply. A backup is never changed."""

import shutil
from pathlib import Path
from typing import Literal

from drafthouse_tui.errors import InputError, StorageError
from drafthouse_tui.files.durable import create_file, move_into_place, sync_folder
from drafthouse_tui.files.home import home

Side = Literal["before", "after"]


def backup_file(backup: str, side: Side, file_name: str) -> Path:
    """Return where a backup keeps one side of the file. `backup` is what `keep_backup` gave."""
    return home() / "backups" / backup / side / file_name


def read_backup(backup: str, side: Side, file_name: str) -> bytes:
    """Return the file's bytes from before or after an apply."""
    path = backup_file(backup, side, file_name)
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(
            f"Cannot read the backup {path}: {error.strerror}. "
            "Nothing was written. Put it back, or edit by hand."
        ) from None


def keep_backup(review_id: str, number: int, file_name: str, before: bytes, after: bytes) -> str:
    """Make sure that a backup holds these bytes, and return its name.

    A repeated apply shares the first one's backup.
    """
    parent = home() / "backups" / review_id
    sides = {"before": before, "after": after}
    try:
        parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder = _folder_that_holds(parent, file_name, sides)
        if folder is None:
            folder = _unused_folder(parent, number)
            _fill(folder, file_name, sides)
    except OSError as error:
        raise StorageError(
            f"Cannot keep a backup in {home()}: {error.strerror}. "
            "Nothing was written. Mend that, and try again."
        ) from error
    return f"{review_id}/{folder.name}"


def _folder_that_holds(parent: Path, file_name: str, sides: dict[str, bytes]) -> Path | None:
    for folder in parent.glob("[!.]*"):
        if all(_holds(folder / side / file_name, data) for side, data in sides.items()):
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


def _fill(folder: Path, file_name: str, sides: dict[str, bytes]) -> None:
    """Write a backup. It gets its name last, so that half a backup is never taken for one."""
    unfinished = folder.with_name(".unfinished")
    shutil.rmtree(unfinished, ignore_errors=True)
    try:
        for side, data in sides.items():
            (unfinished / side).mkdir(mode=0o700, parents=True)
            create_file(unfinished / side / file_name, data)
            sync_folder(unfinished / side)
        sync_folder(unfinished)
        move_into_place(unfinished, folder)
    except OSError:
        shutil.rmtree(unfinished, ignore_errors=True)
        raise
