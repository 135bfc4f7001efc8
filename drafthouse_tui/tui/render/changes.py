"""What the diff screen shows: the changes, and who made each and why."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.marks import changes_within
from drafthouse_tui.debate.state import Entry, Point, State
from drafthouse_tui.spec.diff import hunks_of, unified_diff
from drafthouse_tui.spec.document import Document, Span
from drafthouse_tui.text import one_line
from drafthouse_tui.tui.render.diffs import HunkPiece
from drafthouse_tui.tui.render.entries import EntryPiece, speaker
from drafthouse_tui.tui.render.rows import Caption, Piece
from drafthouse_tui.views.wording import describe


@dataclass(frozen=True)
class Changes:
    heading: str
    pieces: list[Piece]
    diff: str
    """The same, to copy."""

    @cached_property
    def hunk_indexes(self) -> list[int]:
        return [index for index, piece in enumerate(self.pieces) if isinstance(piece, HunkPiece)]


def changes_between(
    heading: str, was: State, before: Document, now: State, after: Document
) -> Changes:
    diff = unified_diff(before, after)
    pieces = list[Piece]()
    marks = [mark for mark in now.marks if mark.seq in now.changes and mark.seq not in was.changes]
    reverts = [
        change
        for seq, change in now.changes.items()
        if seq not in was.changes and isinstance(change, ev.Reverted)
    ]
    for number, hunk in enumerate(hunks_of(diff)):
        span = after.span(
            *(min(line, len(after.lines)) for line in (hunk.lines.start, hunk.lines.stop))
        )
        authors = [now.changes[seq] for seq in changes_within(marks, span)]
        authors += [
            revert
            for revert in reverts
            if any(hunk.section == other.section for other in hunks_of(revert.diff))
        ]
        pieces.append(
            HunkPiece(
                hunk, str(number), "\n".join(dict.fromkeys(_why(change, now) for change in authors))
            )
        )
    return Changes(heading, pieces or [Caption("The text is the same in both.", gap=True)], diff)


def _why(change: ev.Change, state: State) -> str:
    verb = describe(Entry("", change)).verb
    return (
        f"{speaker(change.role).title()} {verb}"
        if isinstance(change, ev.Edited)
        else f"{change.id} {verb}: {one_line(state.points[change.id].title)}"
    )


def changes_of_point(point: Point) -> Changes | None:
    """Its whole thread, with each diff under the entry that it belongs to. None if no fix was ever claimed."""
    if not any(isinstance(entry.event, ev.FixAttempt) for entry in point.thread):
        return None
    assumptions = [
        Caption(f"The {note.role} assumes: {note.text}", "code", gap=True)
        for note in point.assumptions
    ]
    return _explained(
        f"{point.id} {point.status}: {point.title}",
        [(entry, point.title) for entry in point.thread],
        assumptions,
    )


def changes_of_passage(state: State, document: Document, span: Span) -> Changes | None:
    """For each change that wrote some of it: the point that called for it, the reason given, and the verdict."""
    entries: list[tuple[Entry, str]] = []
    for seq in changes_within(state.marks, span):
        if isinstance(change := state.changes[seq], ev.Edited):
            entries.append((Entry(f"E{seq}", change), ""))
            continue
        point = state.points[change.id]
        verdicts = [
            e for e in point.thread if e.event.seq > seq and isinstance(e.event, ev.Confirmation)
        ]
        thread = [
            point.thread[0],
            *(entry for entry in point.thread if entry.event.seq == seq),
            *verdicts[:1],
        ]
        entries += [
            (entry, point.title)
            for entry in thread
            if all(entry is not shown for shown, _ in entries)
        ]
    return (
        _explained(f"What changed line {document.line_at(span.start) + 1}, and why", entries)
        if entries
        else None
    )


def _explained(
    heading: str, entries: Iterable[tuple[Entry, str]], after: Iterable[Piece] = ()
) -> Changes:
    pieces = list[Piece]()
    diffs = []
    for entry, title in entries:
        pieces.append(EntryPiece(entry, title, with_edits=False))
        if diff := describe(entry).diff:
            not_made = "This change was NOT made." * (
                isinstance(entry.event, ev.FixAttempt) and not entry.event.proven
            )
            pieces += [
                HunkPiece(hunk, f"{entry.id}/{n}", not_made)
                for n, hunk in enumerate(hunks_of(diff))
            ]
            diffs += [] if not_made else [diff]
    return Changes(heading, [*pieces, *after], "\n".join(diffs))
