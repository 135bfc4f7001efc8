"""Cuts a text into chunks at its headings, and parses only the chunks that it has not met."""

import re
from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Generic, TypeVar
from weakref import WeakValueDictionary

from drafthouse_tui.spec.blocks import Chunk

HeadingStyles = tuple[str, ...]
ChunkParser = Callable[[str, HeadingStyles], Chunk]
"""Parses a text, given the `heading_styles` of the chunk before it."""

_Context = TypeVar("_Context", bound=Hashable)
_LONGEST_KEPT = 8192
_MOST_KEPT = 16384


class CachingParser(Generic[_Context]):
    """Wraps a parser so that the same text gives the same chunk. Any thread may call it.

    The context is whatever else the parser needs to be told about the text.

    A long chunk is remembered only while a document holds it. Otherwise a spec with few headings
    would leave a copy of itself behind for every fix.
    """

    def __init__(self, parse: Callable[[str, _Context], Chunk]) -> None:
        self._parse = parse
        self._parse_short = lru_cache(maxsize=_MOST_KEPT)(parse)
        self._long: WeakValueDictionary[tuple[str, _Context], Chunk] = WeakValueDictionary()

    def __call__(self, text: str, context: _Context) -> Chunk:
        """Return the chunk for this text, parsing it only if need be."""
        if len(text) <= _LONGEST_KEPT:
            return self._parse_short(text, context)
        chunk = self._long.get((text, context))
        if chunk is None:
            chunk = self._parse(text, context)
            self._long[text, context] = chunk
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
