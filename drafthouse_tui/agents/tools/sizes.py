"""Keeps a tool's result short enough that no agent CLI cuts it.

Codex and Gemini CLI cut a result at about 40,000 bytes or characters, and Claude Code replaces a
somewhat longer one by a preview. The server is never told.
"""

import json
from collections.abc import Iterable

LONGEST_RESULT = 30_000
LONGEST_PAGE = 28_000
"""Leaves room for the lines that say where a page belongs."""


def size_of(text: str) -> int:
    """Return the bytes that a text takes as a JSON string, which is how Codex hands it on."""
    return len(json.dumps(text, ensure_ascii=False).encode(errors="replace"))


def fits_one_result(text: str) -> bool:
    """Return whether a text can be sent whole."""
    return size_of(text) <= LONGEST_RESULT


def rows_that_fit(rows: Iterable[str]) -> list[str]:
    """Return as many of the first rows as make one page."""
    taken = []
    size = 0
    for row in rows:
        size += size_of(row)
        if size > LONGEST_PAGE:
            break
        taken.append(row)
    return taken
