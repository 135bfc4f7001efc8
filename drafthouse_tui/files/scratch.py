"""Keeps the copy of a spec that the person edits in their own editor."""

import shutil
from pathlib import Path

from drafthouse_tui.errors import InputError, StorageError
from drafthouse_tui.files.durable import write_private
from drafthouse_tui.files.home import home
from drafthouse_tui.files.reading import read_text
from drafthouse_tui.spec.joined import ONLY_DOCUMENT, joined, parted
from drafthouse_tui.spec.limits import check_limits


class Scratch:
    """Holds the file that the editor is given, and the text that it started from.

    Both stay until the edit is on record, so no edit is lost. Of several documents, the editor is
    given one, and the whole design as it then was is kept beside it.
    """

    def __init__(self, review_folder: Path, spec_file: str) -> None:
        # Not inside .git, where an editor may refuse to go, and never the checked-out copy.
        self._folder = home() / "edits" / review_folder.name
        self._spec_file = spec_file
        self._started_from = self._folder / ".started-from"
        self._name = self._folder / ".name"
        self._design = self._folder / ".design"

    @property
    def document_name(self) -> str:
        """Return which of several documents is being edited, or nothing for a lone one."""
        try:
            return self._name.read_bytes().decode(errors="replace")
        except OSError:
            return ONLY_DOCUMENT

    @property
    def path(self) -> Path:
        """Return the file for the editor. One of several documents has its own name."""
        if name := self.document_name:
            # A name comes from the stored review, and must not lead out of this folder.
            steps = [step for step in name.split("/") if step != ".."]
            return self._folder.joinpath("documents", *steps)
        return self._folder / self._spec_file

    @property
    def has_edits(self) -> bool:
        """Tell whether the file exists and differs from the text that it started from."""
        try:
            return self.path.read_bytes() != self._started_from.read_bytes()
        except OSError:
            return False

    def begin(self, design: str, name: str = ONLY_DOCUMENT) -> None:
        """Write a fresh copy of a document for the editor, in place of any earlier one."""
        text = parted(design)[name]
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            # Until it is written again, a copy that is only half made does not count as an edit.
            self._started_from.unlink(missing_ok=True)
            if name:
                write_private(self._design, design)
                write_private(self._name, name)
                self.path.parent.mkdir(parents=True, exist_ok=True)
            write_private(self.path, text)
            write_private(self._started_from, text)
        except OSError as error:
            raise StorageError(f"Cannot write to {self._folder}: {error.strerror}.") from error

    def texts(self) -> tuple[str, str]:
        """Return the whole design as it began, and as the edit leaves it."""
        started_from = read_text(self._started_from)
        edited = read_text(self.path)
        name = self.document_name
        if not name:
            return started_from, edited
        if not edited:
            raise InputError(f"That would leave {name} empty, so it was not taken.")
        check_limits(edited, name)
        try:
            documents = parted(self._design.read_bytes().decode(errors="replace"))
        except OSError as error:
            raise StorageError(f"Cannot read {self._design}: {error.strerror}.") from error
        return joined(documents | {name: started_from}), joined(documents | {name: edited})

    def discard(self) -> None:
        """Delete the copy, once its edits are on record or unwanted."""
        shutil.rmtree(self._folder, ignore_errors=True)
