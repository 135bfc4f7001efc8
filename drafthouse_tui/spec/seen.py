"""Finds words as a reader sees them on the page, and says where they stand in the source."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import accumulate, islice, pairwise
from typing import NamedTuple
from weakref import WeakKeyDictionary

from drafthouse_tui.spec.blocks import Block, Chunk
from drafthouse_tui.spec.document import Document, Span
from drafthouse_tui.spec.embedded import without_images
from drafthouse_tui.spec.matching import Folded, exact_matches, in_place_of_gap, is_whole_words
from drafthouse_tui.spec.reading.nodes import Look, Run, every_node, text_of
from drafthouse_tui.spec.word_boundaries import SPACELESS

_ELLIPSIS = re.compile(r"[\[(]?(?:\.{3}|…+|\.[ ]\.[ ]\.)[\])]?")
_HAS_A_WORD = re.compile(r"[^\W_]")
_NOT_OF_A_WORD = re.compile(r"[\W_]+")
# What is drawn of an image may be typed elsewhere, or not at all.
_IMAGE_PATH = re.compile(r"\[image: |· \S{1,500}\]")
_DASHES = "-‐‑‒–—―−"
# One bar parts two cells, but two are an operator.
_SPACES_AND_BARS = r"(?:[\s│▎┆]|(?<!\|)\|(?!\|))"
_QUOTATION_MARKS = "「」『』«»„"
_INVISIBLE = "\u200b\u00ad\ufeff"
# Beside Chinese or Japanese punctuation, Markdown leaves the stars of strong text as they are.
_STARS_LEFT_OVER = r"\*\*(?=[^\x00-\x7f])|(?<=[^\x00-\x7f])\*\*"
_BULLET = re.compile(rf"^\s*[{_DASHES}]\s")
# An ellipsis stands for a few sentences at most.
_LONGEST_OMISSION = 1500
_MOST_PARTS = 8
_MOST_STARTS_TRIED = 50

# Reading all of a long document would take seconds, so it is searched in windows of blocks, and
# only those that have the quote's words are read.
_BLOCKS_IN_A_WINDOW = 30
_BLOCKS_SHARED = 8
_MOST_WINDOWS_READ = 8
_MOST_WORDS_COMPARED = 40


class _Window(NamedTuple):
    """Holds some neighbouring blocks of a chunk, and the letters and digits of their source."""

    blocks: tuple[Block, ...]
    letters: str


_windows_by_chunk: WeakKeyDictionary[Chunk, list[_Window]] = WeakKeyDictionary()


def find_as_seen(document: Document, spellings: Sequence[str], place: Span) -> Span | None:
    """Return where one of these spellings of a quote is seen within `place`.

    Markup, the kind of a dash and the case of the first letter do not matter, and an ellipsis
    may stand for some words. Every other word must be there, whole and in order.
    """
    quotes = [parts for spelling in spellings for parts in _ways_to_read(spelling)]
    if not quotes:
        return None
    for blocks in _likely_windows(document, spellings[-1], place):
        pages = _pages_of(document, blocks)
        for parts in quotes:
            for page in pages:
                if span := page.find(parts, place):
                    return span
    return None


def _ways_to_read(quote: str) -> Iterator[list[str]]:
    """Yield the quote whole, and then as the parts between its ellipses."""
    parts = [part for part in _ELLIPSIS.split(quote) if _HAS_A_WORD.search(part)]
    if parts:
        yield [_comparable(quote)]
    if 1 < len(parts) <= _MOST_PARTS:
        yield [_comparable(part) for part in parts]


def _comparable(words: str) -> str:
    return _folded(_BULLET.sub("", words)).text.strip()


def _folded(text: str) -> Folded:
    return Folded(text, _differences(), _in_place_of)


@cache
def _differences() -> re.Pattern[str]:
    """Return a pattern for whatever two people may type differently, having seen the same."""
    plain_space = rf"(?<![{SPACELESS}]) [A-Za-z0-9]"
    # In "rm --force" the space matters, and in "a - b" neither does.
    dash = rf"{_SPACES_AND_BARS}++[{_DASHES}]++\s++|[{_DASHES}]++"
    marks = rf"[…{_QUOTATION_MARKS}{_INVISIBLE}]|{_STARS_LEFT_OVER}"
    return re.compile(rf"(?!{plain_space})(?:{dash}|{_SPACES_AND_BARS}++|{marks})")


def _in_place_of(difference: re.Match[str]) -> str:
    typed = difference[0]
    if any(dash in typed for dash in _DASHES):
        return "-"
    if typed == "…":
        return "..."
    if typed in _QUOTATION_MARKS:
        return '"'
    # Where a footnote's mark is left out, a space may remain before the stop.
    is_before_a_stop = difference.string.startswith((".", ",", ";", ":"), difference.end())
    return "" if typed in (*_INVISIBLE, "**") or is_before_a_stop else in_place_of_gap(difference)


class _Page:
    """Holds some runs as one text, whose offsets lead back to the document."""

    def __init__(self, runs: Sequence[Run]) -> None:
        self._runs = runs
        self._starts = [0, *accumulate(len(run.text) for run in runs)]
        self._text = text_of(runs)
        self._folded = _folded(self._text)

    def find(self, parts: Sequence[str], place: Span) -> Span | None:
        """Return the shortest stretch within `place` that has these parts in order."""
        found = []
        for first in islice(self._matches(parts[0], 0), _MOST_STARTS_TRIED):
            end = self._end_of(parts[1:], first.end)
            span = self._source_of(Span(first.start, end)) if end else None
            if span and place.start <= span.start < span.end <= place.end:
                found.append(span)
        if len(parts) == 1:
            return min(found, default=None)
        return min(found, key=lambda span: span.end - span.start, default=None)

    def _end_of(self, parts: Sequence[str], end: int) -> int | None:
        for part in parts:
            following = min(islice(self._matches(part, end, _LONGEST_OMISSION), 2), default=None)
            if following is None:
                return None
            end = following.end
        return end

    def _matches(self, part: str, start: int, reach: int | None = None) -> Iterator[Span]:
        """Yield where a part stands in the folded text, with its first letter in either case."""
        text = self._folded.text
        place = Span(start, len(text) if reach is None else start + reach + len(part))
        for spelling in dict.fromkeys([part, _HAS_A_WORD.sub(_other_case, part, count=1)]):
            for span in exact_matches(text, spelling, place):
                if is_whole_words(self._text, self._unfolded(span)):
                    yield span

    def _unfolded(self, span: Span) -> Span:
        return Span(self._folded.origin_of(span.start), self._folded.origin_of(span.end - 1) + 1)

    def _source_of(self, folded: Span) -> Span:
        start, end = self._unfolded(folded)
        places = []
        # The cells of a table may share its lines, so any of the runs may come first.
        for index in range(bisect_right(self._starts, start) - 1, len(self._runs)):
            offset = self._starts[index]
            if offset >= end:
                break
            run = self._runs[index]
            if run.end > run.start and run.text.strip():
                places.append(
                    run.place_of(max(0, start - offset), min(len(run.text), end - offset))
                )
        if not places:
            return Span(0, 0)
        return Span(min(place.start for place in places), max(place.end for place in places))


def _other_case(letter: re.Match[str]) -> str:
    return letter[0].swapcase()


@lru_cache(maxsize=4)
def _pages_of(document: Document, blocks: tuple[Block, ...]) -> list[_Page]:
    """Return the blocks as they are seen, then without bullets and the like, then as typed."""
    runs = []
    for block in blocks:
        offset = document.span(block.start, block.end).start
        for node in every_node(document.reading_of(block).nodes):
            runs += [run.moved(offset) for run in node.words]
            runs.append(Run(" ", Look.PLAIN, offset, offset))
    start, end = document.span(blocks[0].start, blocks[-1].end)
    return [
        _Page(runs),
        _Page([run for run in runs if Look.ASIDE not in run.look]),
        _Page([Run(document.text[start:end], Look.PLAIN, start, end)]),
    ]


def _likely_windows(document: Document, quote: str, place: Span) -> list[tuple[Block, ...]]:
    """Return the windows that have most of the quote's words, the likeliest first."""
    words = _word().findall(_IMAGE_PATH.sub("", quote).lower())[:_MOST_WORDS_COMPARED]
    pairs = [first + second for first, second in pairwise(words)]
    # What is seen has a few words that the source lacks, such as an item's number.
    most_missing = (len(words) + 1) // 3
    first_line = document.line_at(place.start)
    end_line = document.line_at(place.end - 1) + 1
    ranked = []
    for top, chunk in document.chunks_in(first_line, end_line):
        for blocks, letters in _windows_of(chunk):
            if top + blocks[-1].end <= first_line or top + blocks[0].start >= end_line:
                continue
            if _count_missing(words, letters) <= most_missing:
                ranked.append((_count_missing(pairs, letters), top, blocks))
    ranked.sort(key=lambda window: window[0])
    return [
        tuple(block.moved(top) for block in blocks)
        for _, top, blocks in ranked[:_MOST_WINDOWS_READ]
    ]


def _count_missing(words: Sequence[str], letters: str) -> int:
    return len([word for word in words if word not in letters])


@cache
def _word() -> re.Pattern[str]:
    return re.compile(rf"[^\W_{SPACELESS}]+|[^\W_]")


def _windows_of(chunk: Chunk) -> list[_Window]:
    if chunk not in _windows_by_chunk:
        windows = []
        count = len(chunk.blocks)
        starts = range(0, max(1, count - _BLOCKS_SHARED), _BLOCKS_IN_A_WINDOW - _BLOCKS_SHARED)
        for start in starts if count else ():
            blocks = chunk.blocks[start : start + _BLOCKS_IN_A_WINDOW]
            source = "".join(chunk.line_texts[blocks[0].start : blocks[-1].end])
            windows.append(_Window(blocks, _NOT_OF_A_WORD.sub("", without_images(source).lower())))
        _windows_by_chunk[chunk] = windows
    return _windows_by_chunk[chunk]
