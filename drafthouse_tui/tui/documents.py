"""Says which of a design's documents a point or a place is in, for whatever shows one."""

from collections import defaultdict
from collections.abc import Sequence

from drafthouse_tui.debate.marks import MarkKind
from drafthouse_tui.debate.state import Point, State
from drafthouse_tui.debate.vocabulary import Status
from drafthouse_tui.spec.document import Document
from drafthouse_tui.text import one_line

_STEP = " > "


def document_named_in(location: str) -> str:
    """Return the first step of a location, which in a folder is the name of its document."""
    return location.partition(_STEP)[0]


def short_location(location: str, *, names_document: bool) -> str:
    """Return the innermost heading of a location, after its document's name if that is wanted."""
    *outer, innermost = one_line(location).split(_STEP)
    return f"{outer[0]}{_STEP}{innermost}" if outer and names_document else innermost


def line_words(document: Document, offset: int) -> str:
    """Return where a character stands in its own document, such as "line 7 of design.md"."""
    line = document.line_at(offset)
    file = document.file_at(line)
    words = f"line {max(0, line - file.line) + 1}"
    return f"{words} of {one_line(file.name)}" if file.name else words


def open_points_by_document(state: State, document: Document) -> dict[str, list[Point]]:
    """Return the unfinished points of each document that has any. None is counted twice."""
    names = {file.name for file in document.files}
    points: dict[str, list[Point]] = defaultdict(list)
    for point in state.unfinished:
        name = document_named_in(point.raised.location) if document.is_joined else ""
        if name in names:
            points[name].append(point)
        elif marks := state.marks.owned_by(point.id):
            # A later draft has renamed its document. Its quotes may be from others.
            mark = max(marks, key=lambda mark: mark.kind is MarkKind.HEADING)
            points[document.file_holding(mark.start).name].append(point)
    return points


def status_of_several(points: Sequence[Point]) -> Status:
    """Return the status whose mark stands for some unfinished points: flagged, if any is."""
    is_flagged = any(point.status is Status.FLAGGED for point in points)
    return Status.FLAGGED if is_flagged else Status.OPEN
