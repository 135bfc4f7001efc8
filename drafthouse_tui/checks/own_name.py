"""Takes the spec's own name out of the moves about it, where it may be given or left out."""

from dataclasses import replace

from drafthouse_tui.protocol.moves import Answer, Move, NewPoint
from drafthouse_tui.spec.document import Document
from drafthouse_tui.spec.editing.edits import Edit
from drafthouse_tui.spec.file_names import named_in, names_meant
from drafthouse_tui.spec.locations import locate


def without_own_name(move: Move, document: Document, name: str) -> Move:
    """Return a move as if it had not named the spec's one file, or its folder, called `name`."""
    if isinstance(move, NewPoint):
        return replace(move, location=_location(move.location, document, name))
    if isinstance(move, Answer):
        evidence = tuple(_location(claim, document, name) for claim in move.evidence)
        edits = tuple(_edit(edit, document, name) for edit in move.edits)
        return replace(move, evidence=evidence, edits=edits)
    return move


def _location(location: str, document: Document, name: str) -> str:
    if document.is_joined:
        return _within_folder(location, document, name)
    named = named_in([name], location)
    # A heading may itself be called by the file's name.
    if not named or locate(document, location):
        return location
    return named[0].location or location


def _edit(edit: Edit, document: Document, name: str) -> Edit:
    if document.is_joined:
        return replace(edit, file=_within_folder(edit.file, document, name))
    return replace(edit, file="") if names_meant([name], edit.file) else edit


def _within_folder(path: str, document: Document, folder: str) -> str:
    """Return what follows the design's folder in a path to one of its documents."""
    _, found, rest = f"/{path}".partition(f"/{folder}")
    if not found:
        return path
    names = [file.name for file in document.files]
    # The folder may have the name of one inside it, or of another project's.
    is_exact = any(rest.startswith(name) for name in names)
    return rest if is_exact and not named_in(names, path) else path
