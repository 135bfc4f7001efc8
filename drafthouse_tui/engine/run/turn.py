"""One turn: a call, at most one repair call, and a commit for each."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from drafthouse_tui.agents.base import Activity, AgentFailure
from drafthouse_tui.agents.catalog import is_local
from drafthouse_tui.agents.router import Router
from drafthouse_tui.agents.secrets import Redactor
from drafthouse_tui.agents.tools.source import Source
from drafthouse_tui.agents.tools.toolbox import Toolbox
from drafthouse_tui.audit.ledger import Decided, Stage
from drafthouse_tui.checks.moves import (
    Fault,
    MoveChecker,
    points_left_in_notes,
    why_too_much,
    why_unreadable,
)
from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.draft import Draft
from drafthouse_tui.debate.strategies import Strategies
from drafthouse_tui.debate.turn_order import Turn, budget_stop, reviewer_turns
from drafthouse_tui.debate.vocabulary import CallPurpose, CallResult, Role
from drafthouse_tui.engine.progress import Committed, ProgressListener, Streamed
from drafthouse_tui.engine.review import Review
from drafthouse_tui.engine.run.call import Call, key_of
from drafthouse_tui.engine.run.free_reading import read_freely
from drafthouse_tui.errors import DraftHouseError
from drafthouse_tui.models import FailureKind
from drafthouse_tui.protocol.json_form import TIGHT, reply_schema
from drafthouse_tui.protocol.moves import Move, ReplyFormat
from drafthouse_tui.protocol.prompts import Prompt, TurnInput, build_prompt, repair_prompt
from drafthouse_tui.protocol.repair import mend, start_over
from drafthouse_tui.protocol.replies import garbled, read_reply
from drafthouse_tui.store.history import Step, StepKind
from drafthouse_tui.store.record import Record
from drafthouse_tui.text import one_line

_T = TypeVar("_T")


@dataclass(frozen=True)
class _Faulted:
    """A first reply that needs the repair call."""

    moves: list[Move]
    faults: list[Fault]
    is_unusable: bool = False
    """None of it can count, so the repair is to give the whole reply."""

    @property
    def points(self) -> set[str]:
        return {fault.point_id for fault in self.faults if fault.point_id}

    def mended_by(self, repair: Sequence[Move]) -> list[Move]:
        return (
            start_over(self.moves, repair)
            if self.is_unusable
            else mend(self.moves, repair, self.points)
        )


def turn_input_for(turn: Turn, record: Record) -> TurnInput:
    """A reply that was held is taken as it was written, whatever the person has done since, as it would have been."""
    turn_input = record.turn_input(turn)
    agent = record.manifest.setup.agent_for(turn.role, turn.seat)
    if is_local(agent):
        turn_input = replace(turn_input, bounds=TIGHT)
    saved = [call for call in record.state.saved_calls if turn.seat and call.seat == turn.seat]
    if saved and saved[-1].result is CallResult.HELD:
        step = next(step for step in record.steps if step.state.seq >= saved[-1].seen_seq)
        for then in (due for due in reviewer_turns(step.state) if due.seat == turn.seat):
            state = replace(step.state, saved_calls=record.state.saved_calls)
            earlier = replace(turn_input, turn=then, state=state, document=record.document_at(step))
            if (
                Call(
                    agent, CallPurpose.TURN, build_prompt(earlier, agent.reply_format)
                ).request_sha256
                == saved[0].request_sha256
            ):
                return earlier
    return turn_input


class TurnTaker:
    def __init__(
        self,
        review: Review,
        router: Router,
        turn_input: TurnInput,
        emit: ProgressListener,
        strategies: Strategies,
    ) -> None:
        self._router = router
        self._review = review
        self._input = turn_input
        self._emit = emit
        self._combine = strategies.combine
        self._turn = turn_input.turn
        self._key = key_of(turn_input.turn)
        self._agent = review.setup.agent_for(turn_input.turn.role, turn_input.turn.seat)
        self._holds = False
        self._held: tuple[Call, list[Move]] | None = None

    async def take(self, cause: int, *, hold: bool = False) -> bool:
        """Whether the turn completed. With `hold`, a usable reply is only put on record, and `release` completes it."""
        self._holds = hold
        if self._input.asks_for_notes and self._review.setup.reads_apart(self._turn.seat):
            has_read = await read_freely(self._review, self._router, self._input, self._emit, cause)
            if not has_read or budget_stop(self._review.state):
                return False
            self._input = await self._review.run(partial(turn_input_for, self._turn))
        prompt = build_prompt(self._input, self._agent.reply_format)
        call = await self._call(CallPurpose.TURN, prompt, cause)
        step, faulted = await self._settle(call, partial(self._settle_first, call))
        if faulted:
            self._report(step)
            if budget_stop(self._review.state):
                return False
            faults = [str(fault) for fault in faulted.faults]
            prompt = repair_prompt(prompt, call.reply, faults, start_over=faulted.is_unusable)
            why = Decided(
                stage=Stage.ROUTING,
                reason=one_line(f"Its reply needs repair: {'; '.join(faults)}", 600),
                cause=call.dispatch,
            )
            repair = await self._call(
                CallPurpose.REPAIR, prompt, await self._review.announce(why), faulted
            )
            step = await self._settle(repair, partial(self._settle_repair, repair, faulted))
        self._report(step)
        return self._held is not None or (step is not None and step.kind is StepKind.TURN)

    def release(self, record: Record) -> Committed | None:
        """On the git thread."""
        if self._held is None:
            return None
        call, moves = self._held
        self._holds = False
        step = self._complete(call, moves, self._checked(call, moves, record)[0], record)
        return Committed(step, self._key) if step else None

    def _report(self, step: Step | None) -> None:
        if step:
            # A held reply stays on screen beside those that are still being written.
            self._emit(Committed(step, self._key, held=step.kind is StepKind.HELD))

    async def _settle(self, call: Call, job: Callable[[Record], _T]) -> _T:
        """Whatever goes wrong in reading it, a reply that was paid for is kept."""
        try:
            return await self._review.run(job)
        except DraftHouseError:
            raise
        except Exception as error:
            failure = AgentFailure(
                FailureKind.INTERNAL, f"DraftHouse broke on the reply ({type(error).__name__})."
            )
            await self._review.run(partial(self._fail, call, failure))
            raise

    async def _call(
        self, purpose: CallPurpose, prompt: Prompt, cause: int, first: _Faulted | None = None
    ) -> Call:
        form = self._agent.reply_format
        review = self._review
        call = Call(self._agent, purpose, prompt, self._key)
        if await call.reuse(review, self._input):
            return call
        call.toolbox = self._toolbox(first) if form is ReplyFormat.TOOLS else None
        if form is ReplyFormat.JSON:
            call.schema = reply_schema(
                self._turn, self._input.bounds, with_notes=self._input.asks_for_notes
            )
        models = {(agent.backend, agent.model, agent.base_url) for agent in review.setup.agents}
        shares_spec = len(models) == 1 and not self._turn.final_check
        try:
            await call.make(
                review, self._router, self._input, self._emit, cause, shares_spec=shares_spec
            )
        except asyncio.CancelledError:
            if call.failure:
                review.run(partial(self._fail, call, call.failure))
            raise
        return call

    def _toolbox(self, first: _Faulted | None) -> Toolbox:
        source = self._review.setup.source
        return Toolbox(
            lambda moves: self._review.run(partial(self._objections, moves, first)),
            self._turn.owed if first is None or first.is_unusable else sorted(first.points),
            Source(Path(source)) if source else None,
            lambda doing: self._emit(Streamed(self._key, Activity(doing))),
            Redactor(*self._review.setup.key_variables),
        )

    # What follows runs on the git thread, so no action of a person can come between a check and its commit.

    def _objections(
        self, moves: Sequence[Move], first: _Faulted | None, record: Record
    ) -> dict[str, str]:
        """A dry run of the commit, for a tool to answer from."""
        checker = MoveChecker(
            record.draft_of(self._turn, self._agent.label), self._input, record.document_at_seq
        )
        checker.check(first.mended_by(moves) if first else moves)
        return checker.objections

    def _settle_first(self, call: Call, record: Record) -> tuple[Step | None, _Faulted | None]:
        if call.failure:
            return self._fail(call, call.failure, record), None
        moves = read_reply(call.reply, self._input.document.text)
        if excess := why_too_much(moves):
            return self._fail(call, AgentFailure(FailureKind.OUTPUT_LIMIT, excess), record), None
        if faults := why_unreadable(moves, self._input):
            faulted = _Faulted(moves, faults, is_unusable=True)
            result = CallResult.UNREADABLE
        else:
            draft, faults = self._checked(call, moves, record)
            if not faults:
                return self._complete(call, moves, draft, record), None
            faulted = _Faulted(moves, faults)
            result = CallResult.FAULTY
        if call.on_record:
            return None, faulted
        return record.commit(
            self._draft(call, result, record, faults), StepKind.REPAIR_ASKED
        ), faulted

    def _settle_repair(self, call: Call, first: _Faulted, record: Record) -> Step | None:
        if call.failure:
            return self._fail(call, call.failure, record)
        repair = read_reply(call.reply, self._input.document.text)
        moves = first.mended_by(repair)
        if excess := why_too_much(moves):
            return self._fail(call, AgentFailure(FailureKind.OUTPUT_LIMIT, excess), record)
        faults = why_unreadable(moves, self._input)
        if self._turn.role is Role.REVIEWER:
            # What is still unreadable may be a point, and a review that has lost one must not end clean.
            faults = faults or [Fault(problem) for problem in garbled(moves)]
            if why_unreadable(repair, self._input):
                faults = faults or points_left_in_notes(moves)
        if faults:
            said = one_line(call.reply, 160)
            problem = f'{faults[0]}. It began: "{said}"' if said else f"{faults[0]}. It was empty."
            message = f"The reply could not be read, even after a repair call: {problem}"
            return self._fail(call, AgentFailure(FailureKind.UNREADABLE, message), record)
        return self._complete(call, moves, self._checked(call, moves, record)[0], record)

    def _checked(self, call: Call, moves: list[Move], record: Record) -> tuple[Draft, list[Fault]]:
        draft = self._draft(call, CallResult.USED, record)
        return draft, MoveChecker(draft, self._input, record.document_at_seq).check(moves)

    def _complete(self, call: Call, moves: list[Move], draft: Draft, record: Record) -> Step | None:
        if self._holds:
            step = (
                None
                if call.on_record
                else record.commit(self._draft(call, CallResult.HELD, record), StepKind.HELD)
            )
            self._held = (call, moves)
            call.on_record = True
            return step
        raised = [name for name in draft.state.points if name not in record.state.points]
        for link in self._combine(draft.state, raised) if self._turn.seat else ():
            name, same_as = link.value
            draft.add(
                ev.Linked(**draft.engine_stamp(), id=name, same_as=same_as, reason=link.reason)
            )
        decisions = []
        if self._held:
            reason = f"The reply of seat {self._turn.seat} is taken, in order of seat, so that IDs do not depend on speed."
            decisions.append(Decided(stage=Stage.AGGREGATION, reason=reason, cause=call.dispatch))
        draft.add(ev.TurnCompleted(**draft.stamp(), seen_seq=self._input.state.seq))
        return record.commit(draft, StepKind.TURN, decisions)

    def _fail(self, call: Call, failure: AgentFailure, record: Record) -> Step:
        draft = self._draft(
            call, CallResult.FAILED if call.failure else CallResult.UNREADABLE, record
        )
        draft.add(ev.TurnFailed(**draft.stamp(), kind=failure.kind, message=str(failure)))
        return record.commit(draft, StepKind.FAILURE)

    def _draft(
        self, call: Call, result: CallResult, record: Record, faults: Sequence[Fault] = ()
    ) -> Draft:
        """One that starts with the end of this call."""
        draft = record.draft_of(self._turn, self._agent.label)
        call.put_on_record(draft, result, faults)
        return draft
