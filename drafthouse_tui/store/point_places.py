"""Finds where each point stands in the person's own files, which may differ from the review's."""

from typing import NamedTuple

from drafthouse_tui.debate.marks import passages
from drafthouse_tui.debate.state import Point, State
from drafthouse_tui.spec.document import Document, File, Span
from drafthouse_tui.spec.locations import file_named_in, locate
from drafthouse_tui.spec.positions import span_after
from drafthouse_tui.spec.quotes import find_quote
from drafthouse_tui.spec.splices import Splice, splices_between


class PointPlace(NamedTuple):
    """Holds the document that a point is in, and its lines there, counted from 1."""

    file: str | None
    """As `File.name` has it, or None if the point is in no one document."""
    first_line: int | None = None
    last_line: int | None = None


class PointPlaces:
    """Carries points from the working copy of one state over to the person's text."""

    def __init__(self, state: State, working_copy: Document, own_text: Document) -> None:
        self._state = state
        self._working_copy = working_copy
        self._own_text = own_text
        self._splices_by_file: dict[str, list[Splice]] = {}

    def of(self, point: Point) -> PointPlace:
        """Return the lines of a point's first passage, or else the line of its heading."""
        if spans := passages(self._state.marks, point.id):
            return self._of_passage(spans[0])
        raised = point.raised
        # A fix may have deleted the passage from the working copy alone.
        quotes = raised.quotes if raised.grounded else ()
        if quotes and (span := find_quote(self._own_text, quotes[0], raised.location)):
            file = self._own_text.file_holding(span.start)
            return _place_in(file, span.start - file.offset, span.end - file.offset)
        sections = locate(self._own_text, point.raised.location)
        if len(sections) == 1:
            file = self._own_text.file_at(sections[0].start)
            line = max(0, sections[0].start - file.line) + 1
            return PointPlace(file.name, line, line)
        named = file_named_in(self._own_text, point.raised.location)
        return PointPlace(named.name if named else None)

    def _of_passage(self, span: Span) -> PointPlace:
        file = self._working_copy.file_holding(span.start)
        own_file = self._own_text.file_named(file.name)
        if own_file is None:
            return PointPlace(file.name)
        in_file = Span(max(0, span.start - file.offset), max(0, span.end - file.offset))
        start, end = span_after(in_file, self._splices(file, own_file), grow_at_edges=True)
        return _place_in(own_file, start, end)

    def _splices(self, file: File, own_file: File) -> list[Splice]:
        if file.name not in self._splices_by_file:
            splices = splices_between(file.document.text, own_file.document.text)
            self._splices_by_file[file.name] = splices
        return self._splices_by_file[file.name]


def _place_in(file: File, start: int, end: int) -> PointPlace:
    """Return the lines of the characters from `start` up to `end` of one document."""
    last_character = max(start, end - 1)
    document = file.document
    return PointPlace(file.name, document.line_at(start) + 1, document.line_at(last_character) + 1)
