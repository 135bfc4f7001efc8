"""Lets the engine's async code read and write a stored review."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from drafthouse_tui.audit.ledger import Line
from drafthouse_tui.config.manifest import Manifest, Setup
from drafthouse_tui.engine.reader import Reader
from drafthouse_tui.store.lock import Holder, can_lock, holder_of
from drafthouse_tui.store.record import Record

_T = TypeVar("_T")


class Review(Reader):
    """Wraps a `Record`, which blocks, so that async code can add to it.

    One thread does all of the record's work, which also puts every change in one order. This is
    for the engine: clients act through `engine.session.Session`.
    """

    def __init__(self, record: Record, *, only_looks: bool = False) -> None:
        super().__init__(record)
        self._record = record
        self.may_hold = record.writable or _may_take_lock(record, only_looks=only_looks)
        """Whether this process holds the review, or may once no other does."""
        self.other_holder: Holder | None = None if record.writable else holder_of(record.folder)
        """The process that held the review at the last look, unless it was this one."""
        self.costs_under_way: dict[object, float] = {}
        """The dollars that each call has cost so far, until it ends and goes on record."""

    def dollars_left(self) -> float | None:
        """Return what is left of the budget at this moment, or None if there is no budget."""
        budget = self.state.settings.budget_usd
        if budget is None:
            return None
        return budget - self.state.known_cost - sum(self.costs_under_way.values())

    @property
    def manifest(self) -> Manifest:
        """Return where the spec came from, and who reviews it."""
        return self._record.manifest

    @property
    def setup(self) -> Setup:
        """Return the agents and limits that the review runs with."""
        return self._record.manifest.setup

    @property
    def holds_lock(self) -> bool:
        """Return whether this process is the review's writer at this moment."""
        return self._record.writable

    @property
    def is_behind(self) -> bool:
        """Return whether another process has made a commit that has not been taken in."""
        return self._record.is_behind

    @property
    def writable(self) -> bool:
        """Return whether the person can act on the review, here or through its holder."""
        holder = self.other_holder
        return self.may_hold and (holder is None or holder.takes_requests)

    @property
    def why_read_only(self) -> str | None:
        """Return why the person cannot act on the review, or None if they can."""
        if self.writable:
            return None
        if self._record.is_foreign:
            return self._record.why_read_only
        if self.may_hold and self.other_holder:
            return (
                f"This review is held by {self.other_holder.name}, an older version that takes no "
                "actions from elsewhere. Act there, or here once it has stopped."
            )
        if can_lock(self.folder):
            return "This review was opened read-only."
        return f"Cannot write to {self.folder}, so the review is read-only. Check its permissions."

    def announce(self, line: Line) -> asyncio.Future[int]:
        """Add a line to the ledger, tell the audit's listeners, and return the line's number."""
        return self.run(lambda record: record.journal.log(line))

    def run(self, job: Callable[[Record], _T]) -> asyncio.Future[_T]:
        """Give the record to a job on the git thread, and return the job's result.

        The job is carried out even if its caller is cancelled, so that what was paid for is
        always committed.
        """
        return self._submit(lambda: job(self._record))

    def _run_job(self, job: Callable[[], _T]) -> _T:
        # The person may have made a commit of their own in the review's folder.
        if self._record.writable:
            self._record.catch_up()
        return job()


def _may_take_lock(record: Record, *, only_looks: bool) -> bool:
    return not only_looks and not record.is_foreign and can_lock(record.folder)
