"""Holds the dialog in which a file or a folder is picked to be reviewed."""

from collections import Counter
from datetime import datetime
from pathlib import Path

from drafthouse_tui.store.spec_search import spec_files
from drafthouse_tui.tui.dialogs.menu import Finder, Item

_MOST_PATHS_OFFERED = 200


class DesignFinder(Finder):
    """Offers some designs, and whatever else is at a path that is typed. It closes with a path."""

    def __init__(self, items: list[Item]) -> None:
        heading = "Which file or folder? Pick one, or type its path"
        super().__init__(heading, items, of_typed=_paths_at)


def design_items() -> list[Item]:
    """Return the specs under the current folder, and then the folders of several. It blocks.

    In each group the latest comes first.
    """
    files = spec_files(Path())
    items = [Item(str(path), str(path), _day(saved)) for path, saved in files]
    for folder, number in Counter(path.parent for path, _ in files).items():
        if number > 1:
            items.append(_item(folder))
    return items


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
