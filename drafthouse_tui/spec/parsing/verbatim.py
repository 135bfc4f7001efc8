"""Reads what has no markup: a file of code or data, or the line that names a document."""

from functools import lru_cache

from drafthouse_tui.spec.blocks import Block, BlockKind, Chunk
from drafthouse_tui.spec.joined import name_line
from drafthouse_tui.spec.limits import MOST_DOCUMENTS


def parse_verbatim(text: str) -> list[Chunk]:
    """Return the text as one block of code. It ends with a line break even if the text does not."""
    if not text.endswith("\n"):
        text += "\n"
    lines = text.count("\n")
    return [Chunk(text, lines, (Block(BlockKind.CODE, 0, lines),))]


@lru_cache(maxsize=MOST_DOCUMENTS)
def name_chunk(name: str) -> Chunk:
    """Return the chunk of the line that goes before one of several documents."""
    return Chunk(name_line(name), 1, (Block(BlockKind.HEADING, 0, 1, level=0, title=name),))
