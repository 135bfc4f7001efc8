"""Turns a model's reasoning into quiet lines for the Debate pane.

Vendors summarise reasoning in Markdown, as paragraphs under bold headings.
"""

import re
from functools import lru_cache

from drafthouse_tui.tui.render.stream_pieces import StreamPiece, StreamThought

# Only the end of a longer line is shown, so that it cannot slow every repaint while it grows.
_LONGEST_LINE = 4000
_LINES_REMEMBERED = 4096
# The closing marks of the heading that is being written have yet to arrive.
_HEADING = re.compile(r"\*\*(?P<bold>[^*]++)\*{0,2}|#{1,6} (?P<marked>.+)")
# One summary may follow another with no line break between them.
_BEFORE_GLUED_HEADING = re.compile(r"(?<=[.?!])(?=\*\*[^*\n]++\*\*$)", re.MULTILINE)
_BOLD = re.compile(r"(?<![\w*])\*\*(?=\S)([^*]++)\*\*")


def thought_pieces(reasoning: str) -> list[StreamPiece]:
    """Return a piece for each line of the reasoning that has words."""
    lines = _BEFORE_GLUED_HEADING.sub("\n", reasoning).split("\n")
    return [_piece_of(line.strip()[-_LONGEST_LINE:]) for line in lines if line.strip("* \t\r")]


@lru_cache(maxsize=_LINES_REMEMBERED)
def _piece_of(line: str) -> StreamThought:
    if heading := _HEADING.fullmatch(line):
        return StreamThought(heading["bold"] or heading["marked"], is_heading=True)
    return StreamThought(_BOLD.sub(r"\1", line))
