"""Takes every call, of whatever purpose, from its plan to its commit.

It gives two guarantees. A reply is checked and committed in one job on the git thread, so that no
action of the person can come between. And a call that may have been paid for is always put on
record, even if it is cancelled, or if DraftHouse breaks on its reply.
"""

import asyncio
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import aclosing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from drafthouse_tui.agents import prices
from drafthouse_tui.agents.base import (
    Activity,
    AgentFailure,
    AskedAgain,
    End,
    Request,
    Reset,
    Text,
    Thinking,
)
from drafthouse_tui.agents.call_cost import CallCost
from drafthouse_tui.agents.router import Router
from drafthouse_tui.agents.secrets import Redactor
from drafthouse_tui.audit.ledger import Dispatched
from drafthouse_tui.debate.events import CallEnded
from drafthouse_tui.debate.turn_order import Turn
from drafthouse_tui.engine.progress import (
    CallStarted,
    Committed,
    MovesMade,
    ProgressListener,
    Streamed,
)
from drafthouse_tui.engine.review import Review
from drafthouse_tui.engine.run.call import Call, CallPlan, MoveTools, request_sha256
from drafthouse_tui.errors import DraftHouseError
from drafthouse_tui.files.home import home
from drafthouse_tui.models import FailureKind, Usage
from drafthouse_tui.protocol.moves import Move, ReplyFormat
from drafthouse_tui.store.history import Step, StepKind
from drafthouse_tui.store.record import Record
from drafthouse_tui.text import sha256

if TYPE_CHECKING:
    from drafthouse_tui.agents.tools.toolbox import Toolbox

TURN_KEY = "turn"
_CACHE_KEY_LENGTH = 32

OnReply = Callable[[Call, Record], Step | None]
"""Checks a whole reply and commits it, on the git thread. None if there was nothing to commit."""
OnFailure = Callable[[Call, AgentFailure, Record], Step | None]
"""Commits a call whose reply cannot count, on the git thread."""


def key_of(turn: Turn) -> str:
    """Return the key that tells this turn's calls from others under way.

    The implementer shares the first seat's key, and so its folder, whose path an agent CLI puts in
    its cached prefix.
    """
    if turn.seat is None or turn.seat == 1:
        return TURN_KEY
    return f"seat-{turn.seat}"


