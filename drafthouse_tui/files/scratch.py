"""Keeps the copy of a spec that the person edits in their own editor."""

import shutil
from pathlib import Path

from drafthouse_tui.errors import StorageError
from drafthouse_tui.files.durable import write_private
from drafthouse_tui.files.home import home
from drafthouse_tui.files.reading import read_text


class Scratch:
    """Holds the file that the editor is given, and the text that it started from.

    Both stay until the edit is on record, so no edit is lost.
    """

    def __init__(self, review_folder: Path, spec_file: str) -> None:
        # Not inside .git, where an editor may refuse to go, and never the checked-out copy.
        self._folder = home() / "edits" / review_folder.name
        self.path = self._folder / spec_file
        self._started_from = self._folder / ".started-from"

    @property
    def has_edits(self) -> bool:
        """Tell whether the file exists and differs from the text that it started from."""
        try:
            return self.path.read_bytes() != self._started_from.read_bytes()
        except OSError:
            return False

    def begin(self, text: str) -> None:
        """Write a fresh copy of `text` for the editor, in place of any earlier one."""
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_private(self.path, text)
            write_private(self._started_from, text)
        except OSError as error:
            raise StorageError(f"Cannot write to {self._folder}: {error.strerror}.") from error

    def texts(self) -> tuple[str, str]:
        """Return the text as it began, and as it is."""
        return read_text(self._started_from), read_text(self.path)

    def discard(self) -> None:
        """Delete the copy, once its edits are on record or unwanted."""
        shutil.rmtree(self._folder, ignore_errors=True)
