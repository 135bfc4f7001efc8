"""Reads the design that a new review is asked for."""

import os
from contextlib import closing
from pathlib import Path

from drafthouse_tui.engine.start.gathering.arguments import (
    at_one_reference,
    find_in_commit,
    find_on_disk,
    open_commit,
)
from drafthouse_tui.engine.start.gathering.documents import Documents, lone_file
from drafthouse_tui.engine.start.gathering.trees import DiskTree, Entry, Kind, Tree, each_once
from drafthouse_tui.engine.start.gathering.wording import notes_on_left_out
from drafthouse_tui.engine.start.requests import StartReview
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.original import Design


def gather(request: StartReview) -> Design:
    """Return the design that a request names, or raise `InputError`."""
    if request.pull_request is not None:
        from drafthouse_tui.engine.start.gathering.pull_request import read_pull_request

        return read_pull_request(request.pull_request, request.more, request.encoding)
    arguments = [request.spec, *request.more]
    if request.more and Path("-") in arguments:
        raise InputError(
            "A spec on stdin cannot be one of several documents. "
            "Save it to a file, and name that in place of the -."
        )
    if request.piped is not None:
        return Design.of_file(request.spec, request.piped, request.encoding)
    if halves := at_one_reference(arguments):
        with closing(open_commit(halves[0])) as commit:
            named = each_once(commit, find_in_commit(commit, halves))
            if _is_one_file(named):
                return lone_file(commit, named[0].path, commit.read(named[0]), request.encoding)
            return _several(commit, named, request.encoding)
    disk = DiskTree()
    named = each_once(disk, find_on_disk(disk, arguments))
    if _is_one_file(named):
        return Design.of_file(request.spec, encoding=request.encoding)
    return _several(disk, named, request.encoding)


def _is_one_file(named: list[Entry]) -> bool:
    return len(named) == 1 and named[0].kind is not Kind.FOLDER


def _several(tree: Tree, named: list[Entry], encoding: str | None) -> Design:
    folders = [entry.path if entry.kind is Kind.FOLDER else entry.path.parent for entry in named]
    root = Path(os.path.commonpath(folders))
    documents = Documents(tree, root, named, encoding)
    left_out = notes_on_left_out(documents.left_out)
    if not documents.files:
        cause = f"{tree.label(root)} is a folder with no document to review."
        way_out = "Name another folder, or the files themselves."
        raise InputError(" ".join([cause, *left_out, way_out]))
    selected = tuple(entry.path.relative_to(root).as_posix() for entry in named)
    notes = [documents.summary, *left_out, *documents.rules.notes]
    return documents.design(list(documents.files), selected, notes)
