"""Says where a design lives, in the form that a person would type. It imports nothing heavy."""

import os
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from drafthouse_tui.files.original import Origin


def place_of(path: str, reference: str = "", *, is_folder: bool = False) -> str:
    """Return a path such as "~/shop/design.md", "~/shop/specs/send/" or "main:~/shop/design.md".

    A spec that came on stdin has an empty `path`.
    """
    if not path:
        return "stdin"
    place = os.path.normpath(path)
    if is_folder:
        place = place.rstrip("/") + "/"
    # `Path.home` would raise where there is no home folder.
    home = os.path.expanduser("~/")  # noqa: PTH111
    if home != "/" and place.startswith(home):
        place = "~/" + place.removeprefix(home)
    return f"{reference}:{place}" if reference else place


def place_of_origin(original: "Origin") -> str:
    """Return where the design that was read from `original` lives."""
    return place_of(original.path, original.reference, is_folder=original.is_folder)
