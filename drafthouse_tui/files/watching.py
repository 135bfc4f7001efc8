"""Noticing that a file has been saved."""

import asyncio
import time
from collections.abc import AsyncIterator
from math import inf
from pathlib import Path

_RETRY_SECONDS = 2


async def saves_of(path: Path, also_every: float = inf) -> AsyncIterator[None]:
    """Also once as soon as it is watching, so that no save falls in a gap. Given a folder: of any file under it."""
    from watchfiles import awatch

    while True:
        folders, names = await asyncio.to_thread(_places, path)
        try:
            last = None
            async for batch in awatch(
                *folders,
                watch_filter=None,
                recursive=not names,
                step=150,
                rust_timeout=1000,
                yield_on_timeout=True,
            ):
                if (
                    any(not names or name in names for _, name in batch)
                    or last is None
                    or time.monotonic() - last > also_every
                ):
                    yield
                    last = time.monotonic()
        except (OSError, RuntimeError, ValueError):
            # The folder is gone, or the system has no watches left. Then this is a slow poll.
            yield
            await asyncio.sleep(_RETRY_SECONDS)


def _places(path: Path) -> tuple[set[Path], set[str]]:
    """A file is watched through its folder, because many editors save by renaming a new file over the old one."""
    if path.is_dir():
        return {path}, set()
    files = {path.parent.resolve() / path.name, path.resolve()}
    return {file.parent for file in files}, set(map(str, files))
