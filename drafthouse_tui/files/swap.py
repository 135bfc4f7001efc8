"""Replaces the person's own files. Nothing else writes them, and only `apply` uses this."""

import errno
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from drafthouse_tui.errors import InputError, StorageError
from drafthouse_tui.files.durable import create_file, move_into_place, sync_folder
from drafthouse_tui.text import sha256

_ANY_WRITE_PERMISSION = 0o222
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class Swap:
    """Replaces a file once, whole or not at all, with a way back that needs no room on the disk.

    Both versions are first written beside the file. The new one is made first and removed last, so
    the old one stands alone only while the swap is in effect. After a crash that shows what
    happened, however the file was edited since.
    """

    def __init__(self, file: Path, token: str, new_sha256: str) -> None:
        """Name the copies by `token`. Resolve `file` first, so that a symlink stays one."""
        self._file = file
        self._new_sha256 = new_sha256
        self._new = file.with_name(f".drafthouse-{token}.new")
        self._old = file.with_name(f".drafthouse-{token}.old")
        self._unfinished = file.with_name(f".drafthouse-{token}.part")

    @property
    def has_copies(self) -> bool:
        """Tell whether either version still lies beside the file."""
        return os.path.lexists(self._new) or os.path.lexists(self._old)

    @property
    def is_in_effect(self) -> bool:
        """Tell whether the copies show that the new version took the file's place."""
        return os.path.lexists(self._old) and not os.path.lexists(self._new)

    @property
    def is_as_written(self) -> bool:
        """Tell whether the file holds the new version, with no edit since."""
        try:
            return sha256(self._file.read_bytes()) == self._new_sha256
        except OSError:
            return False

    def stage(self, old: bytes, new: bytes) -> None:
        """Write both versions beside the file, which is not touched."""
        with self._explaining_failure():
            self._require_writable()
            self._write_copy(self._new, new)
            os.utime(self._new)
            self._write_copy(self._old, old)

    def put_in_place(self, old: bytes) -> None:
        """Put the staged version in the place of `old`. After an error, the file is untouched."""
        self._replace_with(self._new, old)

    def take_back(self) -> None:
        """Put the old version back, over a file that `is_as_written`."""
        with self._explaining_failure():
            move_into_place(self._old, self._file)

    def take_back_as(self, now: bytes, merged: bytes) -> None:
        """End the swap in a file that holds `now`, with the old version and the edits since."""
        self._restage(self._old, merged)
        self._replace_with(self._old, now)

    def put_in_place_as(self, now: bytes, merged: bytes) -> None:
        """Make the swap in a file that holds `now`, with the new version and the edits since."""
        self._restage(self._new, merged)
        self._replace_with(self._new, now)

    def remove_copies(self) -> None:
        """Delete the copies, the old one first, so that it never stands alone by accident."""
        for copy in (self._unfinished, self._old, self._new):
            if os.path.lexists(copy):
                copy.unlink()
                sync_folder(copy.parent)

    def _require_writable(self) -> None:
        is_writable = bool(self._file.stat().st_mode & _ANY_WRITE_PERMISSION)
        if not is_writable or not os.access(self._file, os.W_OK):
            raise InputError(
                f"{self._file} is read-only, so nothing was written. "
                "Make it writable, or use --patch."
            )

    def _replace_with(self, copy: Path, expected: bytes) -> None:
        with self._explaining_failure():
            if self._file.read_bytes() != expected:
                raise InputError(
                    f"{self._file} was saved just now, so nothing was written. Try again."
                )
            move_into_place(copy, self._file)

    def _restage(self, copy: Path, data: bytes) -> None:
        """Give a copy other bytes. It is never absent meanwhile, since that has a meaning."""
        with self._explaining_failure():
            self._require_writable()
            self._unfinished.unlink(missing_ok=True)
            self._write_copy(self._unfinished, data)
            os.utime(self._unfinished)
            move_into_place(self._unfinished, copy)

    def _write_copy(self, copy: Path, data: bytes) -> None:
        """Write a copy that has the file's mode, and where possible its owner."""
        status = self._file.stat()
        create_file(copy, data)
        with suppress(PermissionError):
            os.chown(copy, status.st_uid, status.st_gid)
        shutil.copystat(self._file, copy)
        sync_folder(copy.parent)

    @contextmanager
    def _explaining_failure(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            problem = f"Cannot write {self._file}: {error.strerror}. Nothing was written."
            if error.errno in _NO_ROOM:
                raise StorageError(f"{problem} Free some room, and try again.") from error
            raise InputError(
                f"{problem} Check that you can write to its folder, and try again."
            ) from error


@dataclass(frozen=True)
class SwapGroup:
    """Replaces any number of files as one. Swaps take effect in order, and end in reverse order."""

    swaps: Sequence[Swap]

    @property
    def has_copies(self) -> bool:
        """Tell whether a copy still lies beside any of the files."""
        return any(swap.has_copies for swap in self.swaps)

    @property
    def is_edited(self) -> bool:
        """Tell whether the person has saved one of the files since it was replaced."""
        return any(swap.is_in_effect and not swap.is_as_written for swap in self.swaps)

    def make(self, old: Sequence[bytes], new: Sequence[bytes]) -> None:
        """Replace each file. All are staged first, so that most faults leave nothing to undo."""
        for swap, old_data, new_data in zip(self.swaps, old, new, strict=True):
            swap.stage(old_data, new_data)
        for swap, old_data in zip(self.swaps, old, strict=True):
            swap.put_in_place(old_data)

    def take_back(self) -> bool:
        """Put the files back, unless the person has saved one since. Tell whether all are back."""
        if self.is_edited:
            return False
        try:
            for swap in reversed(self.swaps):
                if swap.is_in_effect:
                    swap.take_back()
        except (InputError, StorageError):
            return False
        return True

    def remove_copies(self) -> None:
        """Delete the copies beside every file."""
        for swap in self.swaps:
            swap.remove_copies()
