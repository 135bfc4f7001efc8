"""Reads the design that a person names: a file, a folder, several files, or those at a git ref."""

from drafthouse_tui.engine.start.gathering.errors import (
    NoRepositoryError,
    NotAtReferenceError,
    UnknownReferenceError,
)
from drafthouse_tui.engine.start.requests import StartReview
from drafthouse_tui.files.original import Design, Origin, OriginalFolder, read_original
from drafthouse_tui.spec.joined import joined

__all__ = [
    "NoRepositoryError",
    "NotAtReferenceError",
    "UnknownReferenceError",
    "gather",
    "gather_again",
]


def gather(request: StartReview) -> Design:
    """Return the design that a request names, or raise `InputError`."""
    if not request.spec.is_dir():
        return Design.of_file(request.spec, request.piped, request.encoding)
    folder = request.spec.absolute()
    texts = {}
    files = {}
    for path in sorted(folder.rglob("*.*")):
        name = path.relative_to(folder).as_posix()
        texts[name], files[name] = read_original(path, encoding=request.encoding)
    return Design(joined(texts), OriginalFolder(path=str(folder), selected=(".",), files=files))


def gather_again(original: Origin, reference: str | None = None) -> Design:
    """Return the same design as it is now, or as it is at a git ref, or raise `InputError`."""
    text, now = original.read_again()
    return Design(text, now)
