"""Reads another draft of a design that is under review, from its files or from a commit."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path

from drafthouse_tui.engine.start.gathering.documents import Documents, lone_file
from drafthouse_tui.engine.start.gathering.errors import NotAtReferenceError, UnknownReferenceError
from drafthouse_tui.engine.start.gathering.next_draft import next_draft
from drafthouse_tui.engine.start.gathering.trees import CommitTree, DiskTree, Entry, Kind, Tree
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.original import Design, Origin, Original, OriginalFolder
from drafthouse_tui.files.reading import is_blank
from drafthouse_tui.files.repositories import real_path


def gather_again(original: Origin, reference: str | None = None) -> Design:
    """Return the same design as it is now, or as it is at a git ref, or raise `InputError`.

    With no `reference`, it comes from the ref that it was last read from, or else from disk.
    """
    if not original.path:
        raise InputError(
            "This spec came on stdin, so there is no file to read again. "
            "Save it to a file, and start a review of that."
        )
    if original.pull_request:
        from drafthouse_tui.engine.start.gathering.pull_request import read_again

        if reference is not None:
            raise InputError("A review of a pull request follows its head. Leave out --at.")
        return read_again(original, original.pull_request)
    if reference is None and not original.reference:
        return _read(DiskTree(), original)
    path = real_path(original.path)
    folder = path.parent if isinstance(original, Original) else path
    reference = original.reference if reference is None else reference
    try:
        commit = CommitTree(folder, reference)
    except UnknownReferenceError as error:
        if reference != original.reference:
            raise
        raise UnknownReferenceError(f"{error} To read another ref, name it with --at.") from None
    with closing(commit) as tree:
        return _read(tree, original)


def _read(tree: Tree, original: Origin) -> Design:
    if isinstance(original, Original):
        return _read_file(tree, original)
    return _read_folder(tree, original)


def _read_file(tree: Tree, original: Original) -> Design:
    path = Path(original.path)
    found = _find(tree, [path])
    if not found or found[0].kind is Kind.FOLDER:
        raise _nothing_left(tree, path)
    data = tree.read(found[0])
    if is_blank(data):
        raise _nothing_left(tree, path)
    return lone_file(tree, path, data, None, original)


def _read_folder(tree: Tree, original: OriginalFolder) -> Design:
    root = real_path(original.path)
    named = _find(tree, [root / name for name in original.selected])
    if not named or any(entry.path == root and entry.kind is not Kind.FOLDER for entry in named):
        raise _nothing_left(tree, root)
    documents = Documents(tree, root, named, earlier=original.files)
    # A document that git has come to ignore is still there, and so are its faults.
    missing = [root / name for name in original.files if name not in documents.files]
    if kept := [entry for entry in tree.find(missing).values() if entry.kind is Kind.FILE]:
        documents = Documents(tree, root, [*named, *kept], earlier=original.files)
    if not documents.files:
        raise _nothing_left(tree, root)
    return next_draft(documents, original, original.selected)


def _find(tree: Tree, paths: list[Path]) -> list[Entry]:
    """Return those of the paths that exist. A commit has a linked file under its target's name."""
    targets = {path: real_path(path) for path in paths}
    found = tree.find([*paths, *targets.values()])
    entries = []
    for path, target in targets.items():
        if target in found and found[target].kind is Kind.FILE:
            entries.append(replace(found[target], path=path))
        elif path in found:
            entries.append(found[path])
    return entries


def _nothing_left(tree: Tree, path: Path) -> InputError:
    if tree.reference:
        return NotAtReferenceError(
            f"{tree.label(path)} does not exist, or is empty. Commit it, or name another ref."
        )
    return InputError(
        f"{path} is gone, or is empty. If it was moved, give 'drafthouse recheck' --to PATH. "
        "If it is in a commit, name that with --at REF."
    )
