"""Finds the documents that an agent names, and pairs the documents of two versions."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from drafthouse_tui.spec.document import Document, File
from drafthouse_tui.spec.joined import renames

PATH_SEPARATOR = re.compile(r" [>›→] ")
"""What stands between the steps of a location."""

_WRAPPERS = "`*\"'“”‘’[] "
# As in "design.md: Retries", "design.md#Retries" or "`design.md` §3".
_NAME_THEN_SECTION = re.compile(r"(?P<name>\S+?\.\w+[`*]*)(?:\s*[:#,>–—-]\s*|\s+)(?P<rest>.+)")


class LocationInFile(NamedTuple):
    """Holds a document's name, and a location within it. An empty location is all of it."""

    name: str
    location: str


class FileVersions(NamedTuple):
    """Holds one document as two versions of a spec have it. Where one lacks it, it is empty."""

    before: File
    after: File


def names_meant(names: Collection[str], written: str) -> list[str]:
    """Return the documents that a name can mean. It may lack their folders.

    One with more folders in front is another file: a standing rule's name may end just so.
    """
    if written in names:
        return [written]
    wanted = _comparable(written.strip(_WRAPPERS))
    same = [name for name in names if _comparable(name) == wanted]
    shortened = [name for name in names if _comparable(name).endswith(wanted)]
    return same or shortened


def _comparable(name: str) -> str:
    """Return a path with a slash in front, so that it can be matched by whole steps."""
    return "/" + name.replace("\\", "/").removeprefix("./").casefold()


def named_in(names: Collection[str], location: str) -> list[LocationInFile]:
    """Return the documents that a location begins by naming, each with the rest of it."""
    first_step, *rest = PATH_SEPARATOR.split(location.strip(), maxsplit=1)
    if meant := names_meant(names, first_step):
        return [LocationInFile(name, "".join(rest)) for name in meant]
    if match := _NAME_THEN_SECTION.fullmatch(location.strip()):
        return [LocationInFile(name, match["rest"]) for name in names_meant(names, match["name"])]
    return []


def places_to_look(names: Collection[str], location: str) -> list[LocationInFile]:
    """Return where a location may be: in the documents that it names, or else in any."""
    if not location.strip():
        return []
    return named_in(names, location) or [LocationInFile(name, location) for name in names]


def file_versions(before: Document, after: Document) -> Iterator[FileVersions]:
    """Yield each document of either version with its counterpart, which may have been renamed."""
    new_names = renames(_texts_by_name(before), _texts_by_name(after))
    old = {new_names.get(file.name, file.name): file for file in before.files}
    for file in after.files:
        yield FileVersions(old.pop(file.name) if file.name in old else _emptied(file), file)
    for file in old.values():
        yield FileVersions(file, _emptied(file))


def changed_files(before: Document, after: Document) -> list[FileVersions]:
    """Return the documents whose text differs between two versions."""
    versions = file_versions(before, after)
    return [pair for pair in versions if pair.before.document.text != pair.after.document.text]


def _texts_by_name(document: Document) -> dict[str, str]:
    return {file.name: file.document.text for file in document.files}


def _emptied(file: File) -> File:
    return File(file.name, Document("", file.document.syntax))
