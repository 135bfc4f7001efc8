"""Notices when a file has been saved."""

import asyncio
import time
from collections.abc import AsyncIterator, Sequence
from math import inf
from pathlib import Path
from typing import NamedTuple

_RETRY_SECONDS = 2
_QUIET_MILLISECONDS = 150
"""Changes that come closer together than this count as one save."""
_WAKE_MILLISECONDS = 1000
"""How often the watcher reports back when nothing has changed."""


class _Watched(NamedTuple):
    """Says which folders to watch, and which changes in them matter."""

    folders: set[Path]
    files: set[str]
    """Empty if every file under the folders matters."""


async def saves_of(*paths: Path, also_every: float = inf) -> AsyncIterator[None]:
    """Yield each time that one of these files is saved, or any file under a single folder.

    It also yields as soon as it is watching, so that no save falls in a gap, and whenever
    `also_every` seconds have passed without one.
    """
    from watchfiles import awatch

    while True:
        watched = await asyncio.to_thread(_what_to_watch, paths)
        try:
            last_yield = None
            async for changes in awatch(
                *watched.folders,
                watch_filter=None,
                recursive=not watched.files,
                step=_QUIET_MILLISECONDS,
                rust_timeout=_WAKE_MILLISECONDS,
                yield_on_timeout=True,
            ):
                is_saved = any(not watched.files or file in watched.files for _, file in changes)
                is_due = last_yield is None or time.monotonic() - last_yield > also_every
                if is_saved or is_due:
                    yield
                    last_yield = time.monotonic()
        except (OSError, RuntimeError, ValueError):
            # The folder is gone, or the system has no watches left. Then this is a slow poll.
            yield
            await asyncio.sleep(_RETRY_SECONDS)


def _what_to_watch(paths: Sequence[Path]) -> _Watched:
    if len(paths) == 1 and paths[0].is_dir():
        return _Watched(folders=set(paths), files=set())
    # A file is watched through its folder, because many editors save by renaming a new file over
    # the old one. If it is a symlink, either the link or its target may be replaced.
    files = {path.parent.resolve() / path.name for path in paths}
    files |= {path.resolve() for path in paths}
    return _Watched(folders={file.parent for file in files}, files={str(file) for file in files})
