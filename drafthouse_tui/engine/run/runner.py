"""The one loop. Running by itself and stepping differ only in what they allow."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from enum import Enum, auto

from drafthouse_tui.agents.router import Router
from drafthouse_tui.audit.ledger import Decided, Stage
from drafthouse_tui.debate.strategies import (
    STANDARD,
    Advise,
    AskJudge,
    AskSupervisor,
    Strategies,
    TakeTurns,
    Work,
)
from drafthouse_tui.debate.turn_order import Turn
from drafthouse_tui.debate.vocabulary import ENGINE_ACTOR, Role
from drafthouse_tui.engine.progress import Committed, ProgressListener, RunnerChanged
from drafthouse_tui.engine.review import Review
from drafthouse_tui.engine.run.call import key_of
from drafthouse_tui.engine.run.consultations import Consultations
from drafthouse_tui.engine.run.turn import TurnTaker, turn_input_for
from drafthouse_tui.protocol.prompts import TurnInput
from drafthouse_tui.store.history import Step
from drafthouse_tui.store.record import Record


class Mode(Enum):
    RUNNING = auto()
    PAUSED = auto()
    """By the person, who alone ends it."""
    IDLE = auto()
    """Only opened to look at, or a turn failed. A ruling sets it going."""


class Runner:
    def __init__(
        self,
        review: Review,
        emit: ProgressListener,
        mode: Mode = Mode.RUNNING,
        strategies: Strategies = STANDARD,
    ) -> None:
        self.mode = mode
        self.turn: Turn | None = None
        """The one under way, or the first of several."""
        self.work: Work | None = None
        self._review = review
        self._emit = emit
        self._strategies = strategies
        self._step_allowed = False
        self._wake = asyncio.Event()

    @property
    def has_work(self) -> bool:
        """Whether it would do anything, were it not paused."""
        state = self._review.state
        return not self._strategies.stop(state).value and self._strategies.admit(state, False).value

    async def run(self) -> None:
        """Work until nothing is due, a turn fails, the budget is spent, or the person pauses."""
        # One for each seat, since a backend keeps what it has cached from one call to the next.
        routers: dict[str, Router] = defaultdict(lambda: Router(self._review.setup.key_variables))
        ending = "It was interrupted."
        await self._review.announce(
            Decided(stage=Stage.START, reason=f"The loop is {self.mode.name.lower()}.")
        )
        try:
            while not isinstance(plan := await self._review.run(self._plan), str):
                await self._do(*plan, routers)
            ending = plan
        finally:
            self._review.announce(Decided(stage=Stage.END, reason=ending))
            for router in routers.values():
                await router.close()
        self._emit(RunnerChanged())

    def _plan(self, record: Record) -> tuple[Work, list[TurnInput], int] | str:
        """On the git thread: the work, its briefs and the decision's line in the ledger, or else why there is none."""
        state = record.state
        strategies = self._strategies
        if (stop := strategies.stop(state)).value:
            return stop.reason
        admitted = strategies.admit(state, self.mode is not Mode.RUNNING and not self._step_allowed)
        record.journal.log(Decided(stage=Stage.ACTIVATION, reason=admitted.reason))
        if not admitted.value:
            return admitted.reason
        routed = strategies.route(state)
        turns = routed.value.turns if isinstance(routed.value, TakeTurns) else ()
        by = (
            state.routed.actor
            if state.routed and turns and not state.routed.fallback
            else ENGINE_ACTOR
        )
        cause = record.journal.log(Decided(stage=Stage.ROUTING, reason=routed.reason, by=by))
        return routed.value, [turn_input_for(turn, record) for turn in turns], cause

    async def _do(
        self,
        work: Work,
        turn_inputs: Sequence[TurnInput],
        cause: int,
        routers: Mapping[str, Router],
    ) -> None:
        role = Role.SUPERVISOR if isinstance(work, AskSupervisor) else Role.JUDGE
        went_well = False
        self.turn = (
            turn_inputs[0].turn if turn_inputs else Turn(role, max(1, self._review.state.round))
        )
        # Asking the supervisor is a part of the step that it chooses.
        self._step_allowed = self._step_allowed and isinstance(work, AskSupervisor)
        self.work, consultations = work, Consultations(self._review, self._emit, role)
        try:
            match work:
                case AskSupervisor(candidates):
                    await consultations.pick(candidates, cause)
                case AskJudge():
                    await consultations.judge_round(cause)
                case Advise(point_id):
                    await consultations.advise(point_id, cause)
            went_well = not turn_inputs or await self._take_turns(turn_inputs, cause, routers)
        finally:
            self.turn = self.work = None
            if not went_well and self.mode is Mode.RUNNING:
                self.mode = Mode.IDLE

    async def _take_turns(
        self, turn_inputs: Sequence[TurnInput], cause: int, routers: Mapping[str, Router]
    ) -> bool:
        takers = [
            TurnTaker(self._review, routers[key_of(b.turn)], b, self._emit, self._strategies)
            for b in turn_inputs
        ]
        if len(takers) == 1:
            return await takers[0].take(cause)
        # Every member is heard out, whatever becomes of the others.
        results = await asyncio.gather(
            *(taker.take(cause, hold=True) for taker in takers), return_exceptions=True
        )
        for result in results:
            if isinstance(result, BaseException):
                raise result
        for committed in await self._review.run(
            lambda record: [taker.release(record) for taker in takers]
        ):
            if committed:
                self._emit(committed)
        return all(results)

    async def serve(self) -> None:
        """Run, and run again whenever the person's controls or rulings allow it."""
        while True:
            self._wake.clear()
            await self.run()
            await self._wake.wait()

    def pause(self) -> None:
        """The turn under way has been paid for, so it finishes."""
        self._set(Mode.PAUSED)

    def hold(self) -> None:
        self._step_allowed = False
        self._set(Mode.IDLE)

    def go_on(self) -> None:
        self._set(Mode.RUNNING)

    def step(self) -> None:
        """Take one turn, or finish the one under way, and then pause."""
        self._step_allowed = self.turn is None and self.has_work
        self._set(Mode.PAUSED)

    def retry(self) -> None:
        if self.mode is Mode.PAUSED:
            self.step()
        else:
            self.go_on()

    async def act(
        self, action: Callable[[Record], Step | None], *, sets_going: bool = False
    ) -> Step | None:
        """Commit something that the person did. It does not wait for the turn under way."""
        if step := await self._review.run(action):
            self._emit(Committed(step))
        self._set(Mode.RUNNING if sets_going and self.mode is Mode.IDLE else self.mode)
        return step

    def _set(self, mode: Mode) -> None:
        self.mode = mode
        self._wake.set()
        self._emit(RunnerChanged())
