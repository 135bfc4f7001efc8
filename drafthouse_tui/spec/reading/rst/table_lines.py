"""Finds lines that are laid out, as a table's are. It needs no parser, and so imports none."""

import re
from collections.abc import Sequence

GRID_BORDER = re.compile(r"\+[-=][-=+]*\+[ \t]*$", re.MULTILINE)
SIMPLE_BORDER = re.compile(r"=+(?: +=+)+[ \t]*$", re.MULTILINE)
QUOTES_A_LITERAL = ("> ", ">> ", "$ ", "% ")
"""After two colons, lines that start so are literal text without being indented."""

# A border that nothing closes within this many lines is a stray one.
_MOST_LINES = 1000


def table_end(lines: Sequence[str], at: int) -> int | None:
    """Return the line after the table that starts at this one, if a table does."""
    first = lines[at].strip()
    if GRID_BORDER.match(first):
        end = at + 1
        while end < len(lines) and lines[end].lstrip().startswith(("+", "|")):
            end += 1
        return end
    if not SIMPLE_BORDER.match(first):
        return None
    # Its rows may have empty lines between them, so only a border with nothing under it ends it.
    for number in range(at + 1, min(len(lines), at + _MOST_LINES)):
        is_last = number + 1 == len(lines) or not lines[number + 1].strip()
        if is_last and SIMPLE_BORDER.match(lines[number].strip()):
            return number + 1
    return None
