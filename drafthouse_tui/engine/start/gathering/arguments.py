"""Works out what the arguments of `review` name: paths on disk, or `REF:PATH` in a commit."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from drafthouse_tui.engine.start.gathering.errors import (
    NoRepositoryError,
    NotAtReferenceError,
    UnknownReferenceError,
)
from drafthouse_tui.engine.start.gathering.trees import CommitTree, DiskTree, Entry
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.reading import no_such_file
from drafthouse_tui.files.repositories import real_path

# No ref starts as a path does, and one can have a colon only in braces: main@{today 10:00}.
_AT_REFERENCE = re.compile(r"(?![./])(?P<reference>(?:[^:{]|\{[^}]*\})+):(?P<path>.*)", re.DOTALL)


class AtReference(NamedTuple):
    """Holds the two halves of a `REF:PATH`."""

    reference: str
    path: str

    def __str__(self) -> str:
        return f"{self.reference}:{self.path}"


def at_one_reference(arguments: Sequence[Path]) -> list[AtReference]:
    """Return the halves of each argument if all are `REF:PATH`, or nothing if none is."""
    halves = []
    for argument in arguments:
        match = _AT_REFERENCE.fullmatch(str(argument))
        if match and not os.path.lexists(argument):
            halves.append(AtReference(match["reference"], match["path"]))
    references = {half.reference for half in halves}
    if halves and (len(halves) < len(arguments) or len(references) > 1):
        raise InputError(
            f"There is no file called {halves[-1]}. If that is REF:PATH, put the same ref before "
            "every path, since a design is read from one commit."
        )
    return halves


def find_on_disk(tree: DiskTree, arguments: Sequence[Path]) -> list[Entry]:
    """Return the files and folders that the arguments name, or raise `InputError`."""
    entries = []
    for argument in arguments:
        path = argument if argument.is_absolute() else _current_folder() / argument
        is_folder = os.path.isdir(path)  # noqa: PTH112  (Path raises on a name that is too long)
        # A file keeps the name that it was given, even if it is a link.
        path = real_path(path) if is_folder else real_path(path.parent) / path.name
        found = tree.find([path])
        if not found:
            raise no_such_file(argument)
        entries.append(found[path])
    return entries


def open_commit(argument: AtReference) -> CommitTree:
    """Return the commit that an argument names. If it names none, it may be a mistyped path."""
    no_file = f"There is no file called {argument}."
    try:
        return CommitTree(_current_folder(), argument.reference)
    except NoRepositoryError:
        raise NoRepositoryError(
            f"{no_file} Check the path. REF:PATH works only from inside a git repository."
        ) from None
    except UnknownReferenceError as error:
        raise UnknownReferenceError(f"{no_file} {error}") from None


def find_in_commit(tree: CommitTree, arguments: Sequence[AtReference]) -> list[Entry]:
    """Return the files and folders that the arguments name, or raise `InputError`."""
    meanings = {argument: _meanings(tree.root, argument.path) for argument in arguments}
    found = tree.find([path for paths in meanings.values() for path in paths])
    entries = []
    for argument, paths in meanings.items():
        existing = [found[path] for path in paths if path in found]
        if not existing:
            raise NotAtReferenceError(
                f"There is no {argument.path} at {argument.reference} in {tree.root}. "
                "Check the path, and that it is committed."
            )
        entries.append(existing[0])
    return entries


def _meanings(top: Path, written: str) -> list[Path]:
    """Return where a path may be: first as git counts it, and then from the current folder."""
    is_from_here = written.split("/")[0] in (".", "..")
    starts = [_current_folder()] if is_from_here else [top, _current_folder()]
    return [Path(os.path.normpath(start / written)) for start in starts]


def _current_folder() -> Path:
    try:
        return Path.cwd()
    except OSError:
        raise InputError("The current folder has been deleted. Change to another.") from None
