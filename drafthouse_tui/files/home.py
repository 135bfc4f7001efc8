"""Says where DraftHouse keeps its own files."""

import os
from pathlib import Path


def home() -> Path:
    return Path(os.environ.get("DRAFTHOUSE_HOME") or "~/.drafthouse").expanduser().absolute()


def config_path() -> Path:
    return home() / "config.toml"
