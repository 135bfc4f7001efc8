"""Takes and gives up a review's lock as it is needed, and gets each action to whoever holds it."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress

from drafthouse_tui.debate.turn_order import has_client_seat
from drafthouse_tui.engine.progress import CaughtUp, ProgressListener, RunnerChanged
from drafthouse_tui.engine.review import Review
from drafthouse_tui.engine.run.runner import Mode, Runner
from drafthouse_tui.engine.sharing import receiving, sending
from drafthouse_tui.engine.sharing.actions import Action
from drafthouse_tui.errors import DraftHouseError, InputError
from drafthouse_tui.store.history import Step
from drafthouse_tui.store.lock import ReviewBusyError, holder_of
from drafthouse_tui.store.record import Record

_POLL_SECONDS = 0.2


class Access:
    """Stands between a session and its review's lock.

    While it runs or serves the review, it also takes the requests of other processes.
    """

    def __init__(self, review: Review, runner: Runner, emit: ProgressListener) -> None:
        self._review = review
        self._runner = runner
        self._emit = emit
        self._holds_lock = review.holds_lock
        """As it will be once the jobs that were given to the git thread are done."""
        self._users = 0
        self._keeps_lock = False

    async def perform(self, action: Action) -> Step | None:
        """Have an action committed, by this process or by the one that holds the review."""
        with self._keeping_lock():
            if await self._try_lock():
                return await self._runner.act(action.carry_out, sets_going=action.sets_going)
            return await self._hand_over(action)

    @asynccontextmanager
    async def holding(self) -> AsyncIterator[None]:
        """Hold the lock for work that no other process can do, or raise `ReviewBusyError`."""
        with self._keeping_lock():
            if not await self._try_lock():
                raise self._busy_error()
            yield

    def keep_until_closed(self) -> None:
        """Do not give up the lock any more when the loop is idle."""
        self._keeps_lock = True

    def require_free(self) -> None:
        """Raise `ReviewBusyError` if another process held the review at the last look."""
        if self._review.other_holder:
            raise self._busy_error()

    async def run(self) -> None:
        """Hold the review, and work until the loop stops."""
        async with self.holding():
            while True:
                async with _polling(self._answer_requests):
                    await self._runner.run()
                # A request may have come in while the loop was winding up.
                await self._answer_requests()
                if not self._runner.is_due_to_run:
                    return

    async def serve(self) -> None:
        """Run whenever the person allows it, and otherwise follow the review, until cancelled."""
        async with _polling(self._keep_up):
            await self._runner.serve(self._run_if_possible)

    async def _run_if_possible(self) -> None:
        if not (self._holds_lock or self._runner.may_work):
            return
        try:
            async with self.holding():
                await self._runner.run()
        except ReviewBusyError:
            # Another process got there first, and this one follows it.
            self._runner.make_idle()

    async def _keep_up(self) -> None:
        if self._holds_lock:
            await self._answer_requests()
            await self._let_go_if_idle()
        # In the middle of taking the lock, this process would seem to be another holder.
        elif not self._users:
            self._look_at_holder()
            if self._review.is_behind:
                await self._catch_up(Record.catch_up)

    async def _answer_requests(self) -> None:
        await receiving.answer_requests(self._review.folder, self._runner)

    async def _let_go_if_idle(self) -> None:
        """Give up the lock while the review is only looked at, so that others can run it."""
        runner = self._runner
        if self._users or self._keeps_lock or runner.is_gathering_rulings:
            return
        # The MCP server goes on with such a review, and so must be able to take it.
        is_for_client = has_client_seat(self._review.state) and not runner.has_work
        if is_for_client and runner.mode is Mode.RUNNING:
            runner.make_idle()
        if runner.mode is Mode.IDLE:
            self._holds_lock = False
            await self._review.run(Record.release_lock)

    async def _hand_over(self, action: Action) -> Step | None:
        if reason := self._review.why_read_only:
            raise InputError(reason)
        request = sending.new_request(action)
        try:
            was_carried_out = await sending.send(request, self._review.folder, self._try_lock)
        except sending.UnansweredError:
            # The holder may have made the commit, and only failed to say so.
            await self._catch_up(Record.catch_up)
            if step := await self._review.run(request.step_in):
                return step
            raise
        if not was_carried_out:
            return await self._runner.act(request.carry_out_once, sets_going=action.sets_going)
        await self._catch_up(Record.catch_up)
        return await self._review.run(request.step_in)

    async def _try_lock(self) -> bool:
        """Take the lock unless another process has it, and return whether this one now does."""
        if not self._holds_lock:
            with suppress(ReviewBusyError):
                await self._catch_up(Record.take_lock)
                self._holds_lock = True
            self._look_at_holder()
        return self._holds_lock

    async def _catch_up(self, job: Callable[[Record], None]) -> None:
        """Run a job that may take in the commits of others, and tell the listeners if it did."""
        before = self._review.steps
        await self._review.run(job)
        if self._review.steps is not before:
            self._emit(CaughtUp())

    def _look_at_holder(self) -> None:
        holder = None if self._review.holds_lock else holder_of(self._review.folder)
        if holder != self._review.other_holder:
            self._review.other_holder = holder
            self._emit(RunnerChanged())

    def _busy_error(self) -> ReviewBusyError:
        holder = self._review.other_holder
        return ReviewBusyError(
            f"This review is held by {holder.name if holder else 'another process'}. Your rulings, "
            "points, comments and edits reach it from here, but only that process can do this. "
            "Do it there, or here once it has stopped."
        )

    @contextmanager
    def _keeping_lock(self) -> Iterator[None]:
        self._users += 1
        try:
            yield
        finally:
            self._users -= 1


@asynccontextmanager
async def _polling(look: Callable[[], Awaitable[None]]) -> AsyncIterator[None]:
    """Call a function again and again, for the length of an `async with` block."""

    async def poll() -> None:
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            # A review that cannot be read at this moment says so when the person next acts on it.
            with suppress(DraftHouseError):
                await look()

    task = asyncio.create_task(poll())
    try:
        yield
    finally:
        task.cancel()
        if task.done() and not task.cancelled():
            task.result()
