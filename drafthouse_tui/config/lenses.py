"""Loads lenses: Markdown files that tell a reviewer what to look for."""

import os
from pathlib import Path

from drafthouse_tui.config.manifest import Lens
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.home import home
from drafthouse_tui.files.reading import read_text
from drafthouse_tui.text import one_line

BUILT_IN = ("coherence", "completeness", "failure-modes", "security", "operability", "simplicity")
_LONGEST_NAME = 40


def load_lens(given: str, folder: Path) -> Lens:
    """Load a lens by its path from `folder`, or by name: the person's own, else a built-in one."""
    if "/" in given or given.endswith(".md"):
        return _read_lens(folder / os.path.expanduser(given))  # noqa: PTH111  (Path may raise)
    own = {path.stem: path for path in sorted((home() / "lenses").glob("*.md"))}
    if given in own:
        return _read_lens(own[given])
    words = given.lower().replace("_", " ").split()
    name = "-".join(words)
    if name in BUILT_IN:
        return _built_in_lens(name)
    names = ", ".join(dict.fromkeys([*BUILT_IN, *own]))
    raise InputError(
        f"There is no lens called '{given}'. Give the path of a Markdown file, or one of: {names}."
    )


def _read_lens(path: Path) -> Lens:
    text = "" if "\0" in str(path) else read_text(path).strip()
    if not text:
        raise InputError(
            f"The lens {path} is missing or empty. Write in it what the reviewer should look for."
        )
    return Lens(name=one_line(path.stem, _LONGEST_NAME), text=text)


def _built_in_lens(name: str) -> Lens:
    # It is slow to import, and most reviews have no lens.
    from importlib.resources import files

    resource = files("drafthouse_tui.protocol") / "lenses" / f"{name}.md"
    return Lens(name=name, text=resource.read_text("utf-8"))
