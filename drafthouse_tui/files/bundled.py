"""Finds the files that come with DraftHouse, such as its themes and examples."""

from pathlib import Path


def bundled(folder: str) -> Path:
    """Return the path of a folder that comes with DraftHouse.

    A wheel carries these inside the package, and a checkout keeps them at its top.
    """
    package = Path(__file__).parents[1]
    in_wheel = package / "bundled"
    if in_wheel.is_dir():
        return in_wheel / folder
    return package.parent / folder
