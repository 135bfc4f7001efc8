"""Takes a lone document's own name out of the moves about it, where it may be given or left out."""

from dataclasses import replace

from drafthouse_tui.protocol.moves import Answer, Move, NewPoint
from drafthouse_tui.spec.document import Document
from drafthouse_tui.spec.editing.edits import Edit
from drafthouse_tui.spec.file_names import named_in, names_meant
from drafthouse_tui.spec.locations import locate


def without_own_name(move: Move, document: Document, name: str) -> Move:
    """Return a move as if it had not named the spec's one file, which is called `name`."""
    if document.is_joined:
        return move
    if isinstance(move, NewPoint):
        return replace(move, location=_location(move.location, document, name))
    if isinstance(move, Answer):
        evidence = tuple(_location(claim, document, name) for claim in move.evidence)
        edits = tuple(_edit(edit, name) for edit in move.edits)
        return replace(move, evidence=evidence, edits=edits)
    return move


def _location(location: str, document: Document, name: str) -> str:
    named = named_in([name], location)
    # A heading may itself be called by the file's name.
    if not named or locate(document, location):
        return location
    return named[0].location or location


def _edit(edit: Edit, name: str) -> Edit:
    return replace(edit, file="") if names_meant([name], edit.file) else edit
