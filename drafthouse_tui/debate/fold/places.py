"""Folds what events do to places in the text: the marks, the kept fixes and outdated quotes."""

from types import MappingProxyType

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.copying import replace
from drafthouse_tui.debate.marks import Mark, MarkKind, Marks, marks_after
from drafthouse_tui.debate.state import Outdated, State


def point_marks(point: ev.Raised) -> list[Mark]:
    """Return marks for a new point's heading, and for those of its quotes that were found."""
    marks = []
    for quote, start in zip(point.quotes, point.offsets, strict=False):
        if start is not None:
            marks.append(_quote_mark(quote, start, point.id, point.seq))
    heading = point.heading_offset
    if heading is not None:
        marks.append(Mark(heading, heading + 1, MarkKind.HEADING, point.id, point.seq, text=""))
    return marks


def question_marks(asked: ev.Asked) -> list[Mark]:
    """Return a mark for the passage that a question is about, if it is about one."""
    if asked.offset is None:
        return []
    return [_quote_mark(asked.quote, asked.offset, asked.question, asked.seq)]


def _quote_mark(quote: str, start: int, owner: str, seq: int) -> Mark:
    return Mark(start, start + len(quote), MarkKind.QUOTE, owner, seq, quote)


def change_text(state: State, change: ev.Change) -> State:
    """Return the state after a change to the text. No point's status or thread is affected."""
    changes = state.changes | {change.seq: change}
    kept_fixes = state.kept_fixes
    latest_kept_fixes = state.latest_kept_fixes
    if isinstance(change, ev.FixAttempt):
        kept_fixes = (*kept_fixes, change)
        latest_kept_fixes = MappingProxyType(latest_kept_fixes | {change.id: change})
    if isinstance(change, ev.Reverted):
        kept_fixes = tuple(fix for fix in kept_fixes if fix.seq != change.fix_seq)
        latest_kept_fixes = MappingProxyType({fix.id: fix for fix in kept_fixes})
        marks = marks_after(state.marks, change.edits, None, change.seq, undoes=change.fix_seq)
        # Only a revert can make a quote whole again.
        touched = state.marks.edited_by(change.fix_seq)
    else:
        marks = marks_after(state.marks, change.edits, _author(change), change.seq)
        touched = marks.edited_by(change.seq)
    points = state.points.copy()
    for owner in {mark.owner for mark in touched}:
        if owner is not None and owner in points:
            points[owner] = replace(points[owner], outdated=_outdated(owner, marks, changes))
    return replace(
        state,
        points=MappingProxyType(points),
        marks=marks,
        changes=MappingProxyType(changes),
        kept_fixes=kept_fixes,
        latest_kept_fixes=latest_kept_fixes,
    )


def _outdated(point_id: str, marks: Marks, changes: dict[int, ev.Change]) -> Outdated | None:
    """Say who last changed a point's quotes, or return None if they are as they were quoted."""
    quotes = [mark for mark in marks.owned_by(point_id) if mark.kind is MarkKind.QUOTE]
    editors: set[int] = set()
    for quote in quotes:
        editors.update(quote.edited_by)
    if not editors:
        return None
    # An edit made in git has a number below 1, so only the order of the changes tells the latest.
    for seq in reversed(changes):
        if seq in editors:
            deleted = all(quote.start == quote.end for quote in quotes)
            return Outdated(by=_author(changes[seq]) or "a person", deleted=deleted)
    return None


def _author(change: ev.Change) -> str | None:
    """Return the ID of the point whose fix the change is, or None for a person's change."""
    return change.id if isinstance(change, ev.FixAttempt) else None
