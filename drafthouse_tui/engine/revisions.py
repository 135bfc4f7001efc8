"""A person's own changes to the working copy: an edit, a merge of the original, and the revert of a fix."""

from pathlib import Path
from typing import Literal

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.draft import Draft
from drafthouse_tui.debate.marks import MarkKind
from drafthouse_tui.debate.vocabulary import EditSource, Status
from drafthouse_tui.engine.history import Step, StepKind
from drafthouse_tui.engine.person import find_point, new_draft
from drafthouse_tui.engine.record import Record
from drafthouse_tui.errors import InputError
from drafthouse_tui.spec.diff import puts_back, unified_diff
from drafthouse_tui.spec.edits import edits_between, replayed
from drafthouse_tui.spec.merge import Conflict, merge
from drafthouse_tui.spec.text import count
from drafthouse_tui.store.original import read_original

Side = Literal["review", "person"]
"""Whose words to keep where both changed the same ones."""

_FIXED = (Status.ADDRESSED, Status.RESOLVED)


class ConflictError(InputError):
    def __init__(self, conflicts: tuple[Conflict, ...]) -> None:
        super().__init__(f"The review changed the same words, in {count(len(conflicts), 'place')}. Nothing was merged.")
        self.conflicts = conflicts


def edit(record: Record, started_from: str, edited: str, favour: Side | None = None) -> Step | None:
    """Turns that landed while the person was editing are kept. None if nothing changed."""
    draft = _merged(record, started_from, edited, favour, EditSource.EDITOR)
    return None if draft.spec == record.spec_at(record.steps[-1]) else record.commit(draft, StepKind.ACTION)


def merge_original(record: Record, favour: Side | None = None) -> Step:
    manifest = record.manifest
    text, original = read_original(Path(manifest.original.path))
    draft = _merged(record, record.original_text(), text, favour, EditSource.ORIGINAL)
    copy = f"original{Path(manifest.spec_file).suffix}"
    draft.files[copy] = text
    original = original.model_copy(update={"copy_file": copy})
    return record.commit_manifest(draft, StepKind.ACTION, manifest.model_copy(update={"original": original}))


def _merged(record: Record, base: str, theirs: str, favour: Side | None, source: EditSource) -> Draft:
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
    point = find_point(record.state, point_id)
    if (fix := record.state.kept_fix_of(point.id)) is None:
        raise InputError(f"{point.id} has no edit of its own in the text, so there is nothing to revert.")
    draft, before = new_draft(record), _text_before(record, fix)
    merged = merge(replayed(before, fix.edits), draft.spec, before)
    if merged.conflicts or merged.favouring_ours == draft.spec:
        later = {seq for mark in record.state.marks if mark.seq == fix.seq for seq in mark.edited_by}
        names = (getattr(change, "id", "your edit") for seq, change in record.state.changes.items() if seq in later)
        raise InputError(
            f"The fix for {point.id} cannot be reverted, because a later change overlaps it "
            f"({', '.join(dict.fromkeys(names)) or 'in the words next to it'}). Revert that first, or edit the spec."
        )
    _change(draft, record, merged.favouring_ours, ev.Reverted, id=point.id, fix_seq=fix.seq)
    return record.commit(draft, StepKind.ACTION)


def _text_before(record: Record, fix: ev.FixAttempt) -> str:
    index = next(index for index, step in enumerate(record.steps) if fix.seq in step.state.changes)
    step, previous = record.steps[index], record.steps[index - 1]
    same_turn = [change for seq, change in step.state.changes.items() if previous.state.seq < seq < fix.seq]
    return replayed(record.spec_at(previous), (edit for change in same_turn for edit in change.edits))


def _change(draft: Draft, record: Record, text: str, kind: type[ev.Edited | ev.Reverted], **fields: object) -> None:
    """A point must not stay closed on the strength of text that has gone, so each such point is flagged."""
    before = record.document(draft.spec)
    change = draft.stamp(
        kind, edits=edits_between(before, text), diff=unified_diff(before, record.document(text)), **fields
    )
    draft.append(change)
    draft.spec, state = text, draft.state
    replaced = {mark.seq for mark in state.marks if mark.kind is MarkKind.WRITTEN and mark.replaced_by == change.seq}
    gone = {change.id} if isinstance(change, ev.Reverted) else set()
    for fix in {fix.id: fix for fix in state.kept_fixes}.values() if isinstance(change, ev.Edited) else ():
        nearby = (new for new in change.edits if any(new.section == old.section for old in fix.edits))
        if fix.seq in replaced or any(puts_back(new, old) for new in nearby for old in fix.edits):
            gone.add(fix.id)
    for point in state.points.values():
        if point.status in _FIXED and gone & {point.id, *(point.last_fix.relies_on if point.last_fix else ())}:
            draft.add(ev.Escalated, id=point.id, fix_gone=True, rationale="The text that fixed it is no longer there.")
