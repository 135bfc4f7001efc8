"""Finds the passages that each fix changed, as they read just before and after it."""

from drafthouse_tui.debate.events import FixAttempt
from drafthouse_tui.debate.state import State
from drafthouse_tui.spec.diff import Hunk
from drafthouse_tui.spec.document import Document, read_document
from drafthouse_tui.spec.editing.edits import replayed
from drafthouse_tui.spec.excerpts import excerpts_between


class FixExcerpts:
    """Works out a fix's excerpts when they are first asked for.

    It holds one version of the text, and winds that back and forth through the recorded edits. So
    a review of hundreds of fixes costs only as much as those that are looked at.
    """

    def __init__(self, state: State, document: Document) -> None:
        """`document` is the working copy in this state."""
        self._changes = list(state.changes.values())
        self._version_before = {seq: version for version, seq in enumerate(state.changes)}
        self._syntax = document.syntax
        self._text = document.text
        self._version = len(self._changes)
        """How many of the changes `_text` has in it."""
        self._known: dict[int, list[Hunk]] = {}

    def of(self, fix: FixAttempt) -> list[Hunk]:
        """Return the excerpts of one of the state's kept fixes."""
        if fix.seq not in self._known:
            version = self._version_before[fix.seq]
            before = self._document_at(version)
            self._known[fix.seq] = excerpts_between(before, self._document_at(version + 1))
        return self._known[fix.seq]

    def _document_at(self, version: int) -> Document:
        for change in self._changes[self._version : version]:
            self._text = replayed(self._text, change.edits)
        for change in reversed(self._changes[version : self._version]):
            for edit in reversed(change.edits):
                end = edit.offset + len(edit.new)
                self._text = self._text[: edit.offset] + edit.old + self._text[end:]
        self._version = version
        return read_document(self._text, self._syntax)
