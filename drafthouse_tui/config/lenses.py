"""Lenses: Markdown briefs that tell a reviewer what to look for."""

import os
from importlib.resources import files
from pathlib import Path

from drafthouse_tui.config.manifest import Lens
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.home import home
from drafthouse_tui.files.reading import read_text
from drafthouse_tui.text import one_line

BUILT_IN = ("coherence", "completeness", "failure-modes", "security", "operability", "simplicity")


def load_lens(given: str, folder: Path) -> Lens:
    """A path, from `folder`; else the name of one of the person's own; else that of a built-in one."""
    own = {path.stem: path for path in sorted((home() / "lenses").glob("*.md"))}
    name = "-".join(given.lower().replace("_", " ").split())
    if "/" in given or given.endswith(".md"):
        path = folder / os.path.expanduser(given)  # noqa: PTH111
    elif given in own:
        path = own[given]
    elif name in BUILT_IN:
        return Lens(
            name=name,
            text=(files("drafthouse_tui.protocol") / "lenses" / f"{name}.md").read_text("utf-8"),
        )
    else:
        names = ", ".join(dict.fromkeys([*BUILT_IN, *own]))
        raise InputError(
            f"There is no lens called '{given}'. Give the path of a Markdown file, or one of: {names}."
        )
    if "\0" in given or not (text := read_text(path).strip()):
        raise InputError(
            f"The lens {path} is missing or empty. Write in it what the reviewer should look for."
        )
    return Lens(name=one_line(path.stem, 40), text=text)
