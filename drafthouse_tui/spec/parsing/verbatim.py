"""Reads what has no markup: a file of code or data, or the line that names a document."""

from functools import lru_cache
from itertools import groupby

from drafthouse_tui.spec.blocks import Block, BlockKind, Chunk
from drafthouse_tui.spec.joined import name_line
from drafthouse_tui.spec.limits import MOST_DOCUMENTS
from drafthouse_tui.text import split_lines


def parse_verbatim(text: str) -> list[Chunk]:
    """Return the text as code, in a block for each run of lines that are not blank.

    It ends with a line break even if the text does not.
    """
    if not text.endswith("\n"):
        text += "\n"
    lines = split_lines(text)
    blocks = []
    start = 0
    for is_blank, run in groupby(lines, key=str.isspace):
        end = start + len(list(run))
        if not is_blank:
            blocks.append(Block(BlockKind.CODE, start, end))
        start = end
    return [Chunk(text, len(lines), tuple(blocks))]


@lru_cache(maxsize=MOST_DOCUMENTS)
def name_chunk(name: str) -> Chunk:
    """Return the chunk of the line that goes before one of several documents."""
    return Chunk(name_line(name), 1, (Block(BlockKind.HEADING, 0, 1, level=0, title=name),))
