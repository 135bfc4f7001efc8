"""Makes what the diff screen shows: the changes, and who made each and why."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.marks import changes_within
from drafthouse_tui.debate.state import Entry, Point, State
from drafthouse_tui.spec.diff import Hunk, hunks_of, unified_diff
from drafthouse_tui.spec.document import Document, Span
from drafthouse_tui.spec.excerpts import excerpts_between
from drafthouse_tui.text import one_line
from drafthouse_tui.tui.documents import line_words
from drafthouse_tui.tui.render.diffs import HunkPiece
from drafthouse_tui.tui.render.entries import EntryPiece
from drafthouse_tui.tui.render.rows import Caption, Piece
from drafthouse_tui.tui.themes import Tone
from drafthouse_tui.views.entries import describe
from drafthouse_tui.views.event_words import event_words
from drafthouse_tui.views.remarks import assumption_remarks
from drafthouse_tui.views.terms import speaker, status_word


@dataclass(frozen=True)
class Changes:
    """Holds the content of the diff screen."""

    heading: str
    pieces: list[Piece]
    diff: str
    """The same changes as a unified diff, for the person to copy."""

    @cached_property
    def hunk_indexes(self) -> list[int]:
        """Return where the changes are among the pieces, for the keys that step through them."""
        return [index for index, piece in enumerate(self.pieces) if isinstance(piece, HunkPiece)]


def changes_between(
    heading: str, was: State, before: Document, now: State, after: Document
) -> Changes:
    """Return how the spec differs between two steps, each given as its state and its document."""
    diff = unified_diff(before, after)
    new_changes = {seq: change for seq, change in now.changes.items() if seq not in was.changes}
    reverts = _reverts_by_section(new_changes.values())

    pieces: list[Piece] = []
    for number, hunk in enumerate(excerpts_between(before, after)):
        seqs = changes_within(now.marks, _span_of(hunk, after))
        causes = [new_changes[seq] for seq in seqs if seq in new_changes]
        causes += reverts.get(hunk.section, [])
        authors = dict.fromkeys(_author_words(change, now) for change in causes)
        pieces.append(HunkPiece(hunk, name=str(number), authors="\n".join(authors)))
    if not pieces:
        pieces.append(Caption("The text is the same in both.", gap=True))
    return Changes(heading, pieces, diff)


def changes_of_point(point: Point) -> Changes | None:
    """Return a point's whole thread, with each diff under the entry that it belongs to.

    It is None if no fix was ever claimed for the point, and no draft has changed its sections.
    """
    if not any(map(_is_about_a_change, point.thread)):
        return None
    entries = [EntryPiece(entry, point.title, with_edits=False) for entry in point.thread]
    remarks = assumption_remarks(point.assumptions)
    footer = [Caption(str(remark), Tone.CODE, gap=True) for remark in remarks]
    return _with_diffs(f"{point.id} {status_word(point.status)}: {point.title}", entries, footer)


def changes_of_passage(state: State, document: Document, span: Span) -> Changes | None:
    """Return the story of each change that wrote part of a passage, or None if none did.

    A fix's story is the point that called for it, the reason given, and the reviewer's verdict.
    """
    entries: list[EntryPiece] = []
    for seq in changes_within(state.marks, span):
        change = state.changes[seq]
        if isinstance(change, ev.Edited):
            entries.append(EntryPiece(Entry(f"E{seq}", change), "", with_edits=False))
            continue
        point = state.points[change.id]
        story = [EntryPiece(each, point.title, with_edits=False) for each in _story(point, seq)]
        entries += [piece for piece in story if piece not in entries]
    if not entries:
        return None
    return _with_diffs(f"What changed {line_words(document, span.start)}, and why", entries)


def _is_about_a_change(entry: Entry) -> bool:
    event = entry.event
    is_on_a_draft = isinstance(event, ev.Confirmation) and bool(event.diff)
    return is_on_a_draft or isinstance(event, ev.FixAttempt)


def _reverts_by_section(changes: Iterable[ev.Change]) -> dict[str, list[ev.Reverted]]:
    """Return the reverts that touched each section. They leave no mark to find them by."""
    reverts: dict[str, list[ev.Reverted]] = {}
    for change in changes:
        if isinstance(change, ev.Reverted):
            for hunk in hunks_of(change.diff):
                reverts.setdefault(hunk.section, []).append(change)
    return reverts


def _span_of(hunk: Hunk, document: Document) -> Span:
    lines = hunk.lines_in(document)
    return document.span(lines.start, lines.stop)


def _author_words(change: ev.Change, state: State) -> str:
    """Say who made a change, such as "You edited the spec" or "R1-01 fixed: No timeout"."""
    verb = event_words(change).verb
    if isinstance(change, ev.Edited) and change.draft:
        return f"Draft {change.draft}"
    if isinstance(change, ev.Edited):
        return f"{speaker(change.role).title()} {verb}"
    return f"{change.id} {verb}: {one_line(state.points[change.id].title)}"


def _story(point: Point, change_seq: int) -> list[Entry]:
    """Return the entry that raised a point, one change for it, and the first verdict after that."""
    story = [point.thread[0]]
    story += [entry for entry in point.thread if entry.event.seq == change_seq]
    for entry in point.thread:
        if entry.event.seq > change_seq and isinstance(entry.event, ev.Confirmation):
            return [*story, entry]
    return story


def _with_diffs(
    heading: str, entries: Iterable[EntryPiece], footer: Iterable[Piece] = ()
) -> Changes:
    """Put each entry's diff under it. A fix that was not made is shown, but is not copied."""
    pieces: list[Piece] = []
    diffs = []
    for piece in entries:
        pieces.append(piece)
        entry = piece.entry
        diff = describe(entry).diff
        if not diff:
            continue
        notice = ""
        if isinstance(entry.event, ev.FixAttempt) and not entry.event.proven:
            notice = "This change was NOT made."
        else:
            diffs.append(diff)
        for number, hunk in enumerate(hunks_of(diff)):
            pieces.append(HunkPiece(hunk, name=f"{entry.id}/{number}", authors=notice))
    return Changes(heading, [*pieces, *footer], "\n".join(diffs))
