"""The part of the fold that keeps track of where things are in the text."""

from dataclasses import replace
from types import MappingProxyType

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.marks import Mark, MarkKind, marks_after
from drafthouse_tui.debate.state import Outdated, State


def mark_quotes(state: State, event: ev.Raised | ev.Asked) -> State:
    if isinstance(event, ev.Asked):
        owner = event.question
        quotes = [(event.quote, event.offset)]
        heading = None
    else:
        owner = event.id
        quotes = list(zip(event.quotes, event.offsets, strict=False))
        heading = event.heading_offset
    marks = [
        Mark(at, at + len(text), MarkKind.QUOTE, owner, event.seq, text)
        for text, at in quotes
        if at is not None
    ]
    if heading is not None:
        marks.append(Mark(heading, heading + 1, MarkKind.HEADING, owner, event.seq, ""))
    return replace(state, marks=(*state.marks, *marks))


def change_text(state: State, change: ev.Change) -> State:
    undoes = change.fix_seq if isinstance(change, ev.Reverted) else None
    kept = (
        tuple(fix for fix in state.kept_fixes if fix.seq != undoes) if undoes else state.kept_fixes
    )
    changes = dict(state.changes) | {change.seq: change}
    marks = marks_after(state.marks, change.edits, _author(change), change.seq, undoes)
    # Only a revert can make a quote whole again.
    touched = {
        m.owner for m in (state.marks if undoes else marks) if (undoes or change.seq) in m.edited_by
    }
    points = dict(state.points)
    for owner in filter(points.__contains__, filter(None, touched)):
        quotes = [mark for mark in marks if mark.owner == owner and mark.kind is MarkKind.QUOTE]
        editors = {seq for mark in quotes for seq in mark.edited_by}
        latest = next((seq for seq in reversed(changes) if seq in editors), None)
        deleted = all(mark.start == mark.end for mark in quotes)
        outdated = (
            None if latest is None else Outdated(_author(changes[latest]) or "a person", deleted)
        )
        points[owner] = replace(points[owner], outdated=outdated)
    return replace(
        state,
        points=MappingProxyType(points),
        marks=marks,
        changes=MappingProxyType(changes),
        kept_fixes=(*kept, change) if isinstance(change, ev.FixAttempt) else kept,
    )


def _author(change: ev.Change) -> str | None:
    return change.id if isinstance(change, ev.FixAttempt) else None
