"""A person's question to the reviewer: one call, beside the turns and not among them."""

import asyncio
from functools import partial
from pathlib import Path

from drafthouse_tui.agents.base import Activity, AgentFailure
from drafthouse_tui.agents.router import Router
from drafthouse_tui.agents.secrets import Redactor
from drafthouse_tui.agents.tools.source import Source
from drafthouse_tui.agents.tools.toolbox import Toolbox
from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.routing import Turn, budget_stop
from drafthouse_tui.debate.vocabulary import RULES_ACTOR, CallPurpose, CallResult, FailureKind, Reception, Role
from drafthouse_tui.engine.call import Call
from drafthouse_tui.engine.history import Step, StepKind
from drafthouse_tui.engine.notices import Committed, Listener, Streamed
from drafthouse_tui.engine.record import Record
from drafthouse_tui.engine.review import Review
from drafthouse_tui.errors import InputError
from drafthouse_tui.protocol.choices import choice_schema, read_choice
from drafthouse_tui.protocol.moves import ReplyFormat
from drafthouse_tui.protocol.prompts import question_prompt
from drafthouse_tui.spec.text import one_line


def require_answerer(review: Review) -> None:
    if review.setup.agent_for(Role.REVIEWER).backend == RULES_ACTOR:
        raise InputError("The built-in rules cannot answer a question. Resume with a model: --reviewer AGENT.")
    if stop := budget_stop(review.state):
        raise InputError(stop)


async def answer_question(review: Review, question_id: str, tell: Listener) -> None:
    asked, setup = review.state.questions[question_id].asked, review.setup
    agent, turn = setup.agent_for(Role.REVIEWER), Turn(Role.REVIEWER, max(1, review.state.round))
    brief = await review.run(lambda record: record.brief(turn, asked))
    call = Call(agent, CallPurpose.QUESTION, question_prompt(brief, asked, agent.reply_format), question_id)
    if agent.reply_format is ReplyFormat.JSON:
        call.schema = choice_schema(Reception)
    elif agent.reply_format is ReplyFormat.TOOLS and setup.source:
        source, redactor = Source(Path(setup.source)), Redactor(*setup.key_variables)
        call.toolbox = Toolbox(None, (), source, lambda doing: tell(Streamed(call.key, Activity(doing))), redactor)
    router = Router(setup.key_variables)
    try:
        try:
            await call.make(router, review.id, brief, tell, shares_spec=False)
        except asyncio.CancelledError:
            review.run(partial(_settle, call))
            raise
        tell(Committed(await review.run(partial(_settle, call)), call.key))
    finally:
        await router.close()


def _settle(call: Call, record: Record) -> Step:
    draft = record.draft(Role.REVIEWER, call.agent.label)
    if chosen := None if call.failure else read_choice(call.reply, Reception):
        call.put_on_record(draft, CallResult.USED)
        draft.add(ev.Answered, question=call.key, outcome=Reception(chosen.choice), text=chosen.reason)
    else:
        said = f'It said: "{one_line(call.reply, 600)}"' if call.reply.strip() else "It was empty."
        failure = call.failure or AgentFailure(FailureKind.UNREADABLE, f"The reply gave no clear outcome. {said}")
        call.put_on_record(draft, CallResult.FAILED if call.failure else CallResult.UNREADABLE)
        draft.add(ev.Unanswered, question=call.key, kind=failure.kind, message=str(failure))
    return record.commit(draft, StepKind.ANSWER)
