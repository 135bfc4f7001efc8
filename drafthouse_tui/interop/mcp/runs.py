"""Runs a review for the client, and takes it up again when it has work for the client's seat.

A review is held only while it runs, so that the person can do anything with it afterwards.
"""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from drafthouse_tui.agents.base import Request
from drafthouse_tui.agents.client import SEAT, ClientSeat
from drafthouse_tui.agents.secrets import Redactor
from drafthouse_tui.config.files import load_config
from drafthouse_tui.config.flags import Flags
from drafthouse_tui.debate.state import State
from drafthouse_tui.debate.strategies import STANDARD
from drafthouse_tui.debate.turn_order import budget_stop, has_client_seat, turn_awaiting_client
from drafthouse_tui.engine.session import Session
from drafthouse_tui.engine.start import starting
from drafthouse_tui.engine.start.requests import OpenReview
from drafthouse_tui.git.references import tip_of_main
from drafthouse_tui.interop.mcp.pages import PagedResult
from drafthouse_tui.interop.mcp.snapshots import Snapshot, take_snapshot
from drafthouse_tui.store.history import Step, StepKind
from drafthouse_tui.store.lock import ReviewBusyError, has_writer

_POLL_SECONDS = 0.2
_PATIENCE_SECONDS = 3
"""How long to wait for a process that holds the review only to open it, or for one action."""
_ALREADY_RUNNING = "It is running already. Call follow_review."
_RUNS_ELSEWHERE = (
    "The person has this review running or paused in another process. Call follow_review, "
    "which also gives you any turn of yours once that process lets go."
)


@dataclass
class ClientTurn:
    """Holds a turn that waits for the client, and how much of its prompt the client has had."""

    request: Request
    was_sent_whole: bool = False
    pages: PagedResult | None = None

    @property
    def prompt(self) -> str:
        """Return all that the client has to read."""
        return self.request.prompt.text

    @property
    def was_fetched(self) -> bool:
        """Return whether the client has been sent the whole prompt, at once or page by page."""
        return self.was_sent_whole or (self.pages is not None and not self.pages.unfetched)


