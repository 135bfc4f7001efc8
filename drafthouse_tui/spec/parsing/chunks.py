"""Cuts a text into chunks at its headings, and parses only the chunks that it has not met."""

import re
from collections.abc import Callable
from functools import lru_cache
from weakref import WeakValueDictionary

from drafthouse_tui.spec.blocks import Chunk

HeadingStyles = tuple[str, ...]
ChunkParser = Callable[[str, HeadingStyles], Chunk]
"""Parses a text, given the `heading_styles` of the chunk before it."""

_LONGEST_KEPT = 8192
_MOST_KEPT = 16384


class CachingParser:
    """Wraps a parser so that the same text gives the same chunk. Any thread may call it.

    A long chunk is remembered only while a document holds it. Otherwise a spec with few headings
    would leave a copy of itself behind for every fix.
    """

    def __init__(self, parse: ChunkParser) -> None:
        self._parse = parse
        self._parse_short = lru_cache(maxsize=_MOST_KEPT)(parse)
        self._long: WeakValueDictionary[tuple[str, HeadingStyles], Chunk] = WeakValueDictionary()

    def __call__(self, text: str, styles: HeadingStyles = ()) -> Chunk:
        """Return the chunk for this text, parsing it only if need be."""
        if len(text) <= _LONGEST_KEPT:
            return self._parse_short(text, styles)
        chunk = self._long.get((text, styles))
        if chunk is None:
            chunk = self._parse(text, styles)
            self._long[text, styles] = chunk
        return chunk


def parse_in_chunks(
    text: str, before_heading: re.Pattern[str], parse: ChunkParser, start: int = 0
) -> list[Chunk]:
    """Return the chunks of the text from `start` on.

    A match of `before_heading` ends where a heading seems to start. Such a cut is given up if it
    turns out to lie inside a fence or an HTML block.
    """
    cuts = [start, *(match.end() for match in before_heading.finditer(text, start)), len(text)]
    last = len(cuts) - 1
    chunks = []
    styles: HeadingStyles = ()
    at = 0
    while at < last:
        end = at + 1
        chunk = parse(text[cuts[at] : cuts[end]], styles)
        while not chunk.ends_cleanly and end < last:
            # Doubling keeps the work linear in a long fence that is full of false headings.
            end = min(at + 2 * (end - at), last)
            chunk = parse(text[cuts[at] : cuts[end]], styles)
        chunks.append(chunk)
        styles = chunk.heading_styles
        at = end
    return chunks
