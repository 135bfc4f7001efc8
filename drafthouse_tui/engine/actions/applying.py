"""Takes the review's changes into the person's own file, and out again."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from drafthouse_tui.debate.state import Point
from drafthouse_tui.engine.actions.own_file import find_own_file, other_known_file
from drafthouse_tui.engine.actions.person import user_name
from drafthouse_tui.engine.queries import find_point, fixes_lost_from, text_before
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.backups import keep_backup, read_backup
from drafthouse_tui.files.reading import read_bytes
from drafthouse_tui.git.project import TrackedFile, patch_between
from drafthouse_tui.spec.decode import DecodedSpec, decode_spec, is_unicode
from drafthouse_tui.spec.diff import Hunk, unified_diff
from drafthouse_tui.spec.editing.edits import replayed
from drafthouse_tui.spec.encode import encode_like
from drafthouse_tui.spec.excerpts import excerpts_between
from drafthouse_tui.spec.merging.merge import Conflict, merge
from drafthouse_tui.store.file_writes import recover, write_and_record
from drafthouse_tui.store.history import Step
from drafthouse_tui.store.intent import Intent, drop_intent
from drafthouse_tui.store.record import Record
from drafthouse_tui.text import one_line

_CONFLICTS_NAMED = 5
_LONGEST_EXCERPT = 60


class ApplyConflictError(InputError):
    """Says that the person's file has changed in a place that was about to be written."""


class TextChangedError(InputError):
    """Says that the working copy is no longer the version that the person agreed to apply."""


@dataclass(frozen=True)
class Plan:
    """Holds what an apply would write to the person's file."""

    path: Path
    old: bytes
    new: bytes
    old_text: str
    new_text: str
    encoding_note: str | None
    """Names the file's encoding, if that is a new guess since the review read it."""
    wanted: str
    """The working copy without the fixes that are left out. The next apply merges from this."""
    points: list[Point]
    """The points whose fixes this takes in."""
    left_out: list[str]
    follows_interrupted_apply: bool
    """Whether an earlier apply wrote the file, and was stopped before it could say so."""

    @property
    def unconfirmed(self) -> list[Point]:
        """Return the points whose fixes would go in although no reviewer has confirmed them."""
        return [point for point in self.points if not point.has_confirmed_fix]

    def patch(self) -> bytes:
        """Return the change as a patch.

        Its path starts at the top of the file's repository, or else at the current folder.
        """
        real = self.path.resolve()
        if tracked := TrackedFile.at(self.path):
            name = tracked.name
        elif real.is_relative_to(Path.cwd()):
            name = real.relative_to(Path.cwd()).as_posix()
        else:
            name = real.name
        return patch_between(name, self.old, self.new, real.stat().st_mode)


@dataclass(frozen=True)
class ApplyPreview:
    """Shows what an apply would change in the person's file."""

    path: Path
    diff: str
    excerpts: list[Hunk]


@dataclass(frozen=True)
class Applied:
    """Says what came of an apply."""

    step: Step | None
    """None if there was nothing to put on record."""
    why_unchanged: str | None
    """Why the file was left as it was, or None if it was written."""
    encoding_note: str | None


@dataclass(frozen=True)
class Undone:
    """Says what came of an undo."""

    step: Step | None
    """None if an interrupted undo had already done the work."""
    path: Path
    changed_file: bool

    def describe(self, file_name: str) -> str:
        """Return a sentence that tells the person what happened to their file."""
        if self.step is None:
            return (
                f"The last apply was already taken out of {file_name}, "
                "by an undo that was interrupted."
            )
        if not self.changed_file:
            return (
                f"The last apply is undone. {file_name} had none of its changes, "
                "so it is as it was."
            )
        return f"The last apply was taken out of {file_name}."


