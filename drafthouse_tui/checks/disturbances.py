"""Moves a point whose fix a later change disturbs. It must not stay closed on text that is gone."""

from collections.abc import Iterable
from typing import NamedTuple

from drafthouse_tui.checks.fates import Fate, RemovedSentences, Version, fates_of_changes
from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.draft import Draft
from drafthouse_tui.debate.points import RESTING_ON_A_FIX
from drafthouse_tui.debate.state import Point, State
from drafthouse_tui.debate.vocabulary import EditSource
from drafthouse_tui.spec.diff import hunks_of


class Disturbance(NamedTuple):
    """Holds an earlier change, and what a later one has done to it."""

    change: ev.Change
    fate: Fate


def make_change(draft: Draft, change: ev.Edited | ev.Reverted, text: str) -> None:
    """Add a person's change to the draft. `text` is the spec after it.

    A point whose fix it removes is flagged, and one that it puts in doubt goes to its reviewer.
    """
    changes = draft.state.changes
    before = Version(draft.spec, draft.state.marks)
    draft.add(change)
    draft.spec = text
    after = Version(text, draft.state.marks)
    if isinstance(change, ev.Reverted):
        # A revert brings back old sentences by design, and they belong to the fix that it names.
        fates = fates_of_changes(before, after, change.seq, contradicted=())
        fates[change.fix_seq] = Fate.REMOVED
    else:
        contradicted = RemovedSentences(changes.values()).contradicted_by(change.edits)
        fates = fates_of_changes(before, after, change.seq, contradicted)
    disturbances = [Disturbance(changes[seq], fate) for seq, fate in fates.items()]
    # A change with a number below 0 is in no file, so what follows from it must use up no number.
    seq = change.seq if change.seq < 0 else None
    is_draft = isinstance(change, ev.Edited) and change.source is EditSource.DRAFT
    for point, fate in _points_disturbed(draft.state, disturbances):
        if is_draft and isinstance(point.last_fix, ev.Revised):
            # One draft answers many points, so `reconsider_revisions` looks at each answer alone.
            continue
        if fate is Fate.REMOVED:
            reason = "The text that fixed it is no longer there."
            draft.add(
                ev.Escalated(**draft.stamp(seq), id=point.id, fix_gone=True, rationale=reason)
            )
        elif fate is Fate.IN_DOUBT:
            draft.add(ev.FixDisturbed(**draft.engine_stamp(seq), id=point.id, diff=change.diff))


def report_disturbances(
    draft: Draft, fix: ev.FixAttempt, disturbances: Iterable[Disturbance]
) -> None:
    """After an agent's fix, send each point whose fix it touched back to its reviewer.

    Where a person has let it take another fix back, that point is flagged: they have not said that
    its fault may stay.
    """
    for point, fate in _points_disturbed(draft.state, disturbances):
        last = point.last_fix
        has_current_diff = last is not None and last.round == fix.round and not last.edits
        if point.id == fix.id or has_current_diff:
            continue
        gone = fate is Fate.REMOVED and fix.undoes is not None
        stamp = draft.engine_stamp()
        draft.add(ev.FixDisturbed(**stamp, id=point.id, by=fix.id, gone=gone, diff=fix.diff))


def _points_disturbed(
    state: State, disturbances: Iterable[Disturbance]
) -> list[tuple[Point, Fate]]:
    """Return each point that rests on one of those changes, with the worst of their fates."""
    fates_by_point: dict[str, list[Fate]] = {}
    fates_by_section: dict[str, list[Fate]] = {}
    for change, fate in disturbances:
        if isinstance(change, ev.FixAttempt):
            fates_by_point.setdefault(change.id, []).append(fate)
        else:
            for hunk in hunks_of(change.diff):
                fates_by_section.setdefault(hunk.section, []).append(fate)
    disturbed = []
    for point in state.points.values():
        if point.status not in RESTING_ON_A_FIX:
            continue
        fates = list(fates_by_point.get(point.id, ()))
        if fix := point.last_fix:
            for other_id in fix.relies_on:
                fates += fates_by_point.get(other_id, ())
            # A fix with no edits of its own may rest on what a person wrote in its sections.
            if fates_by_section and not fix.edits:
                for hunk in hunks_of(fix.diff):
                    fates += fates_by_section.get(hunk.section, ())
        if fates:
            disturbed.append((point, max(fates)))
    return disturbed
