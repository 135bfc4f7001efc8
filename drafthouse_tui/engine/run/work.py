"""Carries out one piece of the loop's work: a turn, a panel's turns or a consultation."""

import asyncio
from dataclasses import dataclass

from drafthouse_tui.agents.registry import declaration_of
from drafthouse_tui.agents.router import Router
from drafthouse_tui.debate.strategies import (
    Advise,
    AskJudge,
    AskSupervisor,
    Strategies,
    TakeTurns,
    Work,
)
from drafthouse_tui.debate.turn_order import Turn
from drafthouse_tui.debate.vocabulary import Role
from drafthouse_tui.engine.progress import ProgressListener
from drafthouse_tui.engine.review import Review
from drafthouse_tui.engine.run.caller import Caller, key_of
from drafthouse_tui.engine.run.consultations import Consultations
from drafthouse_tui.engine.run.turn import TurnTaker, turn_input_for
from drafthouse_tui.protocol.prompts import TurnInput
from drafthouse_tui.store.record import Record

_ALL_APIS = "apis"


def turn_inputs_for(work: Work, record: Record) -> list[TurnInput]:
    """Return what each turn of the work starts from. This belongs on the git thread."""
    turns = work.turns if isinstance(work, TakeTurns) else ()
    return [turn_input_for(turn, record) for turn in turns]


@dataclass(frozen=True, kw_only=True)
class DueWork:
    """Holds what the loop has decided to do next, and does it."""

    work: Work
    turn_inputs: list[TurnInput]
    """One for each turn to take. A consultation has none."""
    cause: int
    """The number of the decision's line in the ledger."""
    review: Review
    emit: ProgressListener
    strategies: Strategies

    @property
    def turn(self) -> Turn:
        """Return the turn to show as under way: the first of several, or the consulted role's."""
        if self.turn_inputs:
            return self.turn_inputs[0].turn
        return Turn(self._consulted, max(1, self.review.state.round))

    async def carry_out(self, routers: dict[str, Router]) -> bool:
        """Do the work, and return whether it went well. A seat's first turn adds to `routers`."""
        consultations = Consultations(self.review, self.emit, key=self._consulted)
        match self.work:
            case AskSupervisor(candidates):
                await consultations.pick(candidates, self.cause)
            case AskJudge():
                await consultations.judge_round(self.cause)
            case Advise(point_id):
                await consultations.advise(point_id, self.cause)
        if self.turn_inputs:
            return await self._take_turns(routers)
        return True

    @property
    def _consulted(self) -> Role:
        return Role.SUPERVISOR if isinstance(self.work, AskSupervisor) else Role.JUDGE

    def _router_for(self, turn: Turn, routers: dict[str, Router]) -> Router:
        """Return the seat's own router, or for an API the one whose caches all seats share."""
        setup = self.review.setup
        backend = setup.agent_for(turn.role, turn.seat).backend
        key = _ALL_APIS if declaration_of(backend).is_api else key_of(turn)
        if key not in routers:
            routers[key] = Router(setup.key_variables)
        return routers[key]

    async def _take_turns(self, routers: dict[str, Router]) -> bool:
        """Take one turn, or a panel's at the same time. Return whether all of them completed."""
        in_panel = len(self.turn_inputs) > 1
        takers = []
        for turn_input in self.turn_inputs:
            turn = turn_input.turn
            caller = Caller(self.review, self._router_for(turn, routers), self.emit, key_of(turn))
            takers.append(TurnTaker(caller, turn_input, self.strategies, in_panel=in_panel))
        if not in_panel:
            return await takers[0].take(self.cause)
        # Every member is heard out, whatever becomes of the others.
        takes = [taker.take(self.cause) for taker in takers]
        results = await asyncio.gather(*takes, return_exceptions=True)
        for result in results:
            if isinstance(result, BaseException):
                raise result
        released = await self.review.run(lambda record: [each.release(record) for each in takers])
        for committed in released:
            if committed:
                self.emit(committed)
        return all(results)
