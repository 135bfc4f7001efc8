"""Turns styled text into rows that fit a width.

Rich can do all of this, but it builds several `Text` objects for each row, which is most of the
cost of drawing a new screen. So ordinary text takes a shorter way here, to the same result.
Anything unusual (tabs, wide characters, a word longer than a row) is left to Rich.
"""

import re
from io import StringIO

from rich.cells import get_character_cell_size
from rich.console import Console
from rich.segment import Segment
from rich.style import Style
from rich.text import Text

Row = list[Segment]
"""One line on screen, as runs of text that each have one style."""

CONSOLE = Console(
    file=StringIO(), markup=False, emoji=False, highlight=False, color_system="truecolor"
)
"""Rich needs a console to render with. This one prints nothing, and reads no markup."""

TAB_SIZE = 4
_NOT_PLAIN_ASCII = re.compile(r"[^\n -~]")
_WORD = re.compile(r"[^ ]+")


def as_row(text: Text) -> Row:
    """Return the whole text as one row, however long it is."""
    plain = text.plain
    row = []
    done = 0
    for start, end, style in text.spans:
        if start < done or text.style or not isinstance(style, Style):
            # Styles that overlap, or that are given by name, need Rich to work them out.
            return list(text.render(CONSOLE))
        if start > done:
            row.append(Segment(plain[done:start]))
        if end > start:
            row.append(Segment(plain[start:end], style))
        done = end
    if done < len(plain) or not row:
        row.append(Segment(plain[done:]))
    return row


def wrap(text: Text, width: int) -> list[Row]:
    """Return the text broken between words into rows of at most `width` cells."""
    ranges = _row_ranges(text.plain, width) if _is_ordinary(text) else None
    if ranges is None:
        return [as_row(line) for line in wrap_with_rich(text, width)]
    if ranges == [(0, len(text))]:
        return [as_row(text)]
    return _cut(as_row(text), ranges)


def wrap_with_rich(text: Text, width: int) -> list[Text]:
    """Return the same rows as `wrap`, as texts that can still be edited. This is the slow way."""
    return list(text.wrap(CONSOLE, width, overflow="fold", tab_size=TAB_SIZE))


def _is_ordinary(text: Text) -> bool:
    """Return whether each character takes one cell, and only spaces and newlines part words."""
    if text.style or text.justify or text.no_wrap:
        return False
    return all(
        get_character_cell_size(character) == 1 and not character.isspace()
        for character in set(_NOT_PLAIN_ASCII.findall(text.plain))
    )


def _row_ranges(plain: str, width: int) -> list[tuple[int, int]] | None:
    """Return where each row starts and ends, or None if a word would have to be broken."""
    ranges = []
    start = 0
    for line in plain.split("\n"):
        line_end = start + len(line)
        last_word_end = start + len(line.rstrip())
        while last_word_end - start > width:
            space = plain.rfind(" ", start, start + width + 1)
            if space < 0 or not plain[start:space].strip():
                return None
            next_word = _WORD.search(plain, space)
            assert next_word, "the line's last word is still to come"
            # A row keeps as many of the spaces after its last word as fit.
            ranges.append((start, min(next_word.start(), start + width)))
            start = next_word.start()
        ranges.append((start, min(line_end, start + width)))
        start = line_end + 1
    return ranges


def _cut(segments: Row, ranges: list[tuple[int, int]]) -> list[Row]:
    """Return the part of one long row that lies in each range. The ranges are in order."""
    rows = []
    index = 0
    segment_start = 0
    for start, end in ranges:
        row = []
        while start < end:
            words, style, _ = segments[index]
            segment_end = segment_start + len(words)
            if start < segment_end:
                row.append(Segment(words[start - segment_start : end - segment_start], style))
                start = segment_end
            if segment_end <= end:
                index += 1
                segment_start = segment_end
        # A row with no segments would be taken for the gap above a piece.
        rows.append(row or [Segment("")])
    return rows
