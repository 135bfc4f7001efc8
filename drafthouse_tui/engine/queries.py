"""Answers questions about a review's points and fixes, and changes nothing."""

from drafthouse_tui.debate.state import Point, State
from drafthouse_tui.errors import InputError
from drafthouse_tui.protocol.parsing.point_ids import point_ids
from drafthouse_tui.spec.editing.edits import replayed
from drafthouse_tui.spec.merging.carrying import carry_change
from drafthouse_tui.store.fixes import text_before
from drafthouse_tui.store.source import ReviewSource


def find_point(state: State, name: str) -> Point:
    """Return the point that a person named, however loosely they wrote its ID."""
    named = point_ids(name)
    if len(named) == 1 and named[0] in state.points:
        return state.points[named[0]]
    known = f"Its points are {', '.join(state.points)}." if state.points else "It has no points."
    raise InputError(f"This review has no point '{name}'. {known}")


def spec_without(source: ReviewSource, point_ids: list[str]) -> str:
    """Return the working copy with the fixes of these points taken out."""
    fixes = [fix for fix in source.state.kept_fixes if fix.id in point_ids]
    fixed = {fix.id for fix in fixes}
    if missing := [name for name in point_ids if name not in fixed]:
        raise InputError(f"{missing[0]} has no edit of its own, so there is nothing to leave out.")
    unapplied = {point.id for point in source.state.unapplied_points}
    if applied := [name for name in point_ids if name not in unapplied]:
        raise InputError(f"{applied[0]} is applied already. To take it out, undo that apply first.")
    text = source.spec_at(source.steps[-1])
    for fix in reversed(fixes):
        before = text_before(source, fix)
        merged = carry_change(replayed(before, fix.edits), before, text)
        if merged.conflicts:
            raise InputError(
                f"{fix.id} cannot be left out alone, because a later change overlaps it. "
                "Leave that out too."
            )
        text = merged.favouring_ours
    return text


def fixes_lost_from(source: ReviewSource, text: str) -> list[str]:
    """Return the points whose fixes were applied, and are missing from the file's text.

    That happens after a checkout, for example.
    """
    state = source.state
    if not state.applied or text == source.original_text():
        return []
    unapplied = {point.id for point in state.unapplied_points}
    lost = []
    for fix in state.kept_fixes:
        if fix.id in unapplied:
            continue
        before = text_before(source, fix)
        merged = carry_change(before, replayed(before, fix.edits), text)
        if not merged.conflicts and merged.favouring_ours != text:
            lost.append(fix.id)
    return list(dict.fromkeys(lost))
