"""The free reading of `--thorough`: a call that only writes notes, for the first pass to turn into points."""

import asyncio
from dataclasses import replace
from functools import partial

from drafthouse_tui.agents.base import AgentFailure
from drafthouse_tui.agents.router import Router
from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.turn_order import Turn
from drafthouse_tui.debate.vocabulary import CallPurpose, CallResult
from drafthouse_tui.engine.progress import Committed, ProgressListener
from drafthouse_tui.engine.review import Review
from drafthouse_tui.engine.run.call import Call, key_of, source_tools
from drafthouse_tui.models import FailureKind
from drafthouse_tui.protocol.json_form import notes_schema
from drafthouse_tui.protocol.moves import ReplyFormat
from drafthouse_tui.protocol.prompts import TurnInput, reading_prompt
from drafthouse_tui.protocol.replies import read_notes
from drafthouse_tui.store.history import Step, StepKind
from drafthouse_tui.store.record import Record


async def read_freely(
    review: Review, router: Router, turn_input: TurnInput, emit: ProgressListener, cause: int
) -> bool:
    """Make the call and commit its notes, so that a resume does not pay for them again. False if it failed."""
    agent = review.setup.agent_for(turn_input.turn.role, turn_input.turn.seat)
    prompt = reading_prompt(turn_input, agent.reply_format)
    call = Call(agent, CallPurpose.READING, prompt, key_of(turn_input.turn))
    if agent.reply_format is ReplyFormat.JSON:
        call.schema = notes_schema(turn_input.bounds)
    elif agent.reply_format is ReplyFormat.TOOLS:
        call.toolbox = source_tools(review.setup, call.key, emit)
    commit = partial(_commit, call, turn_input.turn)
    try:
        await call.make(review, router, replace(turn_input, is_consultation=True), emit, cause)
    except asyncio.CancelledError:
        if call.failure:
            review.run(commit)
        raise
    step = await review.run(commit)
    emit(Committed(step, call.key))
    return step.kind is not StepKind.FAILURE


def _commit(call: Call, turn: Turn, record: Record) -> Step:
    draft = record.draft_of(turn, call.agent.label)
    notes = read_notes(call.reply)
    if notes is not None and not call.failure:
        call.put_on_record(draft, CallResult.USED)
        draft.add(ev.Noted(**draft.stamp(), text=notes))
        return record.commit(draft, StepKind.ANSWER)
    call.put_on_record(draft, CallResult.FAILED if call.failure else CallResult.UNREADABLE)
    failure = call.failure or AgentFailure(
        FailureKind.UNREADABLE, "The free reading came back empty."
    )
    draft.add(ev.TurnFailed(**draft.stamp(), kind=failure.kind, message=str(failure)))
    return record.commit(draft, StepKind.FAILURE)
