"""Noticing that a file has been saved."""

import asyncio
from collections.abc import AsyncIterator
from pathlib import Path

_RETRY_SECONDS = 2


async def saves_of(path: Path) -> AsyncIterator[None]:
    """Also once as soon as it is watching, so that no save falls in a gap.

    It watches the folder, because many editors save by renaming a new file over the old one.
    """
    from watchfiles import awatch

    while True:
        paths = await asyncio.to_thread(lambda: {path.parent.resolve() / path.name, path.resolve()})
        names = {str(known) for known in paths}
        try:
            changes = awatch(
                *{known.parent for known in paths},
                watch_filter=lambda _, name, names=names: name in names,  # type: ignore[misc]
                recursive=False,
                step=150,
                rust_timeout=1000,
                yield_on_timeout=True,
            )
            started = False
            async for batch in changes:
                if batch or not started:
                    yield
                started = True
        except (OSError, RuntimeError, ValueError):
            # The folder is gone, or the system has no watches left. Then this is a slow poll.
            yield
            await asyncio.sleep(_RETRY_SECONDS)
