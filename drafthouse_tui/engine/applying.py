"""Taking the review's changes into the person's own file, and out again."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.draft import Draft
from drafthouse_tui.debate.state import Point
from drafthouse_tui.debate.vocabulary import Status
from drafthouse_tui.engine.history import Step, StepKind
from drafthouse_tui.engine.person import find_point, new_draft
from drafthouse_tui.engine.record import Record
from drafthouse_tui.engine.revisions import text_before
from drafthouse_tui.errors import InputError, StorageError
from drafthouse_tui.spec.decode import decode_spec
from drafthouse_tui.spec.edits import replayed
from drafthouse_tui.spec.encode import encode_like
from drafthouse_tui.spec.merge import merge
from drafthouse_tui.spec.text import one_line
from drafthouse_tui.store.catalog import home
from drafthouse_tui.store.files import read_bytes
from drafthouse_tui.store.original import replace_file
from drafthouse_tui.store.project import TrackedFile, patch_between

_CONFLICTS_NAMED = 5


class ApplyConflictError(InputError):
    pass


@dataclass(frozen=True)
class Plan:
    path: Path
    old: bytes
    new: bytes
    wanted: str
    """The working copy without the fixes that are left out. The next apply merges from this."""
    points: list[Point]
    left_out: list[str]

    @property
    def unconfirmed(self) -> list[Point]:
        return [point for point in self.points if point.status is not Status.RESOLVED]

    def patch(self) -> bytes:
        """Its path starts at the top of the file's repository, or else here."""
        real, tracked = self.path.resolve(), TrackedFile.at(self.path)
        name = real.relative_to(Path.cwd()).as_posix() if real.is_relative_to(Path.cwd()) else real.name
        return patch_between(tracked.name if tracked else name, self.old, self.new, real.stat().st_mode)


def plan_apply(record: Record, without: Sequence[str] = ()) -> Plan:
    state, path = record.state, _own_file(record)
    left_out = list(dict.fromkeys(find_point(state, name).id for name in without))
    wanted, old = _without(record, left_out), read_bytes(path)
    text = _merged(record.original_text(), decode_spec(old, str(path)).text, wanted, path)
    points = [point for point in state.unapplied_points if point.id not in left_out]
    return Plan(path, old, encode_like(old, text, str(path)), wanted, points, left_out)


def apply(record: Record, plan: Plan) -> Step | None:
    """None if there was nothing to take in."""
    if plan.new == plan.old and plan.wanted == record.original_text():
        return None
    draft = new_draft(record)
    backup = f"{record.folder.name}/{draft.state.seq + 1}"
    draft.add(ev.Applied, points=[point.id for point in plan.points], left_out=plan.left_out, backup=backup)
    try:
        for side, data in (("before", plan.old), ("after", plan.new)):
            (file := backup_file(backup, side, plan.path)).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with file.open("wb") as copy:
                copy.write(data)
                copy.flush()
                os.fsync(copy.fileno())
    except OSError as error:
        raise StorageError(f"Cannot keep a backup in {home()}: {error.strerror}. Nothing was written.") from error
    return _write(record, draft, plan.path, plan.old, plan.new, plan.wanted)


def fixes_lost_from(record: Record, text: str) -> list[str]:
    """Points whose fixes were applied, and have since gone from the person's file, as after a checkout."""
    state, lost = record.state, []
    waiting = {point.id for point in state.unapplied_points}
    for fix in state.kept_fixes if state.applied and text != record.original_text() else ():
        if fix.id not in waiting:
            before = text_before(record, fix)
            merged = merge(before, text, replayed(before, fix.edits))
            lost += [fix.id] * (not merged.conflicts and merged.favouring_ours != text)
    return list(dict.fromkeys(lost))


def why_unchanged(record: Record, plan: Plan) -> str:
    """For a plan that leaves the file as it is."""
    if lost := fixes_lost_from(record, decode_spec(plan.old, str(plan.path)).text):
        return (
            f"Nothing is new since the last apply, but {plan.path.name} no longer has the fix for {', '.join(lost)}. "
            "To put it in again, undo that apply and then apply."
        )
    if plan.left_out:
        return f"Nothing to apply, with {', '.join(plan.left_out)} left out."
    return f"Nothing to apply: {plan.path.name} already has the review's changes, if it made any."


def undo(record: Record) -> Step:
    """What the person has changed in the file since is kept."""
    if not record.state.applied:
        raise InputError("Nothing from this review has been applied, so there is nothing to undo.")
    last, path = record.state.applied[-1], _own_file(record)
    now, before, after = (
        read_bytes(file) for file in (path, *(backup_file(last.backup, side, path) for side in ("before", "after")))
    )
    if now != after:
        base, in_file, wanted = (decode_spec(data, str(path)).text for data in (after, now, before))
        before = encode_like(now, _merged(base, in_file, wanted, path), str(path))
    index = next(index for index, step in enumerate(record.steps) if step.state.seq >= last.seq)
    was, became = (record.original_text(step) for step in record.steps[index - 1 : index + 1])
    draft = new_draft(record)
    draft.add(ev.ApplyUndone)
    return _write(record, draft, path, now, before, merge(became, record.original_text(), was).favouring_theirs)


def backup_file(backup: str, side: str, original: Path) -> Path:
    return home() / "backups" / backup / side / original.name


def _own_file(record: Record) -> Path:
    if record.is_foreign or not record.manifest.original.path:
        why = "This review is from elsewhere" if record.is_foreign else "This spec came on stdin"
        revised = record.folder / record.manifest.spec_file
        raise InputError(f"{why}, so there is no file to apply it to. The revised text is {revised}")
    return Path(record.manifest.original.path)


def _without(record: Record, point_ids: list[str]) -> str:
    text, fixes = record.spec_at(record.steps[-1]), [fix for fix in record.state.kept_fixes if fix.id in point_ids]
    if missing := [name for name in point_ids if all(fix.id != name for fix in fixes)]:
        raise InputError(f"{missing[0]} has no edit of its own, so there is nothing to leave out.")
    waiting = {point.id for point in record.state.unapplied_points}
    if applied := [name for name in point_ids if name not in waiting]:
        raise InputError(f"{applied[0]} is applied already. To take it out, undo that apply first.")
    for fix in reversed(fixes):
        before = text_before(record, fix)
        merged = merge(replayed(before, fix.edits), text, before)
        if merged.conflicts:
            raise InputError(
                f"{fix.id} cannot be left out alone, because a later change overlaps it. Leave that out too."
            )
        text = merged.favouring_ours
    return text


def _merged(base: str, in_file: str, wanted: str, path: Path) -> str:
    merged = merge(base, in_file, wanted)
    if merged.conflicts:
        places = (
            f'near line {c.line} it has "{one_line(c.ours, 60)}", against "{one_line(c.theirs, 60)}"'
            for c in merged.conflicts[:_CONFLICTS_NAMED]
        )
        raise ApplyConflictError(
            f"Nothing was written, because {path.name} has changed in the same place: {'; '.join(places)}."
        )
    return merged.favouring_ours


def _write(record: Record, draft: Draft, path: Path, old: bytes, new: bytes, base: str) -> Step:
    if new != old:
        replace_file(path, old, new)
    try:
        return record.commit_original(draft, StepKind.ACTION, base)
    except StorageError:
        # Unrecorded, the change could not be undone.
        replace_file(path, new, old)
        raise
