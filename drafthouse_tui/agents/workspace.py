"""Sets up what a coding agent needs around one run: an empty folder, and our tools."""

import shutil
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from drafthouse_tui.agents.imports import import_on_thread

if TYPE_CHECKING:
    from drafthouse_tui.agents.tools.toolbox import Toolbox

SERVER_NAME = "review"
"""What a coding agent calls the MCP server that has our tools."""


@contextmanager
def own_folder(folder: Path) -> Iterator[Path]:
    """Make a folder for one run, and remove it afterwards. The agent is to run in `folder`/run.

    It is empty, so that no project can supply settings, hooks or servers. The `.git` ends a search
    of its parents.
    """
    shutil.rmtree(folder, ignore_errors=True)
    try:
        folder.mkdir(mode=0o700, parents=True)
        (folder / "run" / ".git").mkdir(parents=True)
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


@asynccontextmanager
async def served_tools(toolbox: "Toolbox | None") -> AsyncIterator[list[str] | None]:
    """Serve an emptied toolbox over MCP, and yield the command that connects to it, if any."""
    if toolbox is None:
        yield None
        return
    toolbox.clear()
    await import_on_thread("drafthouse_tui.agents.tools.server")
    from drafthouse_tui.agents.tools.server import serve_tools

    async with serve_tools(toolbox) as command:
        yield command
