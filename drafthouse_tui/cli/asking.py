"""Asks the person at a terminal before a command does what they may not have meant."""

import sys
from collections.abc import Sequence
from pathlib import Path

from drafthouse_tui.errors import InputError
from drafthouse_tui.files.repositories import repository_around
from drafthouse_tui.text import visible


def can_ask() -> bool:
    """Tell whether a person is there to see a question and to answer it."""
    return all(stream is not None and stream.isatty() for stream in (sys.stdin, sys.stderr))


def says_yes(question: str) -> bool:
    """Ask a question on stderr, and tell whether the answer is yes."""
    print(visible(f"{question} [y/N] "), end="", file=sys.stderr, flush=True)
    answer = sys.stdin.buffer.readline()
    if not answer.endswith(b"\n"):
        print(file=sys.stderr)
    return answer.strip().lower() in (b"y", b"yes")


def confirm_writes_elsewhere(review_id: str, files: Sequence[Path]) -> None:
    """Ask about the files that lie outside the current project, and raise unless told yes.

    This is for `apply last`, since the latest review of anything may be another project's.
    """
    project = _current_project()
    real_files = [file.resolve() for file in files]
    outside = [file for file in real_files if not (project and file.is_relative_to(project))]
    if not outside:
        return
    lines = [
        f"The last review is {review_id}. This would write outside {project or 'this folder'}:",
        *(f"  {file}" for file in outside),
        "Go on?",
    ]
    if not says_yes("\n".join(lines)):
        raise InputError("Nothing was written. To find another review's ID: drafthouse list")


def _current_project() -> Path | None:
    """Return the repository around the current folder, else that folder, or None if it is gone."""
    try:
        folder = Path.cwd()
    except FileNotFoundError:
        return None
    return repository_around(folder) or folder
