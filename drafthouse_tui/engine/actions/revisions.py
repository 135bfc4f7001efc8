"""Makes a person's own changes to the working copy: an edit, a merge, or the revert of a fix."""

from dataclasses import dataclass
from typing import Literal

from drafthouse_tui.checks.disturbances import make_change
from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.draft import Draft
from drafthouse_tui.debate.marks import Mark, MarkKind
from drafthouse_tui.debate.state import State
from drafthouse_tui.debate.vocabulary import EditSource
from drafthouse_tui.engine.actions.person import new_draft
from drafthouse_tui.engine.queries import find_point
from drafthouse_tui.errors import InputError
from drafthouse_tui.spec.diff import unified_diff
from drafthouse_tui.spec.editing.edits import edits_between, replayed
from drafthouse_tui.spec.hook_note import without_new_note
from drafthouse_tui.spec.merging.merge import Conflict, merge
from drafthouse_tui.store.fixes import text_before
from drafthouse_tui.store.history import Step, StepKind
from drafthouse_tui.store.record import Record
from drafthouse_tui.text import count

Side = Literal["review", "person"]
"""Whose words to keep where both changed the same ones."""

# A change this many characters further off than the nearest is as likely to be in the way.
_AS_NEAR = 2


class ConflictError(InputError):
    """Says that the person and the review changed the same words, and where."""

    def __init__(self, conflicts: tuple[Conflict, ...]) -> None:
        places = count(len(conflicts), "place")
        super().__init__(f"The review changed the same words, in {places}. Nothing was merged.")
        self.conflicts = conflicts


@dataclass(frozen=True)
class RevertPreview:
    """Shows what taking a fix out would do to the working copy."""

    round: int
    """The round in which the fix was made."""
    diff: str


def edit(record: Record, started_from: str, edited: str, favour: Side | None = None) -> Step | None:
    """Take in the text from the person's editor, or return None if it changes nothing.

    Turns that landed while the person was editing are kept.
    """
    draft = _draft_merge(record, started_from, edited, favour, EditSource.EDITOR)
    if draft.spec == record.spec_at(record.steps[-1]):
        return None
    return record.commit(draft, StepKind.ACTION)


def merge_original(record: Record, favour: Side | None = None) -> Step:
    """Take in what the person has changed in their own file since the review last read it."""
    text, original = record.manifest.original.read_again()
    text = without_new_note(text, record.original_text())
    draft = _draft_merge(record, record.original_text(), text, favour, EditSource.ORIGINAL)
    return record.commit_original(draft, StepKind.ACTION, text, original)


def revert(record: Record, point_id: str) -> Step:
    """Take the point's latest fix out of the text, and leave every other change in."""
    fix = _latest_fix(record.state, point_id)
    draft = new_draft(record)
    _add_revert(draft, record, fix)
    return record.commit(draft, StepKind.ACTION)


def preview_revert(record: Record, point_id: str) -> RevertPreview:
    """Return what `revert` would change. It refuses whatever `revert` would refuse."""
    fix = _latest_fix(record.state, point_id)
    latest = record.document_at(record.steps[-1])
    reverted = record.document(_text_without(record, fix, latest.text))
    return RevertPreview(fix.round, unified_diff(latest, reverted))


def overrule(record: Record, point_id: str) -> Step:
    """Take every fix of the point out of the text, and with them the choices that they made.

    If any one of them cannot be taken out, none is.
    """
    point = find_point(record.state, point_id)
    draft = new_draft(record)
    while fix := draft.state.kept_fix_of(point.id):
        _add_revert(draft, record, fix)
    if not draft.events:
        raise InputError(
            f"{point.id} has no edit of its own to take out. Write how it should be fixed instead."
        )
    return record.commit(draft, StepKind.ACTION)


def _draft_merge(
    record: Record, base: str, theirs: str, favour: Side | None, source: EditSource
) -> Draft:
    """Return a draft that merges the person's changes, from `base` to `theirs`, into the spec."""
    draft = new_draft(record)
    merged = merge(base, draft.spec, theirs)
    if merged.conflicts and favour is None:
        raise ConflictError(merged.conflicts)
    text = merged.favouring_ours if favour == "review" else merged.favouring_theirs
    if not text.strip():
        raise InputError("That would leave the spec empty, so it was not taken.")
    before = record.document(draft.spec)
    event = ev.Edited(
        **draft.stamp(),
        source=source,
        edits=edits_between(before, text),
        diff=unified_diff(before, record.document(text)),
    )
    make_change(draft, event, text)
    return draft


def _latest_fix(state: State, point_id: str) -> ev.FixAttempt:
    fix = state.kept_fix_of(find_point(state, point_id).id)
    if fix is None:
        raise InputError(
            f"{point_id} has no edit of its own in the text, so there is nothing to revert."
        )
    return fix


def _add_revert(draft: Draft, record: Record, fix: ev.FixAttempt) -> None:
    text = _text_without(record, fix, draft.spec)
    before = record.document(draft.spec)
    event = ev.Reverted(
        **draft.stamp(),
        id=fix.id,
        fix_seq=fix.seq,
        edits=edits_between(before, text),
        diff=unified_diff(before, record.document(text)),
    )
    make_change(draft, event, text)


def _text_without(record: Record, fix: ev.FixAttempt, text: str) -> str:
    before = text_before(record, fix)
    merged = merge(replayed(before, fix.edits), text, before)
    if not merged.conflicts and merged.favouring_ours != text:
        return merged.favouring_ours
    names = ", ".join(_changes_in_the_way(record.state, fix)) or "a revert"
    raise InputError(
        f"The fix for {fix.id} cannot be reverted: a later change overlaps it ({names}). "
        "Undo that first, or edit the spec."
    )


def _changes_in_the_way(state: State, fix: ev.FixAttempt) -> list[str]:
    """Name the later changes whose words lie nearest to those that the fix wrote."""
    order = list(state.changes)
    later_seqs = set(order[order.index(fix.seq) + 1 :])
    written = [mark for mark in state.marks if mark.kind is MarkKind.WRITTEN]
    own = [mark for mark in written if mark.seq == fix.seq]
    later = [mark for mark in written if mark.seq in later_seqs]
    if not own or not later:
        return []
    distances = [_distance(mark, own) for mark in later]
    furthest = min(distances) + _AS_NEAR
    names = []
    for mark, distance in zip(later, distances, strict=True):
        if distance <= furthest:
            change = state.changes[mark.seq]
            names.append("your edit" if isinstance(change, ev.Edited) else change.id)
    return list(dict.fromkeys(names))


def _distance(mark: Mark, others: list[Mark]) -> int:
    """Return how many characters lie between a mark and the nearest of the others."""
    gaps = [max(mark.start - other.end, other.start - mark.end) for other in others]
    return max(0, min(gaps))
