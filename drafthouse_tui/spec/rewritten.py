"""Holds a text with some stretches replaced, and the way back to the original's offsets."""

from array import array
from bisect import bisect_right
from collections.abc import Iterable


class Rewritten:
    """Lets one search or read a simpler form of a text, and then point into the text itself."""

    def __init__(self, original: str, replacements: Iterable[tuple[int, int, str]]) -> None:
        """Make the replacements, each a start, an end and a text. They come in order."""
        # Where each piece that is kept starts, in `text` and in the original.
        self._starts = array("q", [0])
        self._origins = array("q", [0])
        pieces = []
        for start, end, replacement in replacements:
            piece = original[self._origins[-1] : start] + replacement
            pieces.append(piece)
            self._starts.append(self._starts[-1] + len(piece))
            self._origins.append(end)
        pieces.append(original[self._origins[-1] :])
        self.text = "".join(pieces)

    def origin_of(self, offset: int) -> int:
        """Return where this offset of `text` stands in the original."""
        piece = bisect_right(self._starts, offset) - 1
        origin = self._origins[piece] + offset - self._starts[piece]
        # A replacement may be longer than what it replaces.
        is_last = piece + 1 == len(self._origins)
        return origin if is_last else min(origin, self._origins[piece + 1] - 1)
