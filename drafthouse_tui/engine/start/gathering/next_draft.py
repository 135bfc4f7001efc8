"""Lines the documents of a design's next draft up with those of the draft before."""

from collections.abc import Collection

from drafthouse_tui.engine.start.gathering.documents import Documents
from drafthouse_tui.engine.start.gathering.wording import notes_on_left_out, some_of
from drafthouse_tui.files.original import Design, OriginalFolder
from drafthouse_tui.text import well_formed


def next_draft(documents: Documents, original: OriginalFolder, selected: tuple[str, ...]) -> Design:
    """Return the documents in the order that they had, with notes on what has come and gone."""
    order = _in_earlier_order(documents.files, _under_present_names(original, documents))
    return documents.design(order, selected, _notes_on_changes(documents, original))


def _under_present_names(original: OriginalFolder, documents: Documents) -> list[str]:
    """Return the earlier documents' names. One that was only renamed keeps its place in them."""
    added = {
        file.sha256: name for name, file in documents.files.items() if name not in original.files
    }
    return [
        name if name in documents.files else added.pop(file.sha256, name)
        for name, file in original.files.items()
    ]


def _in_earlier_order(names: Collection[str], earlier: Collection[str]) -> list[str]:
    """Return the names with each new one in its place, and the known ones as they were ordered."""
    known = (name for name in earlier if name in names)
    return [next(known) if name in earlier else name for name in names]


def _notes_on_changes(documents: Documents, original: OriginalFolder) -> list[str]:
    notes = []
    if new := [name for name in documents.files if name not in original.files]:
        notes.append(f"New in this draft: {some_of(new)}.")
    if gone := [name for name in original.files if name not in documents.files]:
        notes.append(f"Gone from this draft: {some_of(gone)}.")
    known = set(original.left_out)
    newly_left_out = {
        name: reason
        for name, reason in documents.left_out.items()
        if well_formed(name) not in known
    }
    return notes + notes_on_left_out(newly_left_out)
