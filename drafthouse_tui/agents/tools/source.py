"""Gives an agent read-only access to the code that a spec is about.

The agent never runs in that folder, and never learns where it is.
"""

import os
from collections.abc import Iterator
from fnmatch import fnmatch
from functools import cached_property
from itertools import islice
from pathlib import Path, PurePath, PurePosixPath

from drafthouse_tui.agents.tools.sizes import rows_that_fit
from drafthouse_tui.files.privacy import may_hold_secrets, unignored_files
from drafthouse_tui.protocol.tools import LINES_A_PAGE
from drafthouse_tui.text import one_line, split_lines

_LARGEST_FILE_BYTES = 2_000_000
_MOST_FILES = 50_000
_ROWS_LISTED = 200
_LONGEST_LINE = 500
_LONGEST_SEARCH_HIT = 200


class SourceError(Exception):
    """Says why a file cannot be read, in words for the agent."""


class Source:
    """Lists, reads and searches the files under one folder that are safe to share."""

    def __init__(self, root: Path) -> None:
        self._root = root

    @cached_property
    def names(self) -> list[str]:
        """Return the path of each of its files within the folder, as first listed."""
        listed = set(islice(unignored_files(self._root), _MOST_FILES))
        return sorted(str(name) for name in listed if self._is_shareable(self._root / name, listed))

    def lines(self, name: str) -> list[str] | None:
        """Return a file's lines, or None if it is not one of its files, or cannot be read."""
        return self._read_lines(name) if name in self.names else None

    def offers(self, path: Path) -> bool:
        """Return whether this is one of its files, or a folder that holds some."""
        inside = self._resolved_inside(path)
        return inside is not None and any(Path(name).is_relative_to(inside) for name in self.names)

    def list_source(self, pattern: str) -> str:
        """Return the names of the files in a folder, or that match a glob, one on each line."""
        return _listing(self._matching(pattern), if_empty="No file matches.")

    def read_source(self, path: str, first_line: int) -> str:
        """Return one page of a file with its lines numbered, or raise `SourceError`."""
        name = str(PurePosixPath(path))
        if name not in self.names:
            raise SourceError(
                "There is no such file, or it is ignored or may hold secrets. See list_source."
            )
        lines = self._read_lines(name)
        if lines is None:
            raise SourceError("That file is binary, too large or unreadable.")
        start = max(0, first_line - 1)
        end = start + LINES_A_PAGE
        numbered = enumerate(lines[start:end], start + 1)
        rows = rows_that_fit(f"{number}\t{_shortened(line)}" for number, line in numbered)
        if start + len(rows) < len(lines):
            rows.append(f"(It goes on: {len(lines)} lines in all.)")
        return "\n".join(rows)

    def search(self, text: str, pattern: str) -> str:
        """Return the first lines that hold `text`, in any case, in the files that match."""
        # One more than is listed shows that there are more.
        hits = islice(self._hits(text.casefold(), pattern), _ROWS_LISTED + 1)
        return _listing(list(hits), if_empty="Nothing found.")

    def _hits(self, wanted: str, pattern: str) -> Iterator[str]:
        for name in self._matching(pattern):
            for number, line in enumerate(self._read_lines(name) or (), 1):
                if wanted in line.casefold():
                    yield f"{name}:{number}: {one_line(line, _LONGEST_SEARCH_HIT)}"

    def _resolved_inside(self, path: Path) -> Path | None:
        """Return the path relative to the root, links followed, or None if it leads outside."""
        real = Path(os.path.realpath(path))
        root = Path(os.path.realpath(self._root))
        return real.relative_to(root) if real.is_relative_to(root) else None

    def _is_shareable(self, path: Path, listed: set[PurePath]) -> bool:
        """Return whether this really is one of the listed files, of no kind that holds secrets."""
        inside = self._resolved_inside(path)
        if inside is None or inside not in listed:
            return False
        return not may_hold_secrets(inside) and path.is_file()

    def _matching(self, pattern: str) -> list[str]:
        # The star of `fnmatch` crosses folders, so it does the work of "**/".
        pattern = pattern.removeprefix("./").replace("**/", "*").rstrip("/")
        if pattern in ("", "."):
            return self.names
        folder = f"{pattern}/"
        return [name for name in self.names if fnmatch(name, pattern) or name.startswith(folder)]

    def _read_lines(self, name: str) -> list[str] | None:
        """Return a file's lines, or None if it is binary, too large or unreadable."""
        try:
            with (self._root / name).open("rb") as file:
                data = file.read(_LARGEST_FILE_BYTES + 1)
        except OSError:
            return None
        if len(data) > _LARGEST_FILE_BYTES or b"\0" in data:
            return None
        text = data.decode("utf-8-sig", errors="replace")
        return [line.rstrip("\r\n") for line in split_lines(text)]


def _shortened(line: str) -> str:
    return line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]} (the line goes on)"


def _listing(rows: list[str], *, if_empty: str) -> str:
    shown = rows_that_fit(rows[:_ROWS_LISTED])
    if len(rows) > len(shown):
        shown.append("(There are more. Narrow the pattern.)")
    return "\n".join(shown) or if_empty
