"""The turn loop. Running by itself and stepping are the same loop, with a different allowance."""

import asyncio
from collections.abc import Callable
from enum import Enum, auto

from drafthouse_tui.agents.router import Router
from drafthouse_tui.debate.routing import Turn, budget_stop, next_turn
from drafthouse_tui.engine.history import Step
from drafthouse_tui.engine.notices import Committed, Listener, RunnerChanged
from drafthouse_tui.engine.record import Record
from drafthouse_tui.engine.review import Review
from drafthouse_tui.engine.turn import TurnTaker
from drafthouse_tui.protocol.prompts import Brief


class Mode(Enum):
    RUNNING = auto()
    PAUSED = auto()
    """By the person, who alone ends it."""
    HELD = auto()
    """Only opened to look at, or a turn failed. A ruling sets it going."""


class Runner:
    def __init__(self, review: Review, tell: Listener, mode: Mode = Mode.RUNNING) -> None:
        self.mode = mode
        self.turn: Turn | None = None
        """The one under way."""
        self._review = review
        self._tell = tell
        self._step_allowed = False
        self._wake = asyncio.Event()

    async def run(self) -> None:
        """Take turns until none is due, one fails, the budget is spent, or the person pauses."""
        router = Router(self._review.setup.key_variables)
        try:
            while (self.mode is Mode.RUNNING or self._step_allowed) and (brief := await self._review.run(_next_brief)):
                await self._take(router, brief)
        finally:
            await router.close()
        self._tell(RunnerChanged())

    async def _take(self, router: Router, brief: Brief) -> None:
        self.turn, self._step_allowed, completed = brief.turn, False, False
        try:
            completed = await TurnTaker(self._review, router, brief, self._tell).take()
        finally:
            self.turn = None
            if not completed and self.mode is Mode.RUNNING:
                self.mode = Mode.HELD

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
        self._set(Mode.HELD)

    def go_on(self) -> None:
        self._set(Mode.RUNNING)

    def step(self) -> None:
        """Take one turn, or finish the one under way, and then pause."""
        self._step_allowed = self.turn is None and next_turn(self._review.state) is not None
        self._set(Mode.PAUSED)

    def retry(self) -> None:
        if self.mode is Mode.PAUSED:
            self.step()
        else:
            self.go_on()

    async def act(self, action: Callable[[Record], Step | None], *, sets_going: bool = False) -> Step | None:
        """Commit something that the person did. It does not wait for the turn under way."""
        if step := await self._review.run(action):
            self._tell(Committed(step))
        self._set(Mode.RUNNING if sets_going and self.mode is Mode.HELD else self.mode)
        return step

    def _set(self, mode: Mode) -> None:
        self.mode = mode
        self._wake.set()
        self._tell(RunnerChanged())


def _next_brief(record: Record) -> Brief | None:
    turn = next_turn(record.state)
    return None if turn is None or budget_stop(record.state) else record.brief(turn)
