"""One turn: a call, at most one repair call, and a commit for each."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

from drafthouse_tui.agents.base import Activity, AgentFailure
from drafthouse_tui.agents.router import Router
from drafthouse_tui.agents.secrets import Redactor
from drafthouse_tui.agents.tools.source import Source
from drafthouse_tui.agents.tools.toolbox import Toolbox
from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.draft import Draft
from drafthouse_tui.debate.routing import Turn, budget_stop
from drafthouse_tui.debate.vocabulary import CallPurpose, CallResult, FailureKind, Role
from drafthouse_tui.engine.call import TURN_KEY, Call
from drafthouse_tui.engine.checks import Fault, MoveChecker, why_unreadable
from drafthouse_tui.engine.history import Step, StepKind
from drafthouse_tui.engine.notices import Committed, Listener, Streamed
from drafthouse_tui.engine.record import Record
from drafthouse_tui.engine.review import Review
from drafthouse_tui.errors import DraftHouseError
from drafthouse_tui.protocol.json_form import reply_schema
from drafthouse_tui.protocol.moves import Move, ReplyFormat
from drafthouse_tui.protocol.prompts import Brief, Prompt, build_prompt, repair_prompt
from drafthouse_tui.protocol.replies import garbled, mend, read_reply
from drafthouse_tui.spec.text import one_line

_T = TypeVar("_T")


@dataclass(frozen=True)
class _Faulted:
    """A first reply that needs the repair call."""

    moves: list[Move] | None
    """None if nothing could be read."""
    faults: list[Fault]

    @property
    def points(self) -> set[str]:
        return {fault.point_id for fault in self.faults if fault.point_id}

    def mended_by(self, repair: Sequence[Move]) -> list[Move]:
        return list(repair) if self.moves is None else mend(self.moves, repair, self.points)


class TurnTaker:
    def __init__(self, review: Review, router: Router, brief: Brief, tell: Listener) -> None:
        self._router = router
        self._review = review
        self._brief = brief
        self._tell = tell
        self._agent = review.setup.agent_for(brief.turn.role)

    @property
    def _turn(self) -> Turn:
        return self._brief.turn

    async def take(self) -> bool:
        """Whether the turn completed."""
        prompt = build_prompt(self._brief, self._agent.reply_format)
        call = await self._saved_call(prompt) or await self._call(CallPurpose.TURN, prompt)
        step, faulted = await self._settle(call, partial(self._settle_first, call))
        if faulted:
            if step:
                self._tell(Committed(step, TURN_KEY))
            if budget_stop(self._review.state):
                return False
            faults = [str(fault) for fault in faulted.faults]
            prompt = repair_prompt(prompt, call.reply, faults, start_over=faulted.moves is None)
            repair = await self._call(CallPurpose.REPAIR, prompt, faulted)
            step = await self._settle(repair, partial(self._settle_repair, repair, faulted))
        if step:
            self._tell(Committed(step, TURN_KEY))
        return step is not None and step.kind is StepKind.TURN

    async def _settle(self, call: Call, job: Callable[[Record], _T]) -> _T:
        """Whatever goes wrong in reading it, a reply that was paid for is kept."""
        try:
            return await self._review.run(job)
        except DraftHouseError:
            raise
        except Exception as error:
            failure = AgentFailure(FailureKind.INTERNAL, f"DraftHouse broke on the reply ({type(error).__name__}).")
            await self._review.run(partial(self._fail, call, failure))
            raise

    async def _saved_call(self, prompt: Prompt) -> Call | None:
        saved, call = self._brief.state.saved_call, Call(self._agent, CallPurpose.TURN, prompt, on_record=True)
        if saved is None or saved.request_sha256 != call.request_sha256:
            return None
        call.chunks = [await self._review.run(lambda record: record.read(record.steps[-1], saved.reply_file))]
        return call

    async def _call(self, purpose: CallPurpose, prompt: Prompt, first: _Faulted | None = None) -> Call:
        form, review, call = self._agent.reply_format, self._review, Call(self._agent, purpose, prompt)
        call.toolbox = self._toolbox(first) if form is ReplyFormat.TOOLS else None
        call.schema = reply_schema(self._turn) if form is ReplyFormat.JSON else None
        models = {(agent.backend, agent.model, agent.base_url) for agent in review.setup.seats.values()}
        shares_spec = len(models) == 1 and not self._turn.final_check
        try:
            await call.make(self._router, review.id, self._brief, self._tell, shares_spec=shares_spec)
        except asyncio.CancelledError:
            if call.failure:
                review.run(partial(self._fail, call, call.failure))
            raise
        return call

    def _toolbox(self, first: _Faulted | None) -> Toolbox:
        source = self._review.setup.source
        return Toolbox(
            lambda moves: self._review.run(partial(self._objections, moves, first)),
            self._turn.owed if first is None or first.moves is None else sorted(first.points),
            Source(Path(source)) if source else None,
            lambda doing: self._tell(Streamed(TURN_KEY, Activity(doing))),
            Redactor(*self._review.setup.key_variables),
        )

    # What follows runs on the git thread, so no action of a person can come between a check and its commit.

    def _objections(self, moves: Sequence[Move], first: _Faulted | None, record: Record) -> dict[str, str]:
        """A dry run of the commit, for a tool to answer from."""
        draft = record.draft(self._turn.role, self._agent.label, self._turn.round)
        checker = MoveChecker(draft, self._brief, record.document_at_seq)
        checker.check(first.mended_by(moves) if first else moves)
        return checker.objections

    def _settle_first(self, call: Call, record: Record) -> tuple[Step | None, _Faulted | None]:
        if call.failure:
            return self._fail(call, call.failure, record), None
        moves = read_reply(call.reply)
        if faults := why_unreadable(moves, self._brief):
            faulted, result = _Faulted(None, faults), CallResult.UNREADABLE
        else:
            draft, faults = self._checked(call, moves, record)
            if not faults:
                return self._complete(draft, record), None
            faulted, result = _Faulted(moves, faults), CallResult.FAULTY
        if call.on_record:
            return None, faulted
        return record.commit(self._draft(call, result, record, faults), StepKind.REPAIR_ASKED), faulted

    def _settle_repair(self, call: Call, first: _Faulted, record: Record) -> Step:
        if call.failure:
            return self._fail(call, call.failure, record)
        moves = first.mended_by(read_reply(call.reply))
        faults = why_unreadable(moves, self._brief)
        if self._turn.role is Role.REVIEWER:
            # What is still unreadable may be a point, and a review that has lost one must not end clean.
            faults = faults or [Fault(problem) for problem in garbled(moves)]
        if faults:
            said = one_line(call.reply, 160)
            problem = f'{faults[0]}. It began: "{said}"' if said else f"{faults[0]}. It was empty."
            message = f"The reply could not be read, even after a repair call: {problem}"
            return self._fail(call, AgentFailure(FailureKind.UNREADABLE, message), record)
        return self._complete(self._checked(call, moves, record)[0], record)

    def _checked(self, call: Call, moves: list[Move], record: Record) -> tuple[Draft, list[Fault]]:
        draft = self._draft(call, CallResult.USED, record)
        return draft, MoveChecker(draft, self._brief, record.document_at_seq).check(moves)

    def _complete(self, draft: Draft, record: Record) -> Step:
        draft.add(ev.TurnCompleted, seen_seq=self._brief.state.seq)
        return record.commit(draft, StepKind.TURN)

    def _fail(self, call: Call, failure: AgentFailure, record: Record) -> Step:
        draft = self._draft(call, CallResult.FAILED if call.failure else CallResult.UNREADABLE, record)
        draft.add(ev.TurnFailed, kind=failure.kind, message=str(failure))
        return record.commit(draft, StepKind.FAILURE)

    def _draft(self, call: Call, result: CallResult, record: Record, faults: Sequence[Fault] = ()) -> Draft:
        """One that starts with the end of this call."""
        draft = record.draft(self._turn.role, self._agent.label, self._turn.round)
        call.put_on_record(draft, result, faults)
        return draft
