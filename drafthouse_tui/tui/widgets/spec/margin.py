"""Works out what belongs beside each piece of the spec: its points, and whether it has changed."""

from typing import NamedTuple

from drafthouse_tui.debate.marks import Mark, changes_within, passages
from drafthouse_tui.debate.state import Point, Question, State
from drafthouse_tui.debate.vocabulary import Status
from drafthouse_tui.spec.document import Span
from drafthouse_tui.tui.point_filter import PointFilter
from drafthouse_tui.tui.render.spec_pieces import SpecPieces

# About as many characters as fill a pane.
_PAGE_CHARACTERS = 4000


class MarginNote(NamedTuple):
    """Holds what is shown beside one piece."""

    owners: list[Point | Question]
    """The points and questions that sit on it, with what matters most first."""
    is_changed: bool


class SpecMargin:
    """Gives the note for each piece of one version of the spec, when it is first asked for."""

    def __init__(self, pages: SpecPieces, state: State, point_filter: PointFilter) -> None:
        self._pages = pages
        self._state = state
        self._filter = point_filter
        self._notes: dict[int, MarginNote] = {}
        self._nearby_span = Span(0, 0)
        self._nearby_marks: list[Mark] = []

    def note_at(self, index: int) -> MarginNote:
        """Return what belongs beside the piece with this index."""
        if index not in self._notes:
            extent = self._pages.extent(index)
            marks = self._marks_touching(extent)
            changes = changes_within(marks, Span(extent.start, extent.end - 1))
            self._notes[index] = MarginNote(self._owners(marks, extent), bool(changes))
        return self._notes[index]

    def _marks_touching(self, span: Span) -> list[Mark]:
        # One search of the marks serves a whole page of pieces.
        if span.start < self._nearby_span.start or span.end > self._nearby_span.end:
            self._nearby_span = Span(span.start - _PAGE_CHARACTERS, span.end + _PAGE_CHARACTERS)
            self._nearby_marks = self._state.marks.touching(self._nearby_span)
        start, end = span
        return [mark for mark in self._nearby_marks if mark.start < end and start <= mark.end]

    def _owners(self, marks: list[Mark], extent: Span) -> list[Point | Question]:
        state = self._state
        candidates = dict.fromkeys(mark.owner for mark in marks if mark.owner)
        names = [name for name in candidates if self._sits_within(name, extent)]
        points = [state.points[name] for name in names if name in state.points]
        shown_points = sorted(filter(self._filter.admits, points), key=urgency)
        questions = [state.questions[name] for name in names if name in state.questions]
        return [*shown_points, *questions]

    def _sits_within(self, owner: str, extent: Span) -> bool:
        spans = passages(self._state.marks, owner)
        return any(extent.start <= span.start < extent.end for span in spans)


def urgency(point: Point) -> tuple[bool, bool, int]:
    """Return a key that sorts flagged points first, then unfinished ones, each by priority."""
    return point.status is not Status.FLAGGED, point.status.finished, -point.priority.rank
