"""Replaces the person's own file. Nothing else writes it, and only `apply` uses this."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from drafthouse_tui.errors import InputError
from drafthouse_tui.files.durable import create_file, move_into_place, sync_folder

_ANY_WRITE_PERMISSION = 0o222


class Swap:
    """Replaces a file once, whole or not at all, with a way back that needs no room on the disk.

    Both versions are first written beside the file. The new one is made first and removed last, so
    the old one stands alone only while the swap is in effect. After a crash that shows what
    happened, however the file was edited since.
    """

    def __init__(self, file: Path, token: str) -> None:
        """Name the copies by `token`. Resolve `file` first, so that a symlink stays one."""
        self._file = file
        self._new = file.with_name(f".drafthouse-{token}.new")
        self._old = file.with_name(f".drafthouse-{token}.old")

    @property
    def has_copies(self) -> bool:
        """Tell whether either version still lies beside the file."""
        return os.path.lexists(self._new) or os.path.lexists(self._old)

    @property
    def is_in_effect(self) -> bool:
        """Tell whether the copies show that the new version took the file's place."""
        return os.path.lexists(self._old) and not os.path.lexists(self._new)

    def make(self, old: bytes, new: bytes) -> None:
        """Put `new` in the place of `old`. If this raises an error, the file is untouched."""
        status = self._file.stat()
        is_writable = bool(status.st_mode & _ANY_WRITE_PERMISSION)
        if not is_writable or not os.access(self._file, os.W_OK):
            raise InputError(
                f"{self._file} is read-only, so nothing was written. "
                "Make it writable, or use --patch."
            )
        self._write_copy(self._new, new, status)
        os.utime(self._new)
        self._write_copy(self._old, old, status)
        if self._file.read_bytes() != old:
            raise InputError(f"{self._file} was saved just now, so nothing was written. Try again.")
        move_into_place(self._new, self._file)

    def take_back(self, new: bytes) -> bool:
        """Put the old version back, unless the person has saved since. Tell whether it is back."""
        try:
            if self._file.read_bytes() != new:
                return False
            move_into_place(self._old, self._file)
        except OSError:
            return False
        return True

    def remove_copies(self) -> None:
        """Delete the copies, the old one first, so that it never stands alone by accident."""
        for copy in (self._old, self._new):
            if os.path.lexists(copy):
                copy.unlink()
                sync_folder(copy.parent)

    def _write_copy(self, copy: Path, data: bytes, status: os.stat_result) -> None:
        """Write a copy that has the file's mode, and where possible its owner."""
        create_file(copy, data)
        with suppress(PermissionError):
            os.chown(copy, status.st_uid, status.st_gid)
        shutil.copystat(self._file, copy)
        sync_folder(copy.parent)
