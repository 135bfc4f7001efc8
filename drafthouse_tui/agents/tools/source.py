"""Read-only access to the code that a spec is about. The agent never runs in that folder, or learns where it is."""

import os
import subprocess
from fnmatch import fnmatch
from functools import cached_property
from itertools import islice
from pathlib import Path, PurePosixPath

from drafthouse_tui.text import one_line

_SECRET_FILES = (
    ".env*",
    "*.env",
    "*.pem",
    "*.key",
    "*.p12",
    "*.pfx",
    "id_rsa*",
    "id_ed25519*",
    ".netrc",
    ".npmrc",
    ".pypirc",
)
_SECRET_FOLDERS = {".git", ".ssh", ".aws", ".gnupg"}
_LARGEST_FILE = 2_000_000
_MOST_FILES = 50_000
_LINES_A_PAGE = 400
_ROWS_LISTED = 200
_LONGEST_LINE = 500


class SourceError(Exception):
    """Worded for the agent."""


def _is_shareable(root: Path, path: Path) -> bool:
    """Whether a file is really inside `root`, links followed, and is not of a kind that holds secrets."""
    real = Path(os.path.realpath(path))
    root = Path(os.path.realpath(root))
    if not real.is_relative_to(root) or _SECRET_FOLDERS.intersection(real.relative_to(root).parts):
        return False
    return not any(fnmatch(real.name.lower(), pattern) for pattern in _SECRET_FILES)


class Source:
    def __init__(self, root: Path) -> None:
        self._root = root

    @cached_property
    def _files(self) -> list[str]:
        names = sorted(self._known_to_git() or self._walked())[:_MOST_FILES]
        return [
            name
            for name in names
            if _is_shareable(self._root, self._root / name) and (self._root / name).is_file()
        ]

    def offers(self, path: Path) -> bool:
        """Whether this is one of its files, or a folder that holds some."""
        real = Path(os.path.realpath(path))
        root = Path(os.path.realpath(self._root))
        return real.is_relative_to(root) and any(
            Path(name).is_relative_to(real.relative_to(root)) for name in self._files
        )

    def list_source(self, pattern: str) -> str:
        return _listing(self._matching(pattern), "No file matches.")

    def read_source(self, path: str, first_line: int) -> str:
        name = str(PurePosixPath(path))
        if name not in self._files:
            raise SourceError(
                "There is no such file, or it is ignored or may hold secrets. See list_source."
            )
        if (lines := self._lines(name)) is None:
            raise SourceError("That file is binary, too large or unreadable.")
        first = max(1, first_line)
        page = lines[first - 1 : first - 1 + _LINES_A_PAGE]
        more = (
            [f"(It goes on: {len(lines)} lines in all.)"]
            if first - 1 + len(page) < len(lines)
            else []
        )
        return "\n".join(
            [
                *(f"{number}\t{line[:_LONGEST_LINE]}" for number, line in enumerate(page, first)),
                *more,
            ]
        )

    def search(self, text: str, pattern: str) -> str:
        wanted = text.casefold()
        hits = (
            f"{name}:{number}: {one_line(line, 200)}"
            for name in self._matching(pattern)
            for number, line in enumerate(self._lines(name) or (), 1)
            if wanted in line.casefold()
        )
        return _listing(list(islice(hits, _ROWS_LISTED + 1)), "Nothing found.")

    def _matching(self, pattern: str) -> list[str]:
        pattern = pattern.removeprefix("./").replace("**/", "*").rstrip("/")
        return [
            name
            for name in self._files
            if pattern in ("", ".") or fnmatch(name, pattern) or name.startswith(f"{pattern}/")
        ]

    def _lines(self, name: str) -> list[str] | None:
        try:
            with (self._root / name).open("rb") as file:
                data = file.read(_LARGEST_FILE + 1)
        except OSError:
            return None
        return (
            None
            if len(data) > _LARGEST_FILE or b"\0" in data
            else data.decode(errors="replace").split("\n")
        )

    def _known_to_git(self) -> list[str]:
        """Ignored files are left out: they are build output, or private."""
        command = [
            "git",
            "-c",
            "core.fsmonitor=false",
            "ls-files",
            "-z",
            "--cached",
            "--others",
            "--exclude-standard",
        ]
        environment = {
            name: value for name, value in os.environ.items() if not name.startswith("GIT_")
        }
        try:
            listed = subprocess.run(
                command,
                cwd=self._root,
                env=environment,
                capture_output=True,
                check=True,
                timeout=30,
            )
        except (OSError, subprocess.SubprocessError):
            return []
        return [os.fsdecode(name) for name in listed.stdout.split(b"\0") if name]

    def _walked(self) -> list[str]:
        names: list[str] = []
        for folder, folders, files in os.walk(self._root):
            folders[:] = [
                name for name in folders if not name.startswith(".") and len(names) < _MOST_FILES
            ]
            names += [
                str(Path(folder, name).relative_to(self._root))
                for name in files
                if not name.startswith(".")
            ]
        return names


def _listing(rows: list[str], if_empty: str) -> str:
    more = ["(There are more. Narrow the pattern.)"] if len(rows) > _ROWS_LISTED else []
    return "\n".join(rows[:_ROWS_LISTED] + more) or if_empty
