"""The file that the person's editor is given. It stays until its text is on record, so no edit is lost."""

import shutil
from pathlib import Path

from drafthouse_tui.errors import StorageError
from drafthouse_tui.files.home import home
from drafthouse_tui.files.reading import read_text, write_private


class Scratch:
    def __init__(self, review_folder: Path, spec_file: str) -> None:
        # Not inside .git, where an editor may refuse to go, and never the checked-out copy.
        self._folder = home() / "edits" / review_folder.name
        self.path, self._base = self._folder / spec_file, self._folder / ".started-from"

    @property
    def has_edits(self) -> bool:
        try:
            return self.path.read_bytes() != self._base.read_bytes()
        except OSError:
            return False

    def begin(self, text: str) -> None:
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            for path in (self.path, self._base):
                write_private(path, text)
        except OSError as error:
            raise StorageError(f"Cannot write to {self._folder}: {error.strerror}.") from error

    def texts(self) -> tuple[str, str]:
        """As it began, and as it is."""
        return read_text(self._base), read_text(self.path)

    def discard(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)
