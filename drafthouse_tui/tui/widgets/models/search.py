"""Finds what the person searches for: first in the pieces' sources, and then in their rows.

Counting matches needs every piece, so it is done on their plain text, with nothing rendered.
Highlighting is done on the rows in view, where the words may have been wrapped.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from drafthouse_tui.tui.render.rows import Row, text_of

BARS = "│▎┆"
"""What is drawn down the left side of code, of a quotation and of front matter."""

_MARKUP = "*`\\[]"
_WITHOUT_MARKUP = str.maketrans("", "", _MARKUP)
_BETWEEN_LETTERS = f"[{re.escape(_MARKUP)}]*"
_BETWEEN_WORDS = rf"[\s{BARS}]+"

RowMatch = dict[int, tuple[int, int]]
"""For each row that one match touches, the characters at which it starts and ends there."""


class Hit(NamedTuple):
    """Names one match. Hits compare in the order of reading."""

    piece: int
    number: int
    """Which of that piece's matches it is, counted from 0."""


def searchable(text: str) -> str:
    """Return text as it is compared: in small letters, with single spaces and no markup."""
    return " ".join(text.translate(_WITHOUT_MARKUP).lower().split())


def find_hits(needle: str, texts: Sequence[str]) -> list[Hit]:
    """Return every match in the pieces' texts. These and the needle must be `searchable`."""
    hits = []
    for index, text in enumerate(texts):
        if needle in text:
            hits += [Hit(index, number) for number in range(text.count(needle))]
    return hits


def pattern_for(needle: str) -> re.Pattern[str]:
    """Return a pattern that finds the needle as it is drawn, which may be over several rows."""
    words = [_BETWEEN_LETTERS.join(map(re.escape, word)) for word in needle.split()]
    return re.compile(_BETWEEN_WORDS.join(words), re.IGNORECASE)


def matches_in(rows: list[Row], pattern: re.Pattern[str]) -> list[RowMatch]:
    """Return where each match lies in the rows of one piece."""
    lines = [text_of(row) + "\n" for row in rows]
    line_starts = [0, *accumulate(map(len, lines))]
    matches = []
    for match in pattern.finditer("".join(lines)):
        start, end = match.span()
        touched = range(bisect_right(line_starts, start) - 1, bisect_left(line_starts, end))
        matches.append({y: (start - line_starts[y], end - line_starts[y]) for y in touched})
    return matches
