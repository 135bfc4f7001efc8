"""Says where DraftHouse keeps its own files."""

import os
from pathlib import Path


def home() -> Path:
    """Return the folder of the person's reviews, backups and settings. It may not exist yet."""
    chosen = os.environ.get("DRAFTHOUSE_HOME") or "~/.drafthouse"
    return Path(chosen).expanduser().absolute()


def config_path() -> Path:
    """Return the path of the person's own config file, as opposed to a project's."""
    return home() / "config.toml"
