"""Changes the person's file and records that as one act, which no kill or full disk can split.

The order is: the intent, the file, the commit. If the commit fails, the file is put back. If the
process dies, the next writer finds the intent and makes the record agree with the file. That
recovery never writes the file.
"""

import errno
from contextlib import suppress
from pathlib import Path

from drafthouse_tui.debate.vocabulary import Role
from drafthouse_tui.errors import DraftHouseError, InputError, StorageError
from drafthouse_tui.files.reading import read_bytes
from drafthouse_tui.files.swap import Swap
from drafthouse_tui.git.commands import NoRoomError
from drafthouse_tui.spec.merging.merge import merge
from drafthouse_tui.store.history import Step, StepKind
from drafthouse_tui.store.intent import Intent, drop_intent, load_intent, save_intent
from drafthouse_tui.store.writer import RecordWriter

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def write_and_record(record: RecordWriter, intent: Intent, old: bytes, new: bytes) -> Step:
    """Carry out an apply or an undo. Any error says what has become of the file."""
    if not record.writable:
        raise InputError(record.why_read_only)
    save_intent(record.folder, intent)
    try:
        if new != old:
            _write_file(record, intent, old, new)
        _commit_or_take_back(record, intent, old, new)
    except KeyboardInterrupt:
        with suppress(DraftHouseError):
            recover(record)
        raise
    _finish(record, intent.swap)
    return record.steps[-1]


def recover(record: RecordWriter, moved_to: Path | None = None) -> Intent | None:
    """Make the record agree with the file after an interrupted apply or undo, and clear up.

    Return the intent if it took effect. It is then kept, so that a retry can tell that its work is
    done. It is also kept while the file cannot be found, until a call says where it has `moved_to`.
    """
    intent = load_intent(record.folder)
    if intent is None:
        return None
    file = Path(intent.real_path)
    swap = intent.swap
    if moved_to and _text_in(record, file) is None:
        file = moved_to.resolve()
        if not swap.has_copies:
            swap = Swap(file, intent.token)
    if not _is_recorded(record, intent):
        text = _text_in(record, file)
        if text is None and not swap.has_copies:
            return None
        if not _took_effect(intent, swap, text):
            _finish(record, swap)
            return None
        try:
            _commit(record, intent)
        except StorageError as error:
            raise _written_but_not_recorded(intent, error) from error
    with suppress(OSError):
        swap.remove_copies()
    return intent


def _took_effect(intent: Intent, swap: Swap, text: str | None) -> bool:
    """Tell whether the file was written. `text` is what it holds, maybe after later edits."""
    if text == intent.old_text:
        return False
    if swap.has_copies or text is None:
        return swap.is_in_effect
    if intent.new_text == intent.old_text:
        return False
    # The copies were never made, or someone has tidied them away. Then only a file that has the
    # whole change counts.
    merged = merge(intent.old_text, text, intent.new_text)
    return not merged.conflicts and merged.favouring_ours == text


def _text_in(record: RecordWriter, file: Path) -> str | None:
    try:
        return record.manifest.original.decode(read_bytes(file), str(file)).text
    except InputError:
        return None


def _write_file(record: RecordWriter, intent: Intent, old: bytes, new: bytes) -> None:
    try:
        intent.swap.make(old, new)
    except InputError:
        _finish(record, intent.swap)
        raise
    except OSError as error:
        _finish(record, intent.swap)
        problem = f"Cannot write {intent.path}: {error.strerror}. It is as it was."
        if error.errno in _NO_ROOM:
            raise StorageError(f"{problem} Free some room, and try again.") from error
        raise InputError(
            f"{problem} Check that you can write to its folder, and try again."
        ) from error


def _commit_or_take_back(record: RecordWriter, intent: Intent, old: bytes, new: bytes) -> None:
    try:
        _commit(record, intent)
    except StorageError as error:
        if new != old and not _take_back(record, intent, new):
            raise _written_but_not_recorded(intent, error) from error
        _finish(record, intent.swap)
        raise StorageError(
            f"{_cause(error)} {intent.path} is as it was. Mend that, and try again."
        ) from error


def _take_back(record: RecordWriter, intent: Intent, new: bytes) -> bool:
    """Put the file back after a failed commit, if that is safe, and tell whether it is back."""
    # If `main` has moved, the commit may be there, and then the file must stay as it is.
    if record.is_behind:
        return False
    return intent.swap.take_back(new)


def _commit(record: RecordWriter, intent: Intent) -> None:
    """Commit the intent's event, and the text that the next apply merges from."""
    draft = record.draft(Role.PERSON, intent.actor)
    draft.add(intent.event(draft))
    # That text may have moved on since the intent was written, so both changes are kept.
    base_then = record.original_text(record.step_at_seq(intent.seq))
    base = merge(base_then, record.original_text(), intent.base).favouring_theirs
    original = record.manifest.original.model_copy(update={"path": intent.path})
    try:
        record.commit_original(draft, StepKind.ACTION, base, original)
    except StorageError:
        # Git can fail after it has moved `main`, and the git of a killed DraftHouse can get there
        # first.
        record.catch_up()
        if not _is_recorded(record, intent):
            raise


def _is_recorded(record: RecordWriter, intent: Intent) -> bool:
    applied_then = record.step_at_seq(intent.seq).state.applied
    return record.state.applied != applied_then


def _finish(record: RecordWriter, swap: Swap) -> None:
    """Delete the copies, and only then the intent, because it is all that knows of them."""
    with suppress(OSError):
        swap.remove_copies()
        drop_intent(record.folder)


def _written_but_not_recorded(intent: Intent, error: StorageError) -> StorageError:
    act = "undo" if intent.is_undo else "apply"
    return StorageError(
        f"The {act} has changed {intent.path}, but the review could not record that. "
        f"{_cause(error)} Mend that and repeat the {act}, which will record it."
    )


def _cause(error: StorageError) -> str:
    """Return what went wrong as one sentence, without the advice to resume."""
    if isinstance(error, NoRoomError):
        return f"There is no room left to write in {error.folder}."
    return str(error).rstrip(".") + "."
