"""Holds a review's one loop. Running by itself and stepping differ only in what they allow."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING

from drafthouse_tui.agents.client import is_client_connected
from drafthouse_tui.audit.ledger import Decided, Stage
from drafthouse_tui.debate.state import State
from drafthouse_tui.debate.strategies import STANDARD, AskSupervisor, Strategies, TakeTurns, Work
from drafthouse_tui.debate.turn_order import Turn, has_client_seat, is_clients_turn
from drafthouse_tui.debate.vocabulary import ENGINE_ACTOR
from drafthouse_tui.engine.progress import Committed, ProgressListener, RunnerChanged
from drafthouse_tui.engine.review import Review
from drafthouse_tui.store.history import Step
from drafthouse_tui.store.record import Record

if TYPE_CHECKING:
    from drafthouse_tui.agents.router import Router
    from drafthouse_tui.engine.run.work import DueWork


class Mode(Enum):
    """Says whether the loop may start new work."""

    RUNNING = auto()
    PAUSED = auto()
    """By the person, who alone ends it."""
    IDLE = auto()
    """Only opened to look at, or a turn failed. A ruling sets it going."""


@dataclass(frozen=True)
class _NoWork:
    """Says why the loop stops."""

    reason: str


@dataclass
class _Hold:
    """Keeps track of what the person does while they work through their decisions."""

    stops_work: bool = False
    """They have begun to rule, so a turn that started now would have only a part of it."""
    steps: list[Step] = field(default_factory=list)
    """Those that would have set the loop going."""


class Runner:
    """Asks the strategies what is due and does it, again and again, under the person's control."""

    def __init__(
        self,
        review: Review,
        emit: ProgressListener,
        mode: Mode = Mode.RUNNING,
        strategies: Strategies = STANDARD,
    ) -> None:
        self.mode = mode
        self.turn: Turn | None = None
        """The turn under way, or the first of several."""
        self.work: Work | None = None
        self._review = review
        self._emit = emit
        self._strategies = strategies
        self._step_allowed = False
        self._hold: _Hold | None = None
        self._wake = asyncio.Event()
        self._has_client = is_client_connected()

    @property
    def has_work(self) -> bool:
        """Return whether it would do anything, were it not paused."""
        state = self._review.state
        if self._strategies.stop(state).value or self._waits_for_client(state):
            return False
        return self._strategies.admit(state, False).value

    @property
    def may_work(self) -> bool:
        """Return whether the person has set it running, or has allowed it a step."""
        return self.mode is Mode.RUNNING or self._step_allowed

    @property
    def is_gathering_rulings(self) -> bool:
        """Return whether the person has begun to rule under a hold, which stops new work."""
        return self._hold is not None and self._hold.stops_work

    @property
    def is_due_to_run(self) -> bool:
        """Return whether `run` would start some work at this moment."""
        return self.may_work and self.has_work and not self.is_gathering_rulings

    def _waits_for_client(self, state: State) -> bool:
        """Say whether the next work is the turn of an MCP client that is not connected here."""
        if self._has_client or not has_client_seat(state):
            return False
        work = self._strategies.route(state).value
        turns = work.turns if isinstance(work, TakeTurns) else ()
        return any(is_clients_turn(state, turn) for turn in turns)

    async def run(self) -> None:
        """Work until nothing is due, a turn fails, the budget is spent, or the person pauses."""
        # They last for the run, since a backend keeps what it has cached from one call to the next.
        routers: dict[str, Router] = {}
        ending = "It was interrupted."
        beginning = f"The loop is {self.mode.name.lower()}."
        await self._review.announce(Decided(stage=Stage.START, reason=beginning))
        try:
            while True:
                decided = await self._review.run(self._decide)
                if isinstance(decided, _NoWork):
                    ending = decided.reason
                    break
                await self._do(decided, routers)
        finally:
            self._review.announce(Decided(stage=Stage.END, reason=ending))
            for router in routers.values():
                await router.close()
        self._emit(RunnerChanged())

    def _decide(self, record: Record) -> "DueWork | _NoWork":
        """Choose the next work, and put the reasons in the ledger. This runs on the git thread."""
        state = record.state
        strategies = self._strategies
        stop = strategies.stop(state)
        if stop.value:
            return _NoWork(stop.reason)
        if self._waits_for_client(state):
            return _NoWork("The next turn is a coding agent's, which takes it over MCP.")
        if self.is_gathering_rulings and not self._step_allowed:
            return _NoWork("The person is still deciding.")
        admitted = strategies.admit(state, not self.may_work)
        record.journal.log(Decided(stage=Stage.ACTIVATION, reason=admitted.reason))
        if not admitted.value:
            return _NoWork(admitted.reason)
        # All that calls agents and reads their replies is loaded only once there is work for it.
        from drafthouse_tui.engine.run.work import DueWork, turn_inputs_for

        routed = strategies.route(state)
        turns = routed.value.turns if isinstance(routed.value, TakeTurns) else ()
        chooser = ENGINE_ACTOR
        if turns and state.routed and not state.routed.fallback:
            chooser = state.routed.actor
        cause = record.journal.log(Decided(stage=Stage.ROUTING, reason=routed.reason, by=chooser))
        return DueWork(
            work=routed.value,
            turn_inputs=turn_inputs_for(routed.value, record),
            cause=cause,
            review=self._review,
            emit=self._emit,
            strategies=strategies,
        )

    async def _do(self, due: "DueWork", routers: dict[str, "Router"]) -> None:
        """Carry the work out. If it does not go well, a running loop becomes idle."""
        self.turn = due.turn
        self.work = due.work
        # Asking the supervisor is a part of the step that it chooses.
        if not isinstance(due.work, AskSupervisor):
            self._step_allowed = False
        went_well = False
        try:
            went_well = await due.carry_out(routers)
        finally:
            self.turn = None
            self.work = None
            if not went_well and self.mode is Mode.RUNNING:
                self.mode = Mode.IDLE

    async def serve(self, run: Callable[[], Awaitable[None]]) -> None:
        """Call `run` now, and whenever the person's controls or rulings may allow work."""
        while True:
            self._wake.clear()
            await run()
            await self._wake.wait()

    def pause(self) -> None:
        """Start no new work. The turn under way has been paid for, so it finishes."""
        self._set(Mode.PAUSED)

    def make_idle(self) -> None:
        """Become idle, and withdraw any step that was allowed. A ruling sets it going again."""
        self._step_allowed = False
        self._set(Mode.IDLE)

    def go_on(self) -> None:
        """Run by itself again, after a pause or a failure."""
        self._set(Mode.RUNNING)

    def step(self) -> None:
        """Take one turn, or finish the one under way, and then pause."""
        self._step_allowed = self.turn is None and self.has_work
        self._set(Mode.PAUSED)

    def hold(self) -> None:
        """Let the person's rulings gather. Until the first of them, the loop goes on as it was."""
        if self._hold is None:
            self._hold = _Hold()

    def release(self) -> None:
        """End a hold, and set an idle loop going if what was done under it still stands."""
        hold = self._hold
        if hold is None:
            return
        self._hold = None
        is_earned = any(self._still_stands(step) for step in hold.steps)
        self._wake_up(sets_going=is_earned)

    def retry(self) -> None:
        """Try a failed turn again: as one step if the person has paused, and otherwise run on."""
        if self.mode is Mode.PAUSED:
            self.step()
        else:
            self.go_on()

    async def act(
        self, action: Callable[[Record], Step | None], *, sets_going: bool = False
    ) -> Step | None:
        """Commit something that the person did, without waiting for the turn under way.

        With `sets_going`, an idle loop then runs. A paused one stays paused, and a held one waits
        for its release.
        """
        # The loop may look for work as soon as the commit is made, before this goes on.
        if self._hold and sets_going:
            self._hold.stops_work = True
        if step := await self._review.run(action):
            self._emit(Committed(step))
        if self._hold and sets_going and step:
            self._hold.steps.append(step)
        self._wake_up(sets_going=sets_going and self._hold is None)
        return step

    def _still_stands(self, step: Step) -> bool:
        """Say whether the person has not taken back what they did in a step."""
        first = step.entries[0]
        point = self._review.state.points.get(first.point_id or "")
        return point is None or first.event not in point.taken_back

    def _wake_up(self, *, sets_going: bool) -> None:
        starts = sets_going and self.mode is Mode.IDLE
        self._set(Mode.RUNNING if starts else self.mode)

    def _set(self, mode: Mode) -> None:
        self.mode = mode
        self._wake.set()
        self._emit(RunnerChanged())
