"""Turns the paths in flags and settings into real ones, or says what is wrong with them."""

import os
from contextlib import suppress
from pathlib import Path

from drafthouse_tui.errors import InputError


def path_from(folder: Path, name: str) -> Path:
    """Return the path that a setting names. A relative one starts from `folder`."""
    # `expanduser` raises RuntimeError for a user who does not exist.
    with suppress(RuntimeError):
        if "\0" not in name:
            return folder / Path(name).expanduser()
    raise InputError(f"'{name}' is not a path. Check the setting.")


def source_folder(path: Path, way_out: str = "use --source none") -> str:
    """Return the real path of a folder of code, or raise `InputError` if it is no folder."""
    if not os.path.isdir(path):  # noqa: PTH112  (Path raises on a name that is too long)
        raise InputError(
            f"The source {path} is not a folder. Name the code's folder, or {way_out}."
        )
    return str(path.resolve())
