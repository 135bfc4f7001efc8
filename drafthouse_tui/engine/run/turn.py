"""Takes one turn: a call, at most one repair call, and a commit for each."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from drafthouse_tui.agents.base import AgentSpec
from drafthouse_tui.agents.catalog import is_local
from drafthouse_tui.audit.ledger import Decided, Stage
from drafthouse_tui.debate.strategies import Strategies
from drafthouse_tui.debate.turn_order import Turn, budget_stop, reviewer_turns
from drafthouse_tui.debate.vocabulary import CallPurpose, CallResult
from drafthouse_tui.engine.progress import Committed
from drafthouse_tui.engine.run.call import (
    CallPlan,
    MoveTools,
    fail_turn,
    latest_input,
    request_sha256,
)
from drafthouse_tui.engine.run.caller import Caller
from drafthouse_tui.engine.run.free_reading import read_freely
from drafthouse_tui.engine.run.reuse import reuse_of_turn
from drafthouse_tui.engine.run.turn_commits import FaultyReply, TurnCommitter
from drafthouse_tui.protocol.json_form import TIGHT, reply_schema
from drafthouse_tui.protocol.moves import Move, ReplyFormat
from drafthouse_tui.protocol.prompts import Prompt, TurnInput, build_prompt, repair_prompt
from drafthouse_tui.store.history import Step, StepKind
from drafthouse_tui.store.record import Record
from drafthouse_tui.text import one_line

_LONGEST_REASON = 600


def turn_input_for(turn: Turn, record: Record) -> TurnInput:
    """Return all that this turn's prompt is made from. This belongs on the git thread."""
    turn_input = latest_input(turn, record)
    agent = record.manifest.setup.agent_for(turn.role, turn.seat)
    if is_local(agent):
        turn_input = replace(turn_input, bounds=TIGHT)
    return _input_of_held_reply(turn_input, agent, record) or turn_input


def _input_of_held_reply(now: TurnInput, agent: AgentSpec, record: Record) -> TurnInput | None:
    """Rebuild the input that this seat's held reply was written for, if it has such a reply.

    The reply is then taken as written, whatever the person has done since, just as it would have
    been had the rest of its panel finished.
    """
    seat = now.turn.seat
    if seat is None:
        return None
    saved = [call for call in record.state.saved_calls if call.seat == seat]
    if not saved or saved[-1].result is not CallResult.HELD:
        return None
    step = record.step_at_seq(saved[-1].seen_seq)
    for turn in reviewer_turns(step.state):
        if turn.seat != seat:
            continue
        state = replace(step.state, saved_calls=record.state.saved_calls)
        earlier = replace(now, turn=turn, state=state, document=record.document_at(step))
        prompt = build_prompt(earlier, agent.reply_format)
        # The held reply may be a repair. The turn's own request is the first that was saved.
        if request_sha256(agent, prompt) == saved[0].request_sha256:
            return earlier
    return None


class TurnTaker:
    """Makes the calls of one turn, and has a `TurnCommitter` check and commit each reply."""

    def __init__(
        self, caller: Caller, turn_input: TurnInput, strategies: Strategies, *, in_panel: bool
    ) -> None:
        """Prepare a turn. `in_panel` says that other seats take theirs at the same time."""
        self._caller = caller
        self._review = caller.review
        self._input = turn_input
        self._turn = turn_input.turn
        self._agent = self._review.setup.agent_for(self._turn.role, self._turn.seat)
        self._committer = TurnCommitter(strategies, in_panel=in_panel)

    async def take(self, cause: int) -> bool:
        """Make the turn's calls, and return whether it got a usable reply.

        In a panel that reply is only held on record, and `release` completes the turn.
        """
        committer = self._committer
        if self._input.asks_for_notes and self._review.setup.reads_apart(self._turn.seat):
            has_notes = await read_freely(self._caller, self._input, cause)
            if not has_notes or budget_stop(self._review.state):
                return False
            self._input = await self._review.run(partial(turn_input_for, self._turn))
        prompt = build_prompt(self._input, self._agent.reply_format)
        plan = self._plan(CallPurpose.TURN, prompt, cause, self._turn.owed)
        step = await self._caller.call(plan, on_reply=committer.commit_first, on_failure=fail_turn)
        if committer.faulty:
            if budget_stop(self._review.state):
                return False
            step = await self._repair(committer.faulty)
        if committer.held:
            return True
        return step is not None and step.kind is StepKind.TURN

    def release(self, record: Record) -> Committed | None:
        """Complete the turn with its held reply, if it has one. This belongs on the git thread."""
        step = self._committer.release(record)
        return Committed(step, self._caller.key) if step else None

    async def _repair(self, first: FaultyReply) -> Step | None:
        faults = [str(fault) for fault in first.faults]
        prompt = repair_prompt(
            first.call.plan.prompt, first.call.reply, faults, start_over=first.is_unusable
        )
        reason = one_line(f"Its reply needs repair: {'; '.join(faults)}", _LONGEST_REASON)
        decision = Decided(stage=Stage.ROUTING, reason=reason, cause=first.call.dispatch)
        cause = await self._review.announce(decision)
        owed = self._turn.owed if first.is_unusable else sorted(first.point_ids)
        plan = self._plan(CallPurpose.REPAIR, prompt, cause, owed)
        on_reply = partial(self._committer.commit_repair, first)
        return await self._caller.call(plan, on_reply=on_reply, on_failure=fail_turn)

    def _plan(
        self, purpose: CallPurpose, prompt: Prompt, cause: int, owed: Sequence[str]
    ) -> CallPlan:
        # Many servers cannot hold a model to a schema while it has tools, and a repair needs that.
        needs_schema = (
            purpose is CallPurpose.REPAIR and self._agent.reply_format is ReplyFormat.JSON
        )
        make_schema = partial(
            reply_schema,
            self._turn,
            self._input.bounds,
            with_notes=self._input.asks_for_notes,
            with_files=self._input.document.is_joined,
        )
        return CallPlan(
            agent=self._agent,
            purpose=purpose,
            prompt=prompt,
            turn_input=self._input,
            cause=cause,
            make_schema=make_schema,
            move_tools=MoveTools(self._objections, owed),
            reads_code=not needs_schema,
            reuse=reuse_of_turn(self._review.setup, self._input.state, self._turn),
        )

    async def _objections(self, moves: Sequence[Move]) -> Mapping[str, str]:
        job = partial(self._committer.objections, self._agent, self._input, moves)
        return await self._review.run(job)
