"""Lets async code look at a review without blocking."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple, TypeVar

from drafthouse_tui.debate.state import State
from drafthouse_tui.files.watching import saves_of
from drafthouse_tui.spec.document import Document
from drafthouse_tui.store.history import Step
from drafthouse_tui.store.labels import spec_label_of
from drafthouse_tui.store.source import ReviewSource

# No file changes when a writer goes away, so watching alone would never notice that.
_POLL_SECONDS = 5
_T = TypeVar("_T")


class OwnFileTexts(NamedTuple):
    """Holds the person's file as the review last took it in, and as it stands."""

    taken_in: str
    in_file: str | None
    """None if the file is gone, blank or unreadable."""


class Reader:
    """Wraps a `ReviewSource`, which blocks, and does all of its work on one thread.

    That thread is called the git thread. Properties read memory only, so they need no `await`.
    """

    def __init__(self, source: ReviewSource) -> None:
        self._source = source
        self._git_thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="git")

    @property
    def id(self) -> str:
        """Return the name by which commands find the review."""
        return self._source.folder.name

    @property
    def folder(self) -> Path:
        """Return the folder that holds the review."""
        return self._source.folder

    @property
    def spec_label(self) -> str:
        """Return the spec's name as people see it, which may include its folder."""
        return spec_label_of(self._source)

    @property
    def steps(self) -> Sequence[Step]:
        """Return the review's history so far, oldest step first."""
        return self._source.steps

    @property
    def state(self) -> State:
        """Return the state of the debate after the last step."""
        return self._source.state

    @property
    def writable(self) -> bool:
        """Return whether the person can act on the review from this process."""
        return False

    @property
    def why_read_only(self) -> str | None:
        """Return why the person cannot act on the review, or None if they can."""
        return None if self.writable else self._source.why_read_only

    async def document_at(self, step: Step) -> Document:
        """Return the working copy at a step, parsed into sections."""
        return await self._submit(lambda: self._source.document_at(step))

    async def spec_at(self, step: Step) -> str:
        """Return the text of the working copy at a step."""
        return await self._submit(lambda: self._source.spec_at(step))

    async def own_file_texts(self) -> OwnFileTexts:
        """Return the two texts that tell whether the person has changed their own file."""
        source = self._source
        return await self._submit(
            lambda: OwnFileTexts(source.original_text(), source.text_in_file())
        )

    async def is_running_elsewhere(self) -> bool:
        """Return whether another process is still adding to the review."""
        return await self._submit(lambda: self._source.is_running)

    async def follow(self) -> AsyncIterator[bool]:
        """Catch up whenever another process may have written, and yield whether it still runs."""
        async for _ in saves_of(self._source.watch_path, also_every=_POLL_SECONDS):
            await self._submit(self._source.catch_up)
            yield await self.is_running_elsewhere()

    def finish(self) -> None:
        """Wait for every job that was handed to the git thread. It takes no more after that."""
        self._git_thread.shutdown()

    def close(self) -> None:
        """Wait for every job, and then close the source."""
        self.finish()
        self._source.close()

    def _submit(self, job: Callable[[], _T]) -> asyncio.Future[_T]:
        """Run a job on the git thread, to its end even if the caller is cancelled."""
        future = self._git_thread.submit(self._run_job, job)
        return asyncio.shield(asyncio.wrap_future(future))

    def _run_job(self, job: Callable[[], _T]) -> _T:
        return job()
