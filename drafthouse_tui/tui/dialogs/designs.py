"""Holds the dialog in which a file or a folder is picked to be reviewed."""

from collections import Counter
from datetime import datetime
from pathlib import Path

from drafthouse_tui.engine.start.gathering.families import recognise
from drafthouse_tui.engine.start.gathering.trees import DiskTree
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.reading_order import PLAIN, Family
from drafthouse_tui.store.spec_search import spec_files
from drafthouse_tui.tui.dialogs.menu import Finder, Item

_MOST_PATHS_OFFERED = 200


class DesignFinder(Finder):
    """Offers some designs, and whatever else is at a path that is typed. It closes with a path."""

    def __init__(self, items: list[Item]) -> None:
        heading = "Which file or folder? Pick one, or type its path"
        super().__init__(heading, items, of_typed=_paths_at)


def design_items() -> list[Item]:
    """Return the designs under the current folder. It blocks.

    First come the folders that a spec tool wrote, then the files, and then any other folder that
    has several. In each group the latest comes first.
    """
    files = spec_files(Path())
    recognised = []
    others = []
    for folder, number in Counter(path.parent for path, _ in files).items():
        family = _family_of(folder)
        if family is not PLAIN:
            recognised.append(Item(str(folder), f"{folder}/", family.name))
        elif number > 1:
            others.append(_item(folder))
    single = [Item(str(path), str(path), _day(saved)) for path, saved in files]
    return [*recognised, *single, *others]


def _family_of(folder: Path) -> Family:
    try:
        return recognise(DiskTree(), folder.absolute()).family
    except InputError:
        return PLAIN


def _day(timestamp: float) -> str:
    return f"{datetime.fromtimestamp(timestamp):%Y-%m-%d}"


def _paths_at(typed: str) -> list[Item]:
    """Return the files and folders whose paths start with what was typed, anywhere."""
    if not typed:
        return []
    folder, slash, start = typed.rpartition("/")
    try:
        parent = Path(folder + slash).expanduser()
        paths = sorted(path for path in parent.iterdir() if path.name.startswith(start))
        if not start:
            paths.insert(0, parent)
        return [_item(path) for path in paths[:_MOST_PATHS_OFFERED]]
    except (OSError, RuntimeError, ValueError):
        return []


def _item(path: Path) -> Item:
    if path.is_dir():
        return Item(str(path), f"{path}/", "as one design")
    return Item(str(path), str(path))
