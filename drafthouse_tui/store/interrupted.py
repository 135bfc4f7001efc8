"""Finds out which files an interrupted apply or undo wrote, and brings them to all or none."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from drafthouse_tui.errors import DraftHouseError, InputError
from drafthouse_tui.files.original import Origin
from drafthouse_tui.files.reading import read_bytes
from drafthouse_tui.files.swap import Swap
from drafthouse_tui.spec.merging.merge import merge
from drafthouse_tui.store.intent import INTENT_FILE, FileIntent, Intent
from drafthouse_tui.store.own_files import FileChange, OwnFile

_Write = Callable[[], None]


@dataclass(frozen=True)
class Found:
    """Holds what has become of one of an intent's files."""

    intent: FileIntent
    swap: Swap
    file: OwnFile | None
    """None if it is gone or cannot be read."""
    is_written: bool | None
    """None if nothing is left to tell by."""


def find_files(intent: Intent, origin: Origin, moved_to: Path | None) -> list[Found]:
    """Look at each of an intent's files: where it was, or else where the design has `moved_to`."""
    found = []
    for noted in intent.files:
        swap = noted.swap_at(Path(noted.real_path))
        file = _read(noted, Path(noted.real_path), origin)
        if moved_to and file is None:
            path = (moved_to / noted.name).resolve()
            file = _read(noted, path, origin)
            if not swap.has_copies:
                swap = noted.swap_at(path)
        found.append(Found(noted, swap, file, _is_written(noted, swap, file)))
    # Files are replaced in order, so the turn of one that is lost may never have come.
    for index in range(1, len(found)):
        if found[index].is_written is None and found[index - 1].is_written is False:
            found[index] = replace(found[index], is_written=False)
    return found


def bring_to_all_or_none(found: Sequence[Found]) -> None:
    """Take a change out of the files that have it, or failing that put it into the others.

    Either is a merge, which keeps what the person has written since. If neither can be done, or a
    write fails, the files stay divided.
    """
    if any(each.is_written is None for each in found):
        return
    written = [each for each in found if each.is_written]
    unwritten = [each for each in found if not each.is_written]
    # Where no copy shows that DraftHouse wrote a file, or that it did not, the person did.
    writes = None
    if all(each.swap.is_in_effect for each in written):
        writes = _writes_that_take_out(written)
    if writes is None and not any(each.swap.is_in_effect for each in unwritten):
        writes = _writes_that_put_in(unwritten)
    with suppress(DraftHouseError):
        for write in writes or ():
            write()


def is_divided(found: Sequence[Found]) -> bool:
    """Tell whether the files differ in whether they have the change."""
    return len({each.is_written for each in found}) > 1


def describe_division(intent: Intent, found: Sequence[Found], review_folder: Path) -> str:
    """Return which files have an interrupted change and which have not, and the ways out."""
    sentences = [f"An {intent.act} stopped part of the way, and cannot be put right."]
    for words, is_written in (("Changed", True), ("Not changed", False), ("Not found", None)):
        if paths := [each.intent.real_path for each in found if each.is_written is is_written]:
            sentences.append(f"{words}: {', '.join(paths)}.")
    sentences.append(
        "See that each file is there and can be written, and that the disk has room. Where you "
        "have edited the same words in a changed file, put its old words back. Then try again. "
        f"To keep the files as they are instead, delete {review_folder / INTENT_FILE} and the "
        ".drafthouse-* copies beside them."
    )
    return " ".join(sentences)


def _read(noted: FileIntent, path: Path, origin: Origin) -> OwnFile | None:
    original = noted.original or origin.files[noted.name]
    try:
        return OwnFile.holding(read_bytes(path), noted.name, path, original)
    except InputError:
        return None


def _is_written(noted: FileIntent, swap: Swap, file: OwnFile | None) -> bool | None:
    """Tell whether the file was written. It may have been edited since."""
    if file and file.text == noted.old_text:
        return False
    if swap.has_copies:
        return swap.is_in_effect
    if file is None:
        return None
    if noted.new_text == noted.old_text:
        return False
    # The copies were never made, or someone has tidied them away. Then only a file that has the
    # whole change counts.
    merged = merge(noted.old_text, file.text, noted.new_text)
    return not merged.conflicts and merged.favouring_ours == file.text


def _writes_that_take_out(written: Sequence[Found]) -> list[_Write] | None:
    """Return what takes the change out of these files, or None if one of them does not allow it."""
    writes: list[_Write] = []
    for each in reversed(written):
        if each.swap.is_as_written:
            writes.append(each.swap.take_back)
        elif change := _merged(each.file, each.intent.new_text, each.intent.old_text):
            writes.append(partial(each.swap.take_back_as, change.old.data, change.new.data))
        else:
            return None
    return writes


def _writes_that_put_in(unwritten: Sequence[Found]) -> list[_Write] | None:
    """Return what puts the change into these files, or None if one of them does not allow it."""
    writes: list[_Write] = []
    for each in unwritten:
        change = _merged(each.file, each.intent.old_text, each.intent.new_text)
        if change is None:
            return None
        writes.append(partial(each.swap.put_in_place_as, change.old.data, change.new.data))
    return writes


def _merged(file: OwnFile | None, base: str, wanted: str) -> FileChange | None:
    """Return the change from `base` to `wanted` as made in a file, or None if it cannot be."""
    if file is None:
        return None
    merged = merge(base, file.text, wanted)
    if merged.conflicts:
        return None
    try:
        return FileChange(file, file.saved_with(merged.favouring_ours))
    except InputError:
        return None
