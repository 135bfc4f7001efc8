"""Says where DraftHouse keeps its own files."""

import os
from pathlib import Path

from drafthouse_tui.errors import InputError


def home() -> Path:
    """Return the folder of the person's reviews, backups and settings. It may not exist yet."""
    chosen = os.environ.get("DRAFTHOUSE_HOME") or "~/.drafthouse"
    try:
        return Path(chosen).expanduser().absolute()
    except RuntimeError:
        raise InputError(
            f"There is no home folder to put in place of the ~ in {chosen}. "
            "Set DRAFTHOUSE_HOME to a full path."
        ) from None


def config_path() -> Path:
    """Return the path of the person's own config file, as opposed to a project's."""
    return home() / "config.toml"
