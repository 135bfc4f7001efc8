"""Builds a row, such as one of the timeline, parts of which lead somewhere when clicked."""

from rich.cells import cell_len
from rich.style import Style


class LinkedRow:
    """Grows from left to right, and remembers which position each part of it stands for."""

    def __init__(self) -> None:
        self.parts: list[tuple[str, Style]] = []
        self.width = 0
        self._links: list[tuple[range, int]] = []

    def add(self, words: str, style: Style) -> None:
        """Append words to the row."""
        self.width += cell_len(words)
        if self.parts and self.parts[-1][1] is style:
            # Each part costs time at every step of a scrub.
            self.parts[-1] = (self.parts[-1][0] + words, style)
        elif words:
            self.parts.append((words, style))

    def link(self, start: int, position: int) -> None:
        """Make all that was added since the column `start` lead to a position."""
        self._links.append((range(start, self.width), position))

    def position_at(self, column: int) -> int | None:
        """Return the position that a click in this column leads to."""
        for columns, position in self._links:
            if column in columns:
                return position
        return None
