"""Replacing the person's own file. Nothing else writes it, and only `apply` uses this."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from drafthouse_tui.errors import InputError
from drafthouse_tui.files.durable import create_file, sync_folder


class Swap:
    """One replacement of a file, whole or not at all, with a way back that needs no room on the disk.

    Both versions are first written beside the file. The new one is made first and removed last, so the old one stands
    alone only while the swap is in effect. After a crash that shows what happened, however the file was edited since.
    """

    def __init__(self, file: Path, token: str) -> None:
        """`file` has its symlinks resolved, so that a symlink stays one."""
        self._file = file
        self._new = file.with_name(f".drafthouse-{token}.new")
        self._old = file.with_name(f".drafthouse-{token}.old")

    @property
    def has_copies(self) -> bool:
        return os.path.lexists(self._new) or os.path.lexists(self._old)

    @property
    def is_in_effect(self) -> bool:
        return os.path.lexists(self._old) and not os.path.lexists(self._new)

    def make(self, old: bytes, new: bytes) -> None:
        """Puts `new` in the place of `old`. If this raises an error, the file has not been touched."""
        facts = self._file.stat()
        if not (facts.st_mode & 0o222 and os.access(self._file, os.W_OK)):
            raise InputError(
                f"{self._file} is read-only, so nothing was written. Make it writable, or use --patch."
            )
        self._write_copy(self._new, new, facts)
        os.utime(self._new)
        self._write_copy(self._old, old, facts)
        if self._file.read_bytes() != old:
            raise InputError(f"{self._file} was saved just now, so nothing was written. Try again.")
        self._new.replace(self._file)
        sync_folder(self._file.parent)

    def take_back(self, new: bytes) -> bool:
        """Puts the old version back, unless the person has saved over the new one. It tells whether it did."""
        try:
            if self._file.read_bytes() != new:
                return False
            self._old.replace(self._file)
        except OSError:
            return False
        sync_folder(self._file.parent)
        return True

    def remove_copies(self) -> None:
        for copy in (self._old, self._new):
            if os.path.lexists(copy):
                copy.unlink()
                sync_folder(copy.parent)

    def _write_copy(self, copy: Path, data: bytes, facts: os.stat_result) -> None:
        """It gets the file's mode, and where possible its owner."""
        create_file(copy, data)
        with suppress(PermissionError):
            os.chown(copy, facts.st_uid, facts.st_gid)
        shutil.copystat(self._file, copy)
        sync_folder(copy.parent)