def plan_apply(record: Record, without: Sequence[str] = (), moved_to: Path | None = None) -> Plan:
    """Work out how the person's file would read with the fixes, bar those of `without`.

    If the review is writable, an interrupted apply or undo is cleared up first.
    """
    path = find_own_file(record, moved_to)
    interrupted = recover(record, path) if record.writable else None
    state = record.state
    left_out = list(dict.fromkeys(find_point(state, name).id for name in without))
    wanted = _spec_without(record, left_out)
    old = read_bytes(path)
    in_file = _decode_for_writing(record, old, path)
    text = _merged(record.original_text(), in_file.text, wanted, path)
    new = encode_like(old, text, str(path), in_file.encoding)
    return Plan(
        path=path,
        old=old,
        new=new,
        old_text=in_file.text,
        new_text=decode_spec(new, str(path), in_file.encoding).text,
        encoding_note=_note_on_new_encoding(record, in_file, path),
        wanted=wanted,
        points=[point for point in state.unapplied_points if point.id not in left_out],
        left_out=left_out,
        follows_interrupted_apply=interrupted is not None and not interrupted.is_undo,
    )


def preview_apply(record: Record, without: Sequence[str]) -> ApplyPreview:
    """Return the diff that an apply would make to the person's file."""
    plan = plan_apply(record, without)
    before = record.document(plan.old_text)
    after = record.document(plan.new_text)
    return ApplyPreview(plan.path, unified_diff(before, after), excerpts_between(before, after))


def apply(record: Record, plan: Plan) -> Applied:
    """Write the plan to the person's file, with a backup, and put that on record."""
    step = _write(record, plan)
    why_unchanged = _why_unchanged(record, plan) if plan.new == plan.old else None
    return Applied(step, why_unchanged, plan.encoding_note)


def apply_as_seen(record: Record, without: Sequence[str], seen_version: int) -> Applied:
    """Plan and apply at once, unless the text has changed since the person looked at it."""
    if record.steps[-1].version != seen_version:
        raise TextChangedError("A turn changed the text while you looked, so nothing was written.")
    return apply(record, plan_apply(record, without))


def undo(record: Record, moved_to: Path | None = None) -> Undone:
    """Take the last apply out of the file, and keep what the person has changed there since."""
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
            f"{path} has none of the last apply's changes, and {applied_to} is still there, "
            "so nothing was undone. To undo the apply in that file, leave out --to."
        )
    original = record.manifest.original
    intent = _intent(
        record,
        path,
        old_text=original.decode(now, str(path)).text,
        new_text=original.decode(restored, str(path)).text,
        base=_base_without_last_apply(record),
    )
    step = write_and_record(record, intent, now, restored)
    return Undone(step, path, changed_file=restored != now)


def _decode_for_writing(record: Record, data: bytes, path: Path) -> DecodedSpec:
    """Read the person's file, unless writing to it would mix two encodings."""
    original = record.manifest.original
    in_file = original.decode(data, str(path))
    if original.encoding != "utf-8" or is_unicode(in_file.encoding):
        return in_file
    # Had the whole file been saved in another encoding, none of these would still be in UTF-8.
    reviewed = [character for character in set(record.original_text()) if not character.isascii()]
    if any(character.encode() in data for character in reviewed):
        raise InputError(
            f"{path} was UTF-8 when it was reviewed, and now also has bytes that are not. "
            "Nothing was written. Retype what was pasted in, save it as UTF-8, and try again."
        )
    return in_file


def _note_on_new_encoding(record: Record, in_file: DecodedSpec, path: Path) -> str | None:
    if is_unicode(in_file.encoding) or in_file.encoding == record.manifest.original.encoding:
        return None
    return f"{path.name} is no longer Unicode, and was read as {in_file.encoding}."


def _write(record: Record, plan: Plan) -> Step | None:
    """Carry out a plan, or return None if there is nothing to take in."""
    if plan.new == plan.old and plan.wanted == record.original_text():
        if plan.follows_interrupted_apply:
            drop_intent(record.folder)
        return None
    seq = record.state.seq + 1
    backup = keep_backup(record.folder.name, seq, plan.path.name, plan.old, plan.new)
    intent = _intent(
        record,
        plan.path,
        old_text=plan.old_text,
        new_text=plan.new_text,
        base=plan.wanted,
        backup=backup,
        points=[point.id for point in plan.points],
        left_out=plan.left_out,
    )
    return write_and_record(record, intent, plan.old, plan.new)


