"""Answers the questions that screens and exports ask of marks."""

from collections.abc import Iterable

from drafthouse_tui.debate.marks.collection import Marks
from drafthouse_tui.debate.marks.mark import Mark, MarkKind
from drafthouse_tui.spec.document import Span


def passages(marks: Iterable[Mark], owner: str | None) -> list[Span]:
    """Return where a point or a question sits in the text.

    That is on its quotes, else on what its fixes wrote, else at the start of its heading.
    """
    if not owner:
        return []
    standing = [mark for mark in Marks.of(marks).owned_by(owner) if mark.end > mark.start]
    quotes = [mark.span for mark in standing if mark.kind is MarkKind.QUOTE]
    if quotes:
        return quotes
    written = [mark for mark in standing if mark.kind is MarkKind.WRITTEN]
    fixes = [mark.span for mark in written if not mark.is_deletion]
    if fixes:
        return fixes
    return [Span(mark.start, mark.start) for mark in standing if mark.kind is MarkKind.HEADING]


def place_of(marks: Iterable[Mark], owner: str | None) -> int | None:
    """Return where to look for a point: at its first passage, or where that was deleted from."""
    if not owner:
        return None
    spans = passages(marks, owner) or [mark.span for mark in Marks.of(marks).owned_by(owner)]
    return spans[0].start if spans else None


def changes_within(marks: Iterable[Mark], span: Span) -> list[int]:
    """Return the `seq` of each change that wrote text here, or deleted some here or beside it."""
    start, end = span
    if isinstance(marks, Marks):
        marks = marks.touching(Span(start, end))
    seqs = []
    for mark in marks:
        wrote_here = mark.start < end and start < mark.end
        deleted_here = start <= mark.start == mark.end <= end
        if (wrote_here or deleted_here) and mark.kind is MarkKind.WRITTEN:
            seqs.append(mark.seq)
    return list(dict.fromkeys(seqs))
