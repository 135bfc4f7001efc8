"""A person's own changes to the working copy: an edit, a merge of the original, and the revert of a fix."""

from pathlib import Path
from typing import Any, Literal

from drafthouse_tui.checks.disturbances import make_change
from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.draft import Draft
from drafthouse_tui.debate.marks import MarkKind
from drafthouse_tui.debate.vocabulary import EditSource
from drafthouse_tui.engine.actions.person import find_point, new_draft
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.original import read_original
from drafthouse_tui.spec.diff import unified_diff
from drafthouse_tui.spec.editing.edits import edits_between, replayed
from drafthouse_tui.spec.merging.merge import Conflict, merge
from drafthouse_tui.store.history import Step, StepKind
from drafthouse_tui.store.record import Record
from drafthouse_tui.text import count

Side = Literal["review", "person"]
"""Whose words to keep where both changed the same ones."""


class ConflictError(InputError):
    def __init__(self, conflicts: tuple[Conflict, ...]) -> None:
        super().__init__(
            f"The review changed the same words, in {count(len(conflicts), 'place')}. Nothing was merged."
        )
        self.conflicts = conflicts


def edit(record: Record, started_from: str, edited: str, favour: Side | None = None) -> Step | None:
    """Turns that landed while the person was editing are kept. None if nothing changed."""
    draft = _merged(record, started_from, edited, favour, EditSource.EDITOR)
    return (
        None
        if draft.spec == record.spec_at(record.steps[-1])
        else record.commit(draft, StepKind.ACTION)
    )


def merge_original(record: Record, favour: Side | None = None) -> Step:
    text, original = read_original(Path(record.manifest.original.path))
    draft = _merged(record, record.original_text(), text, favour, EditSource.ORIGINAL)
    return record.commit_original(draft, StepKind.ACTION, text, original)


def _merged(
    record: Record, base: str, theirs: str, favour: Side | None, source: EditSource
) -> Draft:
    draft = new_draft(record)
    merged = merge(base, draft.spec, theirs)
    if merged.conflicts and favour is None:
        raise ConflictError(merged.conflicts)
    text = merged.favouring_ours if favour == "review" else merged.favouring_theirs
    if not text.strip():
        raise InputError("That would leave the spec empty, so it was not taken.")
    _change(draft, record, text, ev.Edited, source=source)
    return draft


def revert(record: Record, point_id: str) -> Step:
    """Take the point's latest fix out of the text, and leave every other change in."""
    fix, text = without_fix(record, point_id)
    draft = new_draft(record)
    _change(draft, record, text, ev.Reverted, id=fix.id, fix_seq=fix.seq)
    return record.commit(draft, StepKind.ACTION)


def overrule(record: Record, point_id: str) -> Step:
    """Take every fix of the point out of the text, and with them the choices that they made. All of them, or none."""
    point = find_point(record.state, point_id)
    draft = new_draft(record)
    while fix := draft.state.kept_fix_of(point.id):
        _change(
            draft,
            record,
            _text_without(record, fix, draft.spec),
            ev.Reverted,
            id=fix.id,
            fix_seq=fix.seq,
        )
    if not draft.events:
        raise InputError(
            f"{point.id} has no edit of its own to take out. Write how it should be fixed instead."
        )
    return record.commit(draft, StepKind.ACTION)


def without_fix(record: Record, point_id: str) -> tuple[ev.FixAttempt, str]:
    if (fix := record.state.kept_fix_of(find_point(record.state, point_id).id)) is None:
        raise InputError(
            f"{point_id} has no edit of its own in the text, so there is nothing to revert."
        )
    return fix, _text_without(record, fix, record.spec_at(record.steps[-1]))


def _text_without(record: Record, fix: ev.FixAttempt, now: str) -> str:
    state = record.state
    before = text_before(record, fix)
    merged = merge(replayed(before, fix.edits), now, before)
    if not merged.conflicts and merged.favouring_ours != now:
        return merged.favouring_ours
    order = list(state.changes)
    written = [mark for mark in state.marks if mark.kind is MarkKind.WRITTEN]
    own = [mark for mark in written if mark.seq == fix.seq]
    later = set(order[order.index(fix.seq) + 1 :])
    gaps = [
        (max(0, min(max(m.start - o.end, o.start - m.end) for o in own)), m.seq)
        for m in written
        if own and m.seq in later
    ]
    nearest = (state.changes[seq] for gap, seq in gaps if gap <= min(gaps)[0] + 2)
    names = (
        ", ".join(dict.fromkeys(getattr(change, "id", "your edit") for change in nearest))
        or "a revert"
    )
    raise InputError(
        f"The fix for {fix.id} cannot be reverted: a later change overlaps it ({names}). "
        "Undo that first, or edit the spec."
    )


def text_before(record: Record, fix: ev.FixAttempt) -> str:
    index = next(index for index, step in enumerate(record.steps) if fix.seq in step.state.changes)
    step = record.steps[index]
    previous = record.steps[index - 1]
    same_turn = [
        change for seq, change in step.state.changes.items() if previous.state.seq < seq < fix.seq
    ]
    return replayed(
        record.spec_at(previous), (edit for change in same_turn for edit in change.edits)
    )


def _change(
    draft: Draft, record: Record, text: str, kind: type[ev.Edited | ev.Reverted], **fields: Any
) -> None:
    before = record.document(draft.spec)
    diff = unified_diff(before, record.document(text))
    make_change(
        draft, kind(**draft.stamp(), edits=edits_between(before, text), diff=diff, **fields), text
    )
