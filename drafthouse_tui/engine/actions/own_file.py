"""Finds the person's file for an apply or an undo, also after it has moved."""

import os
from itertools import pairwise
from pathlib import Path

from drafthouse_tui.errors import InputError
from drafthouse_tui.files.home import home
from drafthouse_tui.files.reading import read_bytes
from drafthouse_tui.spec.splices import words_in
from drafthouse_tui.store.record import Record

_LEAST_SHARE_KEPT = 0.5
_FOLDERS_OF_COPIES = ("reviews", "backups")


class MissingFileError(InputError):
    """Says that the file is not where the review last saw it."""


def find_own_file(record: Record, moved_to: Path | None) -> Path:
    """Return the file to change: the one that the person names, or else the known one.

    A named file is refused unless it can be the reviewed document.
    """
    known = record.manifest.original.path
    revised = record.folder / record.manifest.spec_file
    if record.is_foreign:
        raise InputError(
            "This review is from elsewhere, so there is no file to apply it to. "
            f"The revised text is {revised}"
        )
    if moved_to is not None:
        path = moved_to.absolute()
        if str(path) != known:
            _check_is_the_document(record, path)
        return path
    if not known:
        raise InputError(
            "This spec came on stdin, so there is no file to apply it to. "
            f"Name one with --to FILE, or take the revised text from {revised}"
        )
    if not _exists(known):
        raise MissingFileError(
            f"There is no file called {known}. If it has moved, add --to FILE to "
            f"'drafthouse apply {record.folder.name}', with or without --undo or --patch."
        )
    return Path(known)


def other_known_file(record: Record, path: Path) -> Path | None:
    """Return the file that the review knows, if it is still there and `path` is another file."""
    known = record.manifest.original.path
    if not known or not _exists(known) or path.samefile(known):
        return None
    return Path(known)


def _exists(path: str) -> bool:
    # Path.exists raises for a folder that cannot be entered.
    return os.path.exists(path)  # noqa: PTH110


def _check_is_the_document(record: Record, path: Path) -> None:
    """Refuse a file that is a copy of DraftHouse's own, or that shares too little with the spec.

    The merge alone is no guard: a fix that only adds lines lands in any text without a conflict.
    """
    text = record.manifest.original.decode(read_bytes(path), str(path)).text
    for name in _FOLDERS_OF_COPIES:
        if path.resolve().is_relative_to((home() / name).resolve()):
            raise InputError(
                f"{path} is one of DraftHouse's own copies, so nothing was written. "
                "Give --to your own file."
            )
    in_file = _word_pairs(text)
    for version in (record.original_text(), record.spec_at(record.steps[-1])):
        reviewed = _word_pairs(version)
        if len(reviewed & in_file) >= _LEAST_SHARE_KEPT * len(reviewed):
            return
    revised = record.folder / record.manifest.spec_file
    raise InputError(
        f"{path} has less than half of the reviewed text, so it seems to be another document, "
        f"and nothing was written. Check the path, or copy what you need from {revised}"
    )


def _word_pairs(text: str) -> set[tuple[str, str]]:
    """Return each pair of neighbouring words.

    Unlike lines, these survive rewrapping. Unlike single words, few are shared by chance.
    """
    # The empty words give even a text of one word some pairs.
    return set(pairwise(["", *words_in(text), ""]))
