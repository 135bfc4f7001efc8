"""Notices when the person's own files have changes that the review has not taken in."""

import asyncio
from dataclasses import dataclass, field
from pathlib import Path

from textual.worker import Worker

from drafthouse_tui.engine.session import Session
from drafthouse_tui.files.watching import saves_of
from drafthouse_tui.spec.merging.carrying import changed_documents
from drafthouse_tui.text import one_line
from drafthouse_tui.tui.services.jobs import Jobs

_MOST_NAMED = 3


@dataclass
class OwnFileWatcher:
    """Watches each document of the design. A review of a git ref or of stdin has none to watch."""

    session: Session
    jobs: Jobs
    changed: list[str] = field(default_factory=list)
    """The names of the documents that have such changes."""
    _worker: Worker[None] | None = None

    @property
    def news(self) -> str:
        """Return a sentence that says what has changed, or nothing if nothing has."""
        names = [one_line(name or self.session.reader.spec_label) for name in self.changed]
        if len(names) > _MOST_NAMED:
            return f"{len(names)} of your files have changed."
        if len(names) > 1:
            return f"Your files {', '.join(names[:-1])} and {names[-1]} have changed."
        return f"Your file, {names[0]}, has changed." if names else ""

    def start(self) -> None:
        """Watch the documents that the design has at this moment, in place of any others."""
        if self._worker:
            self._worker.cancel()
        original = self.session.manifest.original
        if original.path and not original.reference:
            paths = [Path(file.path) for file in original.files.values()]
            self._worker = self.jobs.start(self._watch(paths), "original")

    async def check(self) -> None:
        """Bring `changed` up to date."""
        taken_in, in_file = await self.session.reader.own_file_texts()
        # A file that is missing or blank, as it is midway through some saves, has nothing to offer.
        self.changed = [] if in_file is None else changed_documents(taken_in, in_file)
        if in_file is None and self.session.reader.state.settings.author_revises:
            self.changed = await asyncio.to_thread(self._deleted_documents)
        self.jobs.redraw_bars()

    def _deleted_documents(self) -> list[str]:
        """Return the documents that are gone while others are left, which makes a new draft."""
        files = self.session.manifest.original.files
        gone = [name for name, file in files.items() if not Path(file.path).exists()]
        return gone if len(gone) < len(files) else []

    async def _watch(self, paths: list[Path]) -> None:
        async for _ in saves_of(*paths):
            await self.check()
