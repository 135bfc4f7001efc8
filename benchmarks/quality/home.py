"""Gives a review a DraftHouse home of its own, with the person's settings in it."""

import json
import os
from pathlib import Path

from benchmarks.quality.folder import write_whole
from drafthouse_tui.config.files import Config
from drafthouse_tui.files.home import config_path

# A benchmark's reviews read no code, and are no reason to run the person's commands.
_LEFT_OUT = {"source", "hook", "handoff"}


def prepare_home(home: Path, config: Config) -> None:
    """Write the config afresh, so that a mended timeout or price counts in a resumed review."""
    settings = config.model_dump(exclude_unset=True, exclude=_LEFT_OUT)
    if config.context:
        # These paths start from the config's folder, which is about to be another one.
        # `Path.expanduser` would raise for an unknown user, where this leaves the name alone.
        names = [os.path.expanduser(name) for name in config.context]  # noqa: PTH111
        settings["context"] = [str(config_path().parent / name) for name in names]
    lines = [f"{name} = {_toml(value)}\n" for name, value in settings.items()]
    write_whole(home / "config.toml", "".join(lines))


def _toml(value: object) -> str:
    """Return a value as inline TOML, which is the same as JSON for all but a table."""
    if isinstance(value, dict):
        pairs = [f"{_toml(name)} = {_toml(item)}" for name, item in value.items()]
        return "{" + ", ".join(pairs) + "}"
    return json.dumps(value, ensure_ascii=False)
