"""Changes the person's files and records that as one act, which no kill or full disk can split.

The order is: the intent, the files, the commit. If any of that fails, the files are put back. If
the process dies, the next writer finds the intent and makes the record agree with the files. That
recovery writes a file only if some have the change and others have not.
"""

import secrets
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from drafthouse_tui.debate.vocabulary import Role
from drafthouse_tui.errors import DraftHouseError, InputError, StorageError
from drafthouse_tui.files.original import Origin
from drafthouse_tui.files.swap import SwapGroup
from drafthouse_tui.git.commands import NoRoomError
from drafthouse_tui.spec.merging.carrying import carry_change
from drafthouse_tui.store.history import Step, StepKind
from drafthouse_tui.store.intent import FileIntent, Intent, drop_intent, load_intent, save_intent
from drafthouse_tui.store.interrupted import (
    bring_to_all_or_none,
    describe_division,
    find_files,
    is_divided,
)
from drafthouse_tui.store.own_files import FileChange
from drafthouse_tui.store.writer import RecordWriter
from drafthouse_tui.text import sha256


def write_and_record(record: RecordWriter, intent: Intent, changes: Sequence[FileChange]) -> Step:
    """Make the changes of an apply or an undo, and record its intent.

    Any error says what has become of the files.
    """
    if not record.writable:
        raise InputError(record.why_read_only)
    intent = intent.model_copy(update={"files": tuple(map(_note_of, changes))})
    save_intent(record.folder, intent)
    try:
        if _write_files(record, intent, changes):
            _commit_or_take_back(record, intent)
    except KeyboardInterrupt:
        with suppress(DraftHouseError):
            recover(record)
        raise
    _finish(record, intent.swap)
    return record.steps[-1]


def recover(record: RecordWriter, moved_to: Path | None = None) -> Intent | None:
    """Make the files and the record agree after an interrupted apply or undo, and clear up.

    Return the intent if it took effect. It is then kept, so that a retry can tell that its work is
    done. It is also kept while no file can be found, until a call says where they have `moved_to`.
    """
    intent = load_intent(record.folder)
    if intent is None:
        return None
    found = find_files(intent, record.manifest.original, moved_to)
    swap = SwapGroup([each.swap for each in found])
    if not _is_recorded(record, intent):
        if is_divided(found):
            bring_to_all_or_none(found)
            found = find_files(intent, record.manifest.original, moved_to)
        if is_divided(found):
            raise StorageError(describe_division(intent, found, record.folder))
        is_written = found[0].is_written if found else False
        if is_written is None:
            return None
        if not is_written:
            _finish(record, swap)
            return None
        try:
            _commit(record, intent)
        except StorageError as error:
            raise _written_but_not_recorded(intent, error) from error
    with suppress(OSError):
        swap.remove_copies()
    return intent


def _note_of(change: FileChange) -> FileIntent:
    return FileIntent(
        name=change.old.name,
        real_path=str(change.old.path.resolve()),
        token=secrets.token_hex(4),
        old_text=change.old.text,
        new_text=change.new.text,
        new_sha256=sha256(change.new.data),
        original=change.old.original,
    )


def _write_files(record: RecordWriter, intent: Intent, changes: Sequence[FileChange]) -> bool:
    """Replace every file, or none and raise an error. Tell whether that is still to be recorded."""
    old = [change.old.data for change in changes]
    new = [change.new.data for change in changes]
    try:
        intent.swap.make(old, new)
    except DraftHouseError:
        if _take_back_or_finish(record, intent):
            raise
        return False
    return True


def _commit_or_take_back(record: RecordWriter, intent: Intent) -> None:
    try:
        _commit(record, intent)
    except StorageError as error:
        # If `main` has moved, the commit may be there, and then the files must stay as they are.
        if intent.swap.is_edited or (intent.files and record.is_behind):
            raise _written_but_not_recorded(intent, error) from error
        if _take_back_or_finish(record, intent):
            raise StorageError(
                f"{_cause(error)} {intent.path} is as it was. Mend that, and try again."
            ) from error


def _take_back_or_finish(record: RecordWriter, intent: Intent) -> bool:
    """Put the files back after an error, and return True.

    If a save or another error prevents that, go on as after a kill. That may end with the whole
    change written and on record, and then the answer is False.
    """
    if intent.swap.take_back():
        _finish(record, intent.swap)
        return True
    return recover(record) is None


def _to_follow(record: RecordWriter, intent: Intent) -> Origin:
    """Return where the review is to read its next draft from, once the files are written."""
    original = record.manifest.original
    if original.pull_request:
        return original
    moved = original.moved_to(intent.path)
    # The fixes are now in the files, so a review of a git ref follows those from here on.
    return moved if intent.is_undo else moved.model_copy(update={"reference": "", "commit": ""})


def _commit(record: RecordWriter, intent: Intent) -> None:
    """Commit the intent's event, and the text that the next apply merges from."""
    draft = record.draft(Role.PERSON, intent.actor)
    draft.add(intent.event(draft))
    # That text may have moved on since the intent was written, so both changes are kept.
    base_then = record.original_text(record.step_at_seq(intent.seq))
    base = carry_change(base_then, intent.base, record.original_text()).favouring_theirs
    try:
        record.commit_original(draft, StepKind.ACTION, base, _to_follow(record, intent))
    except StorageError:
        # Git can fail after it has moved `main`, and the git of a killed DraftHouse can get there
        # first.
        record.catch_up()
        if not _is_recorded(record, intent):
            raise


def _is_recorded(record: RecordWriter, intent: Intent) -> bool:
    applied_then = record.step_at_seq(intent.seq).state.applied
    return record.state.applied != applied_then


def _finish(record: RecordWriter, swap: SwapGroup) -> None:
    """Delete the copies, and only then the intent, because it is all that knows of them."""
    with suppress(OSError):
        swap.remove_copies()
        drop_intent(record.folder)


def _written_but_not_recorded(intent: Intent, error: StorageError) -> StorageError:
    return StorageError(
        f"The {intent.act} has changed {intent.path}, but the review could not record that. "
        f"{_cause(error)} Mend that and repeat the {intent.act}, which will record it."
    )


def _cause(error: StorageError) -> str:
    """Return what went wrong as one sentence, without the advice to resume."""
    if isinstance(error, NoRoomError):
        return f"There is no room left to write in {error.folder}."
    return str(error).rstrip(".") + "."
