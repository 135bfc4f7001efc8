"""Finds the files under a folder that could be reviewed."""

import os
import time
from collections import deque
from contextlib import suppress
from pathlib import Path

SPEC_SUFFIXES = (".md", ".markdown", ".mdx", ".rst", ".rest", ".adoc", ".asciidoc", ".txt")
# These folders hold other people's files, or generated ones.
_SKIPPED_FOLDERS = ("node_modules", "venv", "site-packages", "__pycache__", "target", "vendor")
# The one hidden folder in which people keep designs.
_KIRO_FOLDER = ".kiro"
_SEARCH_SECONDS = 1


def spec_files(top: Path) -> list[tuple[Path, float]]:
    """Return each file that could be a spec, with the time it was saved, latest first.

    The search has a time limit, so in a huge tree only the nearest are found.
    """
    saved: dict[Path, float] = {}
    folders = deque([top])
    deadline = time.monotonic() + _SEARCH_SECONDS
    while folders and time.monotonic() <= deadline:
        with suppress(OSError), os.scandir(folders.popleft()) as entries:
            for entry in entries:
                if entry.name.startswith(".") and entry.name != _KIRO_FOLDER:
                    continue
                if entry.is_dir(follow_symlinks=False) and entry.name not in _SKIPPED_FOLDERS:
                    folders.append(Path(entry.path))
                elif entry.name.lower().endswith(SPEC_SUFFIXES) and entry.is_file():
                    saved[Path(entry.path)] = entry.stat().st_mtime
    latest_first = sorted(saved, key=lambda path: saved[path], reverse=True)
    return [(path, saved[path]) for path in latest_first]
