"""Asks before `apply last` writes outside the project that the person is working in.

`last` is the latest review of anything, which may be another project's.
"""

import sys
from collections.abc import Sequence
from pathlib import Path

from drafthouse_tui.errors import InputError
from drafthouse_tui.files.repositories import enclosing_repository
from drafthouse_tui.text import visible


def can_ask() -> bool:
    """Tell whether a person is there to see a question and to answer it."""
    return all(stream is not None and stream.isatty() for stream in (sys.stdin, sys.stderr))


def confirm_writes_elsewhere(review_id: str, files: Sequence[Path]) -> None:
    """Ask about the files that lie outside the current project, and raise unless told yes."""
    project = _current_project()
    real_files = [file.resolve() for file in files]
    outside = [file for file in real_files if not (project and file.is_relative_to(project))]
    if not outside:
        return
    lines = [
        f"The last review is {review_id}. This would write outside {project or 'this folder'}:",
        *(f"  {file}" for file in outside),
        "Go on? [y/N] ",
    ]
    print(visible("\n".join(lines)), end="", file=sys.stderr, flush=True)
    answer = sys.stdin.buffer.readline()
    if not answer.endswith(b"\n"):
        print(file=sys.stderr)
    if answer.strip().lower() not in (b"y", b"yes"):
        raise InputError("Nothing was written. To find another review's ID: drafthouse list")


def _current_project() -> Path | None:
    """Return the repository around the current folder, else that folder, or None if it is gone."""
    try:
        folder = Path.cwd()
    except FileNotFoundError:
        return None
    return enclosing_repository(folder / "any file") or folder
