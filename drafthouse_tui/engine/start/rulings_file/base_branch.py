"""Finds the rulings on a pull request's documents, in the files that its base branch has.

A pull request changes whichever documents it likes, which are seldom just those of one earlier
review. So rulings are matched to documents by path, and restated for this design.
"""

from pathlib import Path, PurePath

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.rulings import is_on_unchanged_text, section_hashes
from drafthouse_tui.engine.start.gathering.github_trees import BaseTree
from drafthouse_tui.engine.start.gathering.trees import Entry
from drafthouse_tui.engine.start.rulings_file.finding import Found, Site, rulings_files_in, text_of
from drafthouse_tui.engine.start.rulings_file.form import Contents, parse
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.pull_request import PullRequest
from drafthouse_tui.spec.blocks import Syntax
from drafthouse_tui.spec.document import Document, File, read_document
from drafthouse_tui.spec.joined import joined
from drafthouse_tui.text import one_line

_AFTER_A_NAME = " > "


def rulings_on_base_branch(site: Site, pull_request: PullRequest) -> Found:
    """Return the committed rulings that are about a pull request's documents."""
    tree = BaseTree(pull_request)
    original = site.design.original
    design = read_document(site.design.text, Syntax.of(original.name))
    paths = {file.name: Path(original.files[file.name].path) for file in design.files}
    files = {paths[file.name].relative_to(tree.root).as_posix(): file for file in design.files}
    folders = {folder for path in paths.values() for folder in path.parents}
    found = Found()
    for entry in rulings_files_in(tree, folders):
        name = entry.path.relative_to(tree.root).as_posix()
        try:
            contents = _contents_of(tree, entry)
        except InputError as error:
            # Nobody can mend it from within the pull request, so it must not stop the review.
            found.notes.append(f"The rulings file {one_line(name)} was not used. {error}")
            continue
        if contents and (rulings := _for_design(contents, name, design, files)):
            found.rulings[entry.path] = rulings
    return found


def _contents_of(tree: BaseTree, entry: Entry) -> Contents | None:
    label = one_line(tree.label(entry.path))
    text = text_of(tree, entry, label)
    return parse(text, label) if text else None


def _for_design(
    contents: Contents, name: str, design: Document, files: dict[str, File]
) -> list[ev.Precedent]:
    """Return those of a file's rulings that are on the design's `files`, which are by path."""
    shared = {}
    for document in contents.documents or [""]:
        if file := files.get(PurePath(contents.design, document).as_posix()):
            shared[document] = file
    if not shared:
        return []
    texts = {document: file.document.text for document, file in shared.items()}
    as_ruled = read_document(joined(texts), Syntax.of(contents.design))
    rulings = []
    for ruling in contents.rulings(name):
        location = _location_here(ruling.location, contents, shared)
        if location is None:
            continue
        hashes: tuple[str, ...] = ()
        if is_on_unchanged_text(ruling, as_ruled):
            hashes = section_hashes(design, location, ruling.quotes)
        rulings.append(ruling.model_copy(update={"location": location, "section_hashes": hashes}))
    return rulings


def _location_here(location: str, contents: Contents, shared: dict[str, File]) -> str | None:
    """Return a ruling's location in this design, or None if it is in a document that is not."""
    if not contents.documents:
        return shared[""].qualified(location)
    document, _, within = location.partition(_AFTER_A_NAME)
    if document in shared:
        return shared[document].qualified(within)
    return None if document in contents.documents else location
