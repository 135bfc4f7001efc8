"""Finds and reads the person's files for an apply or an undo, also after they have moved."""

import os
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from drafthouse_tui.errors import InputError
from drafthouse_tui.files.home import home
from drafthouse_tui.files.original import Original
from drafthouse_tui.files.reading import read_bytes
from drafthouse_tui.spec.joined import parted
from drafthouse_tui.spec.merging.carrying import with_documents
from drafthouse_tui.spec.splices import words_in
from drafthouse_tui.store.own_files import OwnFile
from drafthouse_tui.store.record import Record

_LEAST_SHARE_KEPT = 0.5
_FOLDERS_OF_COPIES = ("reviews", "backups")


class MissingFileError(InputError):
    """Says that a file is not where the review last saw it."""


def find_own_path(record: Record, moved_to: Path | None) -> Path:
    """Return the file or folder to change: the one that the person names, or else the known one.

    A named one is refused unless it can be the reviewed design.
    """
    known = known_path(record)
    if moved_to is not None:
        path = moved_to.absolute()
        if path != known:
            _check_is_the_design(record, path)
        return path
    if known is None:
        raise InputError(
            "This spec came on stdin, so there is no file to apply it to. "
            f"Name one with --to FILE, or take the revised text from {_revised(record)}"
        )
    if not exists(known):
        kind = _kind(record)
        raise MissingFileError(
            f"There is no {kind} called {known}. If it has moved, add --to {kind.upper()} to "
            f"'drafthouse apply {record.folder.name}', with or without --undo or --patch."
        )
    return known


def known_path(record: Record) -> Path | None:
    """Return where the review last saw the design, or None if that came on stdin."""
    if record.is_foreign:
        raise InputError(
            "This review is from elsewhere, so there is no file to apply it to. "
            f"The revised text is {_revised(record)}"
        )
    known = record.manifest.original.path
    return Path(known) if known else None


def other_known_path(record: Record, path: Path) -> Path | None:
    """Return the file or folder that the review knows, if it is still there and is not `path`."""
    known = known_path(record)
    if known is None or not exists(known) or path.samefile(known):
        return None
    return known


def read_own_file(record: Record, root: Path, name: str, original: Original) -> OwnFile:
    """Read a document of the design at `root`. In a new place, it must still be that document."""
    path = root / name
    if name and not exists(path):
        raise MissingFileError(
            f"There is no file called {path}, so nothing was written. Put it back, or have the "
            f"review follow your files with 'drafthouse recheck {record.folder.name}'."
        )
    file = OwnFile.holding(read_bytes(path), name, path, original)
    if root != known_path(record):
        _check_is_the_document(record, file)
    return file


def text_at(record: Record, root: Path) -> str:
    """Return the design as it is at `root`. A document that cannot be read counts as unchanged."""
    texts = {}
    for name, original in record.manifest.original.files.items():
        with suppress(InputError):
            texts[name] = read_own_file(record, root, name, original).text
    return with_documents(record.original_text(), texts)


def exists(path: Path) -> bool:
    """Tell whether a path leads anywhere. Unlike `Path.exists`, a closed folder is no error."""
    return os.path.exists(path)  # noqa: PTH110


def _kind(record: Record) -> str:
    return "folder" if record.manifest.original.is_folder else "file"


def _revised(record: Record) -> Path:
    return record.folder / record.manifest.spec_file


def _check_is_the_design(record: Record, root: Path) -> None:
    """Refuse a place that holds none of the documents. Each is checked again before a write."""
    kind = _kind(record)
    if not exists(root):
        raise InputError(f"There is no {kind} called {root}. Check the path.")
    if root.is_dir() != record.manifest.original.is_folder:
        raise InputError(f"This review is of a {kind}, and {root} is not one. Give --to a {kind}.")
    errors = []
    for name, original in record.manifest.original.files.items():
        if exists(root / name):
            try:
                read_own_file(record, root, name, original)
            except InputError as error:
                errors.append(error)
            else:
                return
    if errors:
        raise errors[0]
    first = next(iter(record.manifest.original.files))
    raise InputError(
        f"{root} has none of the reviewed documents, so nothing was written. "
        f"Give --to the folder that holds {first}."
    )


def _check_is_the_document(record: Record, file: OwnFile) -> None:
    """Refuse a file that is a copy of DraftHouse's own, or that shares too little with the spec.

    The merge alone is no guard: a fix that only adds lines lands in any text without a conflict.
    """
    for name in _FOLDERS_OF_COPIES:
        if file.path.resolve().is_relative_to((home() / name).resolve()):
            raise InputError(
                f"{file.path} is one of DraftHouse's own copies, so nothing was written. "
                f"Give --to your own {_kind(record)}."
            )
    in_file = _word_pairs(file.text)
    for version in (record.original_text(), record.spec_at(record.steps[-1])):
        reviewed = _word_pairs(parted(version).get(file.name, ""))
        if len(reviewed & in_file) >= _LEAST_SHARE_KEPT * len(reviewed):
            return
    raise InputError(
        f"{file.path} has less than half of the reviewed text, so it seems to be another "
        "document, and nothing was written. "
        f"Check the path, or copy what you need from {_revised(record)}"
    )


def _word_pairs(text: str) -> set[tuple[str, str]]:
    """Return each pair of neighbouring words.

    Unlike lines, these survive rewrapping. Unlike single words, few are shared by chance.
    """
    # The empty words give even a text of one word some pairs.
    return set(pairwise(["", *words_in(text), ""]))
