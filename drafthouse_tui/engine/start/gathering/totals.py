"""Refuses a design whose files are too much together, and names the largest of them."""

from collections.abc import Collection, Mapping
from pathlib import Path

from drafthouse_tui.engine.start.gathering.trees import Entry
from drafthouse_tui.engine.start.gathering.wording import size_in_words
from drafthouse_tui.errors import InputError
from drafthouse_tui.spec.decode import MAX_SPEC_BYTES
from drafthouse_tui.spec.limits import MOST_DOCUMENTS, check_total
from drafthouse_tui.text import one_line

WAY_OUT = "Name a smaller folder, or only the files that you want reviewed."
_LARGEST_SHOWN = 3


def check_sizes(files: Collection[Entry], root: Path) -> None:
    """Raise `InputError` if files that are yet to be read are too many or too large."""
    if len(files) > MOST_DOCUMENTS:
        excess = f"more than {MOST_DOCUMENTS} documents, which is the limit"
    elif sum(file.size for file in files) > MAX_SPEC_BYTES:
        excess = "more than 5 MB of text, which is the limit"
    else:
        return
    raise InputError(f"The design in {root} has {excess}. {_largest(files, root)} {WAY_OUT}")


def check_texts(texts: Mapping[Entry, str], root: Path) -> None:
    """Raise `InputError` if files that have been read have too many lines or headings."""
    try:
        check_total(texts.values(), f"The design in {root}")
    except InputError as error:
        raise InputError(f"{error} {_largest(texts, root)} {WAY_OUT}") from None


def _largest(files: Collection[Entry], root: Path) -> str:
    largest = sorted(files, key=lambda file: (-file.size, file.path))[:_LARGEST_SHOWN]
    sizes = [f"{_name(file.path, root)} ({size_in_words(file.size)})" for file in largest]
    return f"The largest found: {', '.join(map(one_line, sizes))}."


def _name(path: Path, root: Path) -> str:
    """Return a document's name, or the path of a standing rule that lies outside the design."""
    return str(path.relative_to(root) if path.is_relative_to(root) else path)