@dataclass(frozen=True)
class Caller:
    """Makes one call at a time for a review, and reports its progress under one key."""

    review: Review
    router: Router
    emit: ProgressListener
    key: str

    async def call(self, plan: CallPlan, on_reply: OnReply, on_failure: OnFailure) -> Step | None:
        """Get a reply, from the record or from the agent, and return the step that commits it."""
        call = Call(plan)
        if saved := _saved_call(plan):
            await self._reuse(call, saved)
        else:
            try:
                await self._send(call)
            except asyncio.CancelledError:
                # With no failure it was never sent. The job runs although nobody waits for it.
                if call.failure:
                    self.review.run(partial(on_failure, call, call.failure))
                raise
        step = await self._commit(call, on_reply, on_failure)
        if step:
            # A held reply stays on screen beside those that are still being written.
            held = step.kind is StepKind.HELD and not plan.turn_input.is_consultation
            self.emit(Committed(step, self.key, held=held))
        return step

    async def _commit(self, call: Call, on_reply: OnReply, on_failure: OnFailure) -> Step | None:
        if call.failure:
            return await self.review.run(partial(on_failure, call, call.failure))
        try:
            return await self.review.run(partial(on_reply, call))
        except DraftHouseError:
            raise
        except Exception as error:
            message = f"DraftHouse broke on the reply ({type(error).__name__})."
            failure = AgentFailure(FailureKind.INTERNAL, message)
            await self.review.run(partial(on_failure, call, failure))
            raise

    async def _reuse(self, call: Call, saved: CallEnded) -> None:
        def read_reply(record: Record) -> str:
            return record.read(record.steps[-1], saved.reply_file)

        call.chunks = [await self.review.run(read_reply)]
        call.on_record = True
        call.dispatch = saved.dispatch

    async def _send(self, call: Call) -> None:
        """Call the agent. However this ends, `call` is left ready to be put on record."""
        plan = call.plan
        call.toolbox = self._toolbox(plan)
        request = self._request(call)
        call.dispatch = await self.review.announce(_dispatched(plan))
        started = time.monotonic()
        cost = CallCost(plan.agent, prices.rough_tokens(plan.prompt.text))
        try:
            # On a thread, because the first use loads the price list.
            cost.context_window = await asyncio.to_thread(prices.context_window, plan.agent)
            self._report_start(plan, cost)
            await self._receive(call, request, cost)
        except AgentFailure as failure:
            call.failure = failure
        except asyncio.CancelledError:
            message = "It was interrupted before the reply was finished."
            call.failure = AgentFailure(FailureKind.INTERRUPTED, message)
            raise
        finally:
            self.review.costs_under_way.pop(cost, None)
            call.seconds = time.monotonic() - started
            if call.failure:
                cost.abandon_attempt(call.tool_calls)
            call.usage = cost.total(replied=call.failure is None)

    async def _receive(self, call: Call, request: Request, cost: CallCost) -> None:
        """Collect the reply and its cost as they arrive, and pass them on to the client."""
        async with aclosing(self.router.stream(call.plan.agent, request)) as events:
            async for event in events:
                if isinstance(event, Text):
                    call.chunks.append(event.text)
                    cost.count_output(event.text)
                elif isinstance(event, Thinking):
                    cost.count_output(event.text)
                elif isinstance(event, Reset):
                    call.chunks.clear()
                    if event.reason:
                        cost.abandon_attempt(call.tool_calls)
                elif isinstance(event, Usage):
                    cost.report(event)
                    event = cost.total(replied=False)
                    self.review.costs_under_way[cost] = event.cost_usd or 0
                elif isinstance(event, AskedAgain):
                    cost.next_request(event.tokens)
                if not isinstance(event, End):
                    self.emit(Streamed(self.key, event))

    def _request(self, call: Call) -> Request:
        plan = call.plan
        review_id = self.review.id
        folder = review_id if self.key == TURN_KEY else f"{review_id}.{self.key}"
        takes_schema = plan.agent.reply_format is ReplyFormat.JSON
        return Request(
            prompt=plan.prompt,
            turn_input=plan.turn_input,
            workspace=home() / "work" / folder,
            cache_key=sha256(review_id)[:_CACHE_KEY_LENGTH],
            reuse=plan.reuse,
            schema=plan.make_schema() if takes_schema else None,
            toolbox=call.toolbox,
            dollars_left=self.review.dollars_left,
        )

    def _toolbox(self, plan: CallPlan) -> "Toolbox | None":
        """Return the call's tools, or None if the agent takes none, or there are none to give."""
        setup = self.review.setup
        moves = plan.move_tools if plan.agent.reply_format is ReplyFormat.TOOLS else None
        code_folder = setup.source_for(plan.agent) if plan.reads_code else None
        if not (moves or code_folder):
            return None
        # Most agents take no tools, so a launch need not import them.
        from drafthouse_tui.agents.tools.source import Source
        from drafthouse_tui.agents.tools.toolbox import Toolbox

        return Toolbox(
            partial(self._report_and_check, moves) if moves else None,
            moves.owed if moves else (),
            Source(Path(code_folder)) if code_folder else None,
            self._report_activity,
            Redactor(*setup.key_variables),
        )

    async def _report_and_check(self, tools: MoveTools, moves: Sequence[Move]) -> Mapping[str, str]:
        self.emit(MovesMade(self.key, moves))
        return await tools.check(moves)

    def _report_activity(self, doing: str) -> None:
        self.emit(Streamed(self.key, Activity(doing)))

    def _report_start(self, plan: CallPlan, cost: CallCost) -> None:
        turn = plan.turn_input.turn
        window = cost.context_window
        started = CallStarted(
            key=self.key,
            turn=turn,
            actor=plan.agent.label,
            purpose=plan.purpose,
            context_share=cost.prompt_tokens / window if window else None,
            name=plan.turn_input.state.settings.name_of(turn.role, turn.seat),
        )
        self.emit(started)


def _saved_call(plan: CallPlan) -> CallEnded | None:
    """Find a reply to this very request that has been paid for, and not yet used."""
    digest = request_sha256(plan.agent, plan.prompt)
    for saved in reversed(plan.turn_input.state.saved_calls):
        if saved.request_sha256 == digest and saved.seat == plan.turn_input.turn.seat:
            return saved
    return None


def _dispatched(plan: CallPlan) -> Dispatched:
    turn = plan.turn_input.turn
    return Dispatched(
        cause=plan.cause,
        round=turn.round,
        role=turn.role,
        seat=turn.seat,
        actor=plan.agent.label,
        backend=plan.agent.backend,
        model=plan.agent.model,
        purpose=plan.purpose,
        prompt_sha256=sha256(plan.prompt.text),
    )