class Run:
    """Holds one review as this server knows it. It runs only once it is started or resumed here."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.problem: str | None = None
        """What ended the run, if an error did."""
        self._seat = ClientSeat()
        self._turn: ClientTurn | None = None
        self._running: asyncio.Task[None] | None = None
        self._watching: asyncio.Task[None] | None = None
        self._opening = asyncio.Lock()
        self._commit_dealt_with: str | None = None
        self._snapshot: Snapshot | None = None

    @classmethod
    async def start(cls, create: Callable[[], Session]) -> "Run":
        """Create a review, which blocks, on another thread, and leave it running."""
        seat = ClientSeat()
        session = await _open_for(seat, create)
        run = cls(session.reader.folder)
        run._seat = seat
        run._begin(session)
        return run

    @property
    def is_running(self) -> bool:
        """Return whether this process runs the review, or is about to."""
        return self._opening.locked() or self._holds_review

    @property
    def waiting_turn(self) -> ClientTurn | None:
        """Return the turn that waits for the client, if there is one."""
        request = self._seat.request
        if request is None or self._seat.finished.is_set():
            return None
        if self._turn is None or self._turn.request is not request:
            self._turn = ClientTurn(request)
        return self._turn

    def end_turn(self) -> None:
        """Hand the client's moves to the review."""
        self._seat.finished.set()

    async def resume(self) -> list[str]:
        """Run the review unless some process is doing so, and return what to tell the client."""
        async with self._opening:
            if self._holds_review:
                return [_ALREADY_RUNNING]
            deadline = time.monotonic() + _PATIENCE_SECONDS
            while time.monotonic() < deadline:
                with suppress(ReviewBusyError):
                    session = await _open_for(self._seat, partial(_resumed, self.folder))
                    self._begin(session)
                    return session.notes
            self._commit_dealt_with = None
            snapshot = await self._latest()
            self._watch_if_seated(snapshot.state)
            return [_RUNS_ELSEWHERE]

    async def look(self) -> tuple[Snapshot, bool]:
        """Return how the review stands, and whether it is still going on by itself."""
        # Asked first, so that a review that has just ended is not called stopped a step early.
        was_running = self.is_running
        was_held = has_writer(self.folder)
        snapshot = await self._latest()
        if was_running or self.is_running:
            return snapshot, True
        # A screen may hold a review that has nothing left to do.
        runs_elsewhere = was_held and _has_work(snapshot.state)
        return snapshot, runs_elsewhere or self._should_take_up(snapshot.step)

    async def close(self) -> None:
        """End any call under way, and let go of the review for good."""
        await _cancel(self._watching)
        await _cancel(self._running)

    @property
    def _holds_review(self) -> bool:
        return self._running is not None and not self._running.done()

    async def _latest(self) -> Snapshot:
        snapshot = self._snapshot
        if snapshot is None or snapshot.step.commit != tip_of_main(self.folder):
            snapshot = await asyncio.to_thread(take_snapshot, self.folder)
            self._snapshot = snapshot
        return snapshot

    def _begin(self, session: Session) -> None:
        self.problem = None
        self._running = asyncio.create_task(self._run(session))
        self._watch_if_seated(session.reader.state)

    async def _run(self, session: Session) -> None:
        """Run the review until it stops, and then let go of it."""
        SEAT.set(self._seat)
        try:
            await session.run()
        except Exception as error:
            self.problem = Redactor().clean(str(error))
        finally:
            session.close()
            self._commit_dealt_with = session.reader.steps[-1].commit

    def _watch_if_seated(self, state: State) -> None:
        """Look after a review that no other process can finish. Any other is left to the person."""
        if has_client_seat(state) and self._watching is None:
            self._watching = asyncio.create_task(self._watch())

    async def _watch(self) -> None:
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            commit = tip_of_main(self.folder)
            if commit == self._commit_dealt_with or self.is_running or has_writer(self.folder):
                continue
            try:
                await self._take_up_if_due()
            except ReviewBusyError:
                continue
            except Exception as error:
                self.problem = Redactor().clean(str(error))
                self._commit_dealt_with = commit

    async def _take_up_if_due(self) -> None:
        async with self._opening:
            snapshot = await self._latest()
            if self._should_take_up(snapshot.step):
                open_as_it_is = partial(Session.open, self.folder, write=True)
                session = await _open_for(self._seat, open_as_it_is)
                session.go_on()
                self._begin(session)
            self._commit_dealt_with = snapshot.step.commit

    def _should_take_up(self, step: Step) -> bool:
        """Say whether a step that was made elsewhere calls for the review to go on here."""
        state = step.state
        if self._watching is None or step.commit == self._commit_dealt_with:
            return False
        if turn_awaiting_client(state):
            return True
        return has_client_seat(state) and awaits_resume(step)


def awaits_resume(step: Step) -> bool:
    """Say whether the person's action in this step has left the agents some work."""
    # Another agent's turn that failed, or that the person broke off, is not paid for unasked.
    has_person_acted = step.kind is StepKind.ACTION and not step.state.breakdown
    return has_person_acted and _has_work(step.state)


def _resumed(folder: Path) -> Session:
    """Open a review with its agents as the config has them today, which may mend a failure."""
    return Session.of(starting.prepare(OpenReview(folder, Flags()), load_config()))


def _has_work(state: State) -> bool:
    return not STANDARD.stop(state).value and not budget_stop(state)


async def _open_for(seat: ClientSeat, open_session: Callable[[], Session]) -> Session:
    """Open a review on another thread, with the client in any seat that is kept for one."""
    SEAT.set(seat)
    opening = asyncio.ensure_future(asyncio.to_thread(open_session))
    try:
        return await asyncio.shield(opening)
    except asyncio.CancelledError:
        # The thread cannot be stopped, and the review that it opens would stay locked.
        opening.add_done_callback(_close_if_opened)
        raise


def _close_if_opened(opening: asyncio.Future[Session]) -> None:
    if not opening.exception():
        opening.result().close()


async def _cancel(task: asyncio.Task[None] | None) -> None:
    if task:
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)
