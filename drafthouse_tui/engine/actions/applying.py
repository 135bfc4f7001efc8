"""Taking the review's changes into the person's own file, and out again."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from drafthouse_tui.debate.state import Point
from drafthouse_tui.debate.vocabulary import Status
from drafthouse_tui.engine.actions.own_file import find_own_file, other_known_file
from drafthouse_tui.engine.actions.person import find_point, user_name
from drafthouse_tui.engine.actions.revisions import text_before
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.backups import keep_backup, read_backup
from drafthouse_tui.files.reading import read_bytes
from drafthouse_tui.git.project import TrackedFile, patch_between
from drafthouse_tui.spec.decode import decode_spec
from drafthouse_tui.spec.editing.edits import replayed
from drafthouse_tui.spec.encode import encode_like
from drafthouse_tui.spec.merging.merge import merge
from drafthouse_tui.store.file_writes import recover, write_and_record
from drafthouse_tui.store.history import Step
from drafthouse_tui.store.intent import Intent, drop_intent
from drafthouse_tui.store.record import Record
from drafthouse_tui.text import one_line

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
    follows_interrupted_apply: bool
    """An earlier apply wrote the file, and was stopped before it could say so."""

    @property
    def unconfirmed(self) -> list[Point]:
        return [point for point in self.points if point.status is not Status.RESOLVED]

    def patch(self) -> bytes:
        """Its path starts at the top of the file's repository, or else here."""
        real = self.path.resolve()
        tracked = TrackedFile.at(self.path)
        name = (
            real.relative_to(Path.cwd()).as_posix()
            if real.is_relative_to(Path.cwd())
            else real.name
        )
        return patch_between(
            tracked.name if tracked else name, self.old, self.new, real.stat().st_mode
        )


@dataclass(frozen=True)
class Undone:
    step: Step | None
    """None if an interrupted undo had already done the work."""
    path: Path
    changed_file: bool

    def describe(self, file_name: str) -> str:
        if self.step is None:
            return f"The last apply was already taken out of {file_name}, by an undo that was interrupted."
        if not self.changed_file:
            return f"The last apply is undone. {file_name} had none of its changes, so it is as it was."
        return f"The last apply was taken out of {file_name}."


def plan_apply(record: Record, without: Sequence[str] = (), moved_to: Path | None = None) -> Plan:
    path = find_own_file(record, moved_to)
    interrupted = recover(record, path) if record.writable else None
    state = record.state
    left_out = list(dict.fromkeys(find_point(state, name).id for name in without))
    wanted = _without(record, left_out)
    old = read_bytes(path)
    text = _merged(record.original_text(), decode_spec(old, str(path)).text, wanted, path)
    points = [point for point in state.unapplied_points if point.id not in left_out]
    follows_apply = interrupted is not None and not interrupted.is_undo
    return Plan(
        path, old, encode_like(old, text, str(path)), wanted, points, left_out, follows_apply
    )


def apply(record: Record, plan: Plan) -> Step | None:
    """None if there was nothing to take in."""
    if plan.new == plan.old and plan.wanted == record.original_text():
        if plan.follows_interrupted_apply:
            drop_intent(record.folder)
        return None
    backup = keep_backup(
        record.folder.name, record.state.seq + 1, plan.path.name, plan.old, plan.new
    )
    details = {
        "backup": backup,
        "points": tuple(point.id for point in plan.points),
        "left_out": tuple(plan.left_out),
    }
    intent = _intent(record, plan.path, plan.old, plan.new, plan.wanted).model_copy(update=details)
    return write_and_record(record, intent, plan.old, plan.new)


def fixes_lost_from(record: Record, text: str) -> list[str]:
    """Points whose fixes were applied, and have since gone from the person's file, as after a checkout."""
    state = record.state
    lost = []
    waiting = {point.id for point in state.unapplied_points}
    for fix in state.kept_fixes if state.applied and text != record.original_text() else ():
        if fix.id not in waiting:
            before = text_before(record, fix)
            merged = merge(before, text, replayed(before, fix.edits))
            if not merged.conflicts and merged.favouring_ours != text:
                lost.append(fix.id)
    return list(dict.fromkeys(lost))


def why_unchanged(record: Record, plan: Plan) -> str:
    """For a plan that leaves the file as it is."""
    if lost := fixes_lost_from(record, decode_spec(plan.old, str(plan.path)).text):
        return (
            f"Nothing is new since the last apply, but {plan.path.name} no longer has the fix for {', '.join(lost)}. "
            "To put it in again, undo that apply and then apply."
        )
    if plan.follows_interrupted_apply:
        return f"An apply that was interrupted had already written {plan.path.name}. It is on record, and can be undone."
    if plan.left_out:
        return f"Nothing to apply, with {', '.join(plan.left_out)} left out."
    return f"Nothing to apply: {plan.path.name} already has the review's changes, if it made any."


def undo(record: Record, moved_to: Path | None = None) -> Undone:
    """Takes the last apply out of the file, and keeps what the person has changed there since."""
    path = find_own_file(record, moved_to)
    interrupted = recover(record, path)
    if interrupted and interrupted.is_undo:
        # This is a retry. To go on would take out a second apply, which nobody asked for.
        drop_intent(record.folder)
        return Undone(None, path, changed_file=False)
    if not record.state.applied:
        raise InputError("Nothing from this review has been applied, so there is nothing to undo.")
    now = read_bytes(path)
    restored = _without_last_apply(record, path, now)
    applied_to = other_known_file(record, path)
    if restored == now and applied_to:
        raise InputError(
            f"{path} has none of the last apply's changes, and {applied_to} is still there, so nothing was undone. "
            "To undo the apply in that file, leave out --to."
        )
    intent = _intent(record, path, now, restored, _base_without_last_apply(record))
    step = write_and_record(record, intent, now, restored)
    return Undone(step, path, changed_file=restored != now)


def _without_last_apply(record: Record, path: Path, now: bytes) -> bytes:
    last = record.state.applied[-1]
    # A backup keeps the name that the file had then.
    name = record.manifest_at(record.step_at_seq(last.seq)).spec_name
    before = read_backup(last.backup, "before", name)
    after = read_backup(last.backup, "after", name)
    if now == after:
        return before
    base, in_file, wanted = (decode_spec(data, str(path)).text for data in (after, now, before))
    return encode_like(now, _merged(base, in_file, wanted, path), str(path))


def _base_without_last_apply(record: Record) -> str:
    """What the next apply merges from, once the last one is undone."""
    seq = record.state.applied[-1].seq
    step_before = next(step for step in reversed(record.steps) if step.state.seq < seq)
    was = record.original_text(step_before)
    became = record.original_text(record.step_at_seq(seq))
    return merge(became, record.original_text(), was).favouring_theirs


def _intent(record: Record, path: Path, old: bytes, new: bytes, base: str) -> Intent:
    return Intent(
        actor=user_name(),
        seq=record.state.seq,
        path=str(path),
        real_path=str(path.resolve()),
        token=secrets.token_hex(4),
        old_text=decode_spec(old, str(path)).text,
        new_text=decode_spec(new, str(path)).text,
        base=base,
    )


def _without(record: Record, point_ids: list[str]) -> str:
    text = record.spec_at(record.steps[-1])
    fixes = [fix for fix in record.state.kept_fixes if fix.id in point_ids]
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