def _why_unchanged(record: Record, plan: Plan) -> str:
    name = plan.path.name
    if lost := fixes_lost_from(record, plan.old_text):
        return (
            f"Nothing is new since the last apply, but {name} no longer has the fix for "
            f"{', '.join(lost)}. To put it in again, undo that apply and then apply."
        )
    if plan.follows_interrupted_apply:
        return (
            f"An apply that was interrupted had already written {name}. "
            "It is on record, and can be undone."
        )
    if plan.left_out:
        return f"Nothing to apply, with {', '.join(plan.left_out)} left out."
    return f"Nothing to apply: {name} already has the review's changes, if it made any."


def _without_last_apply(record: Record, path: Path, now: bytes) -> bytes:
    last = record.state.applied[-1]
    # A backup keeps the name that the file had then.
    name = record.manifest_at(record.step_at_seq(last.seq)).spec_name
    before = read_backup(last.backup, "before", name)
    after = read_backup(last.backup, "after", name)
    if now == after:
        return before
    original = record.manifest.original
    base = original.decode(after, str(path))
    in_file = _decode_for_writing(record, now, path)
    wanted = original.decode(before, str(path))
    text = _merged(base.text, in_file.text, wanted.text, path)
    return encode_like(now, text, str(path), in_file.encoding)


def _base_without_last_apply(record: Record) -> str:
    """Return what the next apply merges from, once the last one is undone."""
    seq = record.state.applied[-1].seq
    step_before = next(step for step in reversed(record.steps) if step.state.seq < seq)
    was = record.original_text(step_before)
    became = record.original_text(record.step_at_seq(seq))
    return merge(became, record.original_text(), was).favouring_theirs


def _intent(
    record: Record,
    path: Path,
    *,
    old_text: str,
    new_text: str,
    base: str,
    backup: str | None = None,
    points: Sequence[str] = (),
    left_out: Sequence[str] = (),
) -> Intent:
    """Describe a write before it is made, so that it can be recovered. An undo has no backup."""
    return Intent(
        actor=user_name(),
        seq=record.state.seq,
        path=str(path),
        real_path=str(path.resolve()),
        token=secrets.token_hex(4),
        old_text=old_text,
        new_text=new_text,
        base=base,
        backup=backup,
        points=tuple(points),
        left_out=tuple(left_out),
    )


def _spec_without(record: Record, point_ids: list[str]) -> str:
    """Return the working copy with the fixes of these points taken out."""
    fixes = [fix for fix in record.state.kept_fixes if fix.id in point_ids]
    fixed = {fix.id for fix in fixes}
    if missing := [name for name in point_ids if name not in fixed]:
        raise InputError(f"{missing[0]} has no edit of its own, so there is nothing to leave out.")
    unapplied = {point.id for point in record.state.unapplied_points}
    if applied := [name for name in point_ids if name not in unapplied]:
        raise InputError(f"{applied[0]} is applied already. To take it out, undo that apply first.")
    text = record.spec_at(record.steps[-1])
    for fix in reversed(fixes):
        before = text_before(record, fix)
        merged = merge(replayed(before, fix.edits), text, before)
        if merged.conflicts:
            raise InputError(
                f"{fix.id} cannot be left out alone, because a later change overlaps it. "
                "Leave that out too."
            )
        text = merged.favouring_ours
    return text


def _merged(base: str, in_file: str, wanted: str, path: Path) -> str:
    """Return the file's text with the change from `base` to `wanted`, unless the two conflict."""
    merged = merge(base, in_file, wanted)
    if merged.conflicts:
        places = "; ".join(map(_describe_conflict, merged.conflicts[:_CONFLICTS_NAMED]))
        raise ApplyConflictError(
            f"Nothing was written, because {path.name} has changed in the same place: {places}."
        )
    return merged.favouring_ours


def _describe_conflict(conflict: Conflict) -> str:
    in_file = one_line(conflict.ours, _LONGEST_EXCERPT)
    wanted = one_line(conflict.theirs, _LONGEST_EXCERPT)
    return f'near line {conflict.line} it has "{in_file}", against "{wanted}"'
