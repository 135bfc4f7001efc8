"""Holds the stretch of text by which everything in a spec is located."""

from typing import NamedTuple


class Span(NamedTuple):
    """Marks a stretch of text by character offsets. `end` is one past the last character."""

    start: int
    end: int

    def moved(self, characters: int) -> "Span":
        """Return the same stretch, this much further into the text."""
        return Span(self.start + characters, self.end + characters)
