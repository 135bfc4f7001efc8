"""Imports what a call needs without holding up the screen."""

import asyncio
from importlib import import_module


async def import_on_thread(*modules: str) -> None:
    """Import modules while the screen goes on answering keys. An SDK takes seconds to import."""
    for module in modules:
        await asyncio.to_thread(import_module, module)
