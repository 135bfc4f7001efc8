"""Gets the baseline: what a person is told after pasting the document into a chat."""

from pathlib import Path

from benchmarks.quality.calls import Answer, Question, ask
from benchmarks.quality.cases import Case
from drafthouse_tui.agents.base import AgentSpec
from drafthouse_tui.debate.turn_order import Turn
from drafthouse_tui.debate.vocabulary import Role

CHAT_LINE = "Review this design doc. What's wrong with it?"
_TURN = Turn(Role.REVIEWER, round=0, is_first_review=True)


def run_chat(agent: AgentSpec, case: Case, folder: Path) -> Answer:
    """Return the chat's answer for a case, which is kept in `folder`."""
    question = Question("chat", case, f"{CHAT_LINE}\n\n{case.text}", _TURN)
    return ask(agent, question, folder, _not_empty)


def _not_empty(answer: Answer) -> Answer:
    if not answer.reply.strip():
        raise ValueError("it is empty")
    return answer
