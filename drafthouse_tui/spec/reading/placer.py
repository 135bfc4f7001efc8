"""Finds where in the source each word that a reader reports stands, and that none is left over.

Neither markdown-it nor docutils says where a word came from. So a reader hands over all that it
meets, seen or unseen, in the order of the source, and the placer follows along. It may pass over
spaces and punctuation, but never a letter or a digit. A reader that drops or invents a word is
thereby caught at once, and its block is shown as typed.
"""

import re
from collections.abc import Callable, Sequence

from drafthouse_tui.spec.embedded import STAND_IN
from drafthouse_tui.spec.reading.nodes import MARK, Link, Look, Run
from drafthouse_tui.spec.spans import Span
from drafthouse_tui.text import split_lines

_LETTER_OR_DIGIT = re.compile(r"[^\W_]")
_TOKEN = re.compile(r"\w+|\s+|.")
_WRAP = re.compile(r"(?<![ \t])[ \t]*+\n[ \t]*+")


class MisreadError(Exception):
    """Says that what a reader reports is not what the source has."""


class Placer:
    """Moves through the source of one block, and gives out runs that know their places."""

    def __init__(self, source: str, origin_of: Callable[[int], int]) -> None:
        """Start at the top. `origin_of` turns an offset in `source` into one in the block."""
        self.source = source
        self.cursor = 0
        self.links: list[Link] = []
        self.unseen: list[Span] = []
        self.is_in_title = False
        """In a title, which names a section, an image stands for its description alone."""
        self._origin_of = origin_of
        self._next_word = -1

    @property
    def here(self) -> int:
        """Return how far into the block it has come."""
        return self._origin_of(self.cursor)

    def text(self, text: str, look: Look = Look.PLAIN) -> list[Run]:
        """Place text that is seen as it is typed, apart from margins and spacing."""
        if not text:
            return []
        if run := self._run_of(text, look):
            return [run]
        lines = split_lines(text)
        if len(lines) > 1:
            return [run for line in lines for run in self.text(line, look)]
        runs = []
        for token in _TOKEN.findall(text):
            run = self._run_of(token, look)
            if run is None:
                raise MisreadError(token)
            runs.append(run)
        return runs

    def prose(self, text: str, look: Look = Look.PLAIN) -> list[Run]:
        """Place text whose line breaks only wrap it."""
        first, *later = _WRAP.split(text)
        runs = self.text(first, look)
        for line in later:
            runs.append(self.added(" ", look | Look.WRAP))
            runs += self.text(line, look)
        return runs

    def standing_for(self, typed: str, seen: str, look: Look = Look.PLAIN) -> Run:
        """Place text that is seen otherwise than it is typed, such as an entity."""
        return Run(seen, look, *self._span_of(typed))

    def added(self, seen: str, look: Look = MARK) -> Run:
        """Return a run for what the source lacks, such as a bullet."""
        return Run(seen, look, self.here, self.here)

    def skip(self, typed: str) -> Span:
        """Pass over markup that is not seen, and return where it stands."""
        span = self._span_of(typed)
        if _LETTER_OR_DIGIT.search(typed):
            self.unseen.append(span)
        return span

    def pass_over(self, span: Span) -> None:
        """Move past a stretch of `source` whose words other placers have placed."""
        if self._reach() < span.start:
            raise MisreadError(self.source[self._reach() : span.start])
        self.cursor = span.end

    def image(self, typed: str, description: str, address: str) -> Run:
        """Place an image, which is seen as its description and its path."""
        if self.is_in_title:
            return self.standing_for(typed, description)
        place = address
        if address.startswith("data:"):
            stand_in = STAND_IN.search(address)
            place = f"embedded, {stand_in['kilobytes']} KB" if stand_in else "embedded"
        words = " · ".join(part for part in (" ".join(description.split()), place) if part)
        run = self.standing_for(typed, f"[image: {words}]" if words else "[image]", MARK)
        span = Span(run.start, run.end)
        self.links.append(Link(span, span, address, is_image=True, description=description))
        return run

    def upcoming(self, pattern: re.Pattern[str]) -> re.Match[str]:
        """Return the next match in the source, for markup that a parser does not report."""
        match = pattern.search(self.source, self.cursor)
        if match is None:
            raise MisreadError(pattern.pattern)
        return match

    def part(self, spans: Sequence[Span]) -> "Placer":
        """Return a placer for these stretches of `source` alone, such as the lines of one cell."""
        first = spans[0].start
        source = ""
        for start, end in spans:
            source = source.ljust(start - first) + self.source[start:end]
        part = Placer(source, lambda offset: self._origin_of(first + offset))
        part.links = self.links
        part.unseen = self.unseen
        return part

    def finish(self) -> None:
        """Raise `MisreadError` if a word of the source has not been placed."""
        if self._reach() < len(self.source):
            raise MisreadError(self.source[self._reach() :])

    def _span_of(self, typed: str) -> Span:
        runs = self.text(typed.strip())
        return Span(runs[0].start, runs[-1].end) if runs else Span(self.here, self.here)

    def _run_of(self, text: str, look: Look) -> Run | None:
        if text.isspace() and not self.source.startswith(text, self.cursor):
            return self.added(text, look)
        start = self.source.find(text, self.cursor, self._reach() + len(text))
        if start < 0:
            return None
        self.cursor = start + len(text)
        return Run(text, look, self._origin_of(start), self.here)

    def _reach(self) -> int:
        """Return the offset of the next letter or digit, which nothing may start beyond."""
        if self._next_word < self.cursor:
            found = _LETTER_OR_DIGIT.search(self.source, self.cursor)
            self._next_word = found.start() if found else len(self.source)
        return self._next_word
