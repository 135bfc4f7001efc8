"""Makes the free reading of `--thorough`: a call that only writes notes for the first pass."""

from dataclasses import replace
from functools import partial

from drafthouse_tui.agents.base import AgentFailure
from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.vocabulary import CallPurpose, CallResult
from drafthouse_tui.engine.run.call import Call, CallPlan, fail_turn, turn_draft
from drafthouse_tui.engine.run.caller import Caller
from drafthouse_tui.engine.run.reuse import reuse_by_peers
from drafthouse_tui.models import FailureKind
from drafthouse_tui.protocol.json_form import notes_schema
from drafthouse_tui.protocol.prompts import TurnInput, reading_prompt
from drafthouse_tui.protocol.replies import read_notes
from drafthouse_tui.store.history import Step, StepKind
from drafthouse_tui.store.record import Record


async def read_freely(caller: Caller, turn_input: TurnInput, cause: int) -> bool:
    """Make the call, and return whether it gave notes.

    They are committed at once, so that a resume does not pay for them again.
    """
    turn = turn_input.turn
    agent = caller.review.setup.agent_for(turn.role, turn.seat)
    plan = CallPlan(
        agent=agent,
        purpose=CallPurpose.READING,
        prompt=reading_prompt(turn_input, agent.reply_format),
        turn_input=replace(turn_input, is_consultation=True),
        cause=cause,
        make_schema=partial(notes_schema, turn_input.bounds),
        reuse=reuse_by_peers(caller.review.setup, turn_input.state, turn),
    )
    step = await caller.call(plan, on_reply=_commit_notes, on_failure=fail_turn)
    return step is not None and step.kind is not StepKind.FAILURE


def _commit_notes(call: Call, record: Record) -> Step:
    notes = read_notes(call.reply, call.plan.turn_input.document.text)
    if notes is None:
        failure = AgentFailure(FailureKind.UNREADABLE, "The free reading came back empty.")
        return fail_turn(call, failure, record)
    draft = turn_draft(call, CallResult.USED, record)
    draft.add(ev.Noted(**draft.stamp(), text=notes))
    return record.commit(draft, StepKind.ANSWER)
