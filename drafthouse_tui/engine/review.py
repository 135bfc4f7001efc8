"""A record for async clients. One thread does all of its work, which also puts every change in one order."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from drafthouse_tui.audit.ledger import Line
from drafthouse_tui.config.manifest import Manifest, Setup
from drafthouse_tui.debate.state import State
from drafthouse_tui.files.watching import saves_of
from drafthouse_tui.spec.document import Document
from drafthouse_tui.store.history import History, Step
from drafthouse_tui.store.record import Record

# No file changes when a writer goes away.
_LOOK_SECONDS = 5
_T = TypeVar("_T")


class Review(History):
    def __init__(self, record: Record) -> None:
        self._record = record
        self._git_thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="git")

    @property
    def id(self) -> str:
        return self._record.folder.name

    @property
    def folder(self) -> Path:
        return self._record.folder

    @property
    def manifest(self) -> Manifest:
        return self._record.manifest

    @property
    def steps(self) -> Sequence[Step]:
        return self._record.steps

    @property
    def state(self) -> State:
        return self._record.state

    @property
    def setup(self) -> Setup:
        return self._record.manifest.setup

    @property
    def why_read_only(self) -> str | None:
        return None if self.writable else self._record.why_read_only

    async def growth(self) -> AsyncIterator[bool]:
        """For a review that is read-only here: each time that it may have grown, whether it is still running."""
        async for _ in saves_of(self._record.watch_path, also_every=_LOOK_SECONDS):
            await self.run(lambda record: record.catch_up())
            yield await self.run(lambda record: record.is_running)

    @property
    def writable(self) -> bool:
        return self._record.writable

    async def document_at(self, step: Step) -> Document:
        return await self.run(lambda record: record.document_at(step))

    def announce(self, line: Line) -> asyncio.Future[int]:
        """Tell the audit's listeners. It gives the line's number in the ledger."""
        return self.run(lambda record: record.journal.log(line))

    def run(self, job: Callable[[Record], _T]) -> asyncio.Future[_T]:
        """The job is carried out even if its caller is cancelled: what was paid for is always committed."""
        return asyncio.shield(asyncio.wrap_future(self._git_thread.submit(self._do, job)))

    def _do(self, job: Callable[[Record], _T]) -> _T:
        if self._record.writable:
            self._record.catch_up()
        return job(self._record)

    def finish(self) -> None:
        """Wait for every job that was handed in."""
        self._git_thread.shutdown()

    def close(self) -> None:
        self.finish()
        self._record.close()
