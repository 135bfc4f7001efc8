"""Says what a client may read from a review, and opens a stored review for reading.

Everything here blocks. `engine.reader.Reader` wraps a source for async code, and
`engine.session.Session` is the way to change a review.
"""

from collections.abc import Sequence
from contextlib import AbstractContextManager, closing
from pathlib import Path
from typing import Protocol

from drafthouse_tui.config.manifest import Manifest
from drafthouse_tui.debate.state import State
from drafthouse_tui.spec.document import Document
from drafthouse_tui.store.history import Step
from drafthouse_tui.store.record import Record


class ReviewSource(Protocol):
    """Gives a read-only view of a review, whether DraftHouse stored it or another tool did.

    Whoever opens a source must close it, since it may hold a git process.
    """

    @property
    def folder(self) -> Path:
        """Return the folder that holds the review. Its name is the review's ID."""

    @property
    def steps(self) -> Sequence[Step]:
        """Return the review's history, oldest step first. Any thread may read it."""

    @property
    def state(self) -> State:
        """Return the state of the debate after the last step."""

    @property
    def manifest(self) -> Manifest | None:
        """Return where the spec came from and who reviews it, or None if another tool ran it."""

    @property
    def is_foreign(self) -> bool:
        """Return whether the review is from outside DraftHouse's home, and so is not trusted."""

    @property
    def is_running(self) -> bool:
        """Return whether another process is still adding to the review."""

    @property
    def why_read_only(self) -> str:
        """Return what to tell a person who tries to act on the review when they cannot."""

    @property
    def watch_path(self) -> Path:
        """Return the file or folder that changes when there is something to catch up with."""

    def catch_up(self) -> None:
        """Take in the steps that another process has added since the last look."""

    def spec_at(self, step: Step) -> str:
        """Return the text of the working copy at a step."""

    def document_at(self, step: Step) -> Document:
        """Return the working copy at a step, parsed into sections."""

    def original_text(self) -> str:
        """Return the text that the person's file and the working copy last had in common."""

    def text_in_file(self) -> str | None:
        """Return what the person's own file holds, or None if there is none that can be read."""

    def why_files_are_stale(self) -> str | None:
        """Return a warning if the files in the review's folder differ from its last commit."""

    def close(self) -> None:
        """Release whatever the source holds open."""


class StoredReview(ReviewSource, Protocol):
    """Gives a read-only view of a review that DraftHouse stored, which always has a manifest."""

    @property
    def manifest(self) -> Manifest:
        """Return where the spec came from, and who reviews it."""

    def document(self, text: str) -> Document:
        """Parse any text in the markup of this review's spec."""

    def manifest_at(self, step: Step) -> Manifest:
        """Return the manifest as it was after a step."""

    def original_text(self, step: Step | None = None) -> str:
        """Return what the person's file and the working copy last had in common, up to a step."""


def open_source(folder: Path) -> AbstractContextManager[StoredReview]:
    """Open a stored review for reading, for the length of a `with` block. It takes no lock."""
    return closing(Record.open(folder, write=False))


def own_file_path(source: ReviewSource) -> Path | None:
    """Return the path of the person's own file, whether or not it is still there.

    A spec that came on stdin has none, and the path in a review from elsewhere is not trusted.
    """
    manifest = source.manifest
    if manifest is None or not manifest.original.path or source.is_foreign:
        return None
    return Path(manifest.original.path)


def is_of_pull_request(source: ReviewSource) -> bool:
    """Tell whether a review is of a pull request."""
    return source.manifest is not None and source.manifest.original.pull_request is not None
