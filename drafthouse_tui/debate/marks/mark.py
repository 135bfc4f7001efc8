"""Describes one marked stretch of the spec."""

from enum import Enum, auto
from typing import NamedTuple

from drafthouse_tui.spec.document import Span


class MarkKind(Enum):
    """Says why a stretch is marked."""

    QUOTE = auto()
    """A point or a question quotes it."""
    HEADING = auto()
    """It is the first character of the heading that a point names."""
    WRITTEN = auto()
    """A change wrote it. Where the change only deleted, the mark is empty."""


class Mark(NamedTuple):
    """Holds where a stretch of text is in one version of the spec, and what has happened to it."""

    start: int
    end: int
    kind: MarkKind
    owner: str | None
    """The ID of a point or a question, or None for what a person wrote."""
    seq: int
    """The event that made the mark."""
    text: str
    """The text as it was when it was marked."""
    edited_by: tuple[int, ...] = ()
    """The `seq` of each change that has touched it since."""
    was: str = ""
    """For written text, what it replaced."""
    between: tuple[str, str] = ("", "")
    """For written text, a few characters on each side."""

    @property
    def span(self) -> Span:
        """Return the characters that the mark covers in this version."""
        return Span(self.start, self.end)

    @property
    def is_deletion(self) -> bool:
        """Say whether it marks a place where a change took words out and wrote none."""
        return self.kind is MarkKind.WRITTEN and not self.text.strip()

    def is_written_by(self, seq: int | None) -> bool:
        """Say whether it marks something that the change `seq` wrote or deleted."""
        return self.seq == seq and self.kind is MarkKind.WRITTEN

    def moved(self, distance: int) -> "Mark":
        """Return the same mark, this many characters further on."""
        if distance == 0:
            return self
        start, end, kind, owner, seq, text, edited_by, was, between = self
        return Mark(
            start + distance, end + distance, kind, owner, seq, text, edited_by, was, between
        )
