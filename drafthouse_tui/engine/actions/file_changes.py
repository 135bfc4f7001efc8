"""Works out how one of the person's files reads with a change, or says why it cannot take it."""

from collections.abc import Sequence

from drafthouse_tui.errors import InputError
from drafthouse_tui.spec.decode import is_unicode
from drafthouse_tui.spec.merging.merge import Conflict, merge
from drafthouse_tui.store.own_files import FileChange, OwnFile
from drafthouse_tui.text import one_line

_CONFLICTS_NAMED = 5
_LONGEST_EXCERPT = 60


class ApplyConflictError(InputError):
    """Says that the person's file has changed in a place that was about to be written."""


def merged_into(file: OwnFile, base: str, wanted: str) -> FileChange:
    """Return the change from `base` to `wanted` as made in a file, unless the two conflict."""
    _refuse_mixed_encodings(file, base)
    merged = merge(base, file.text, wanted)
    if merged.conflicts:
        places = "; ".join(map(_describe_conflict, merged.conflicts[:_CONFLICTS_NAMED]))
        raise ApplyConflictError(
            f"Nothing was written, because {file.label} has changed in the same place: {places}."
        )
    return FileChange(file, file.saved_with(merged.favouring_ours))


def note_on_new_encoding(file: OwnFile) -> str | None:
    """Name the file's encoding, if that is a new guess since the review read it."""
    if is_unicode(file.encoding) or file.encoding == file.original.encoding:
        return None
    return f"{file.label} is no longer Unicode, and was read as {file.encoding}."


def to_write(changes: Sequence[FileChange]) -> list[FileChange]:
    """Return the changes that alter a file. Documents that are links to one file count once."""
    by_file: dict[str, FileChange] = {}
    for change in changes:
        if not change.alters_file:
            continue
        first = by_file.setdefault(str(change.old.path.resolve()), change)
        if first.new.data != change.new.data:
            raise InputError(
                f"{first.old.path} and {change.old.path} are one file, and their changes differ, "
                "so nothing was written. Replace the link with a copy, and try again."
            )
    return list(by_file.values())


def _refuse_mixed_encodings(file: OwnFile, reviewed: str) -> None:
    if file.original.encoding != "utf-8" or is_unicode(file.encoding):
        return
    # Had the whole file been saved in another encoding, none of these would still be in UTF-8.
    characters = [character for character in set(reviewed) if not character.isascii()]
    if any(character.encode() in file.data for character in characters):
        raise InputError(
            f"{file.path} was UTF-8 when it was reviewed, and now also has bytes that are not. "
            "Nothing was written. Retype what was pasted in, save it as UTF-8, and try again."
        )


def _describe_conflict(conflict: Conflict) -> str:
    in_file = one_line(conflict.ours, _LONGEST_EXCERPT)
    wanted = one_line(conflict.theirs, _LONGEST_EXCERPT)
    return f'near line {conflict.line} it has "{in_file}", against "{wanted}"'
