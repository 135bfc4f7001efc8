"""Breaks Chinese and Japanese into lines. They have no spaces for ordinary wrapping to go by."""

import re
from functools import cache

from rich.cells import cell_len
from rich.text import Text

from drafthouse_tui.spec.word_boundaries import SPACELESS

_WIDE = re.compile("[\u3001-\u9fff]")
_OPENING = "「『（【《“"
_CLOSING = "、。，．：；！？」』）】》”ー"


@cache
def _unbroken() -> re.Pattern[str]:
    """Return a pattern for a character or a Latin word, with the marks that must stay beside it."""
    return re.compile(rf"[{_OPENING}]?(?:[^\s{SPACELESS}]+|\S)[{_CLOSING}]{{0,2}}")


def broken_between_characters(text: Text, width: int) -> Text:
    """Return the text with a line break wherever a row is full, if it has such characters."""
    plain = text.plain
    if not _WIDE.search(plain):
        return text
    breaks = []
    row_start = 0
    for piece in _unbroken().finditer(plain):
        row_start = max(row_start, plain.rfind("\n", row_start, piece.start()) + 1)
        if piece.start() > row_start and cell_len(plain[row_start : piece.end()]) > width:
            row_start = piece.start()
            breaks.append(row_start)
    return Text("\n", end="").join(text.divide(breaks))
