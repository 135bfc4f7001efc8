"""What happens to a point when a later change disturbs its fix. It must not stay closed on text that has gone."""

from collections.abc import Iterable

from drafthouse_tui.checks.fates import Fate, Version, fates_of_changes
from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.draft import Draft
from drafthouse_tui.debate.points import RESTING_ON_A_FIX
from drafthouse_tui.debate.state import Point, State
from drafthouse_tui.spec.diff import hunks_of

Disturbance = tuple[ev.Change, Fate]


def make_change(draft: Draft, change: ev.Edited | ev.Reverted, text: str) -> None:
    """Add a person's change. A point whose fix it removes is flagged, and one in doubt goes back to its reviewer."""
    before = draft.state
    text_before = draft.spec
    draft.add(change)
    draft.spec = text
    # A revert brings back old sentences by design, and they belong to the fix that it names.
    edits = () if isinstance(change, ev.Reverted) else change.edits
    fates = fates_of_changes(
        before, text_before, Version(text, draft.state.marks), change.seq, edits
    )
    if isinstance(change, ev.Reverted):
        fates[change.fix_seq] = Fate.REMOVED
    disturbances = [(before.changes[seq], fate) for seq, fate in fates.items()]
    # What is in no file must take no event's number.
    number = change.seq if change.seq < 0 else None
    for point, fate in _points_disturbed(draft.state, disturbances):
        if fate is Fate.REMOVED:
            rationale = "The text that fixed it is no longer there."
            draft.add(
                ev.Escalated(**draft.stamp(number), id=point.id, fix_gone=True, rationale=rationale)
            )
        elif fate is Fate.IN_DOUBT:
            draft.add(ev.FixDisturbed(**draft.engine_stamp(number), id=point.id, diff=change.diff))


def report_disturbances(
    draft: Draft, fix: ev.FixAttempt, disturbances: Iterable[Disturbance]
) -> None:
    """After an agent's fix, send each point whose fix it touched back to its reviewer.

    Where a person has let it take another fix back, that point is flagged: they have not said that its fault may stay.
    """
    for point, fate in _points_disturbed(draft.state, disturbances):
        last = point.last_fix
        has_current_diff = last is not None and last.round == fix.round and not last.edits
        if point.id != fix.id and not has_current_diff:
            gone = fate is Fate.REMOVED and fix.undoes is not None
            draft.add(
                ev.FixDisturbed(
                    **draft.engine_stamp(), id=point.id, by=fix.id, gone=gone, diff=fix.diff
                )
            )


def _points_disturbed(
    state: State, disturbances: Iterable[Disturbance]
) -> list[tuple[Point, Fate]]:
    """Each point that rests on one of those changes, with the worst of their fates."""
    worst: dict[str, Fate] = {}
    for change, fate in disturbances:
        for point in state.points.values():
            if point.status in RESTING_ON_A_FIX and _rests_on(point, change):
                worst[point.id] = max(fate, worst.get(point.id, fate))
    return [(point, worst[point.id]) for point in state.points.values() if point.id in worst]


def _rests_on(point: Point, change: ev.Change) -> bool:
    fix = point.last_fix
    if isinstance(change, ev.FixAttempt):
        return change.id == point.id or (fix is not None and change.id in fix.relies_on)
    cited = {hunk.section for hunk in hunks_of(fix.diff)} if fix and not fix.edits else set()
    return any(hunk.section in cited for hunk in hunks_of(change.diff))
