"""Makes single calls for the chat and the grader, and keeps each under its prompt's hash."""

import asyncio
import hashlib
import sys
import tempfile
from collections.abc import Callable
from contextlib import aclosing
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from benchmarks.quality.cases import Case
from benchmarks.quality.errors import Missing, problems_in
from benchmarks.quality.folder import identity_of, write_whole
from benchmarks.quality.tokens import Tokens, tokens_of
from drafthouse_tui.agents.base import AgentFailure, AgentSpec, Request, Reset, Text
from drafthouse_tui.agents.router import Router
from drafthouse_tui.debate.state import State
from drafthouse_tui.debate.turn_order import Turn
from drafthouse_tui.models import Usage
from drafthouse_tui.protocol.prompts import Prompt, TurnInput
from drafthouse_tui.spec.blocks import Syntax
from drafthouse_tui.spec.document import read_document
from drafthouse_tui.text import well_formed

# The other backends always send a system prompt, to an API or a CLI that may
# refuse an empty one or put its own there.
_NEED_NO_SYSTEM_PROMPT = ("command", "compat", "ollama", "openai", "rules")
LEAST_SYSTEM_PROMPT = "You are a helpful assistant."

Result = TypeVar("Result")


class Answer(BaseModel):
    """Holds a finished call, as it is kept on disk."""

    reply: str
    tokens: Tokens


@dataclass(frozen=True)
class Question:
    """Holds one prompt about a case."""

    kind: str
    """The word that starts the names of the call's files."""
    case: Case
    text: str
    turn: Turn
    """A `command:` agent is told its role and round."""


class _BarePrompt(Prompt):
    """Keeps a prompt from starting with a blank line when it has no system part."""

    @property
    def text(self) -> str:
        """Return the whole prompt as one text."""
        return super().text if self.system else self.user


def ask(
    agent: AgentSpec, question: Question, folder: Path, read: Callable[[Answer], Result]
) -> Result:
    """Return what `read` makes of the answer, calling the agent only if `folder` has none.

    `read` raises `ValueError` for an invalid answer, which is set aside so that the next run
    asks again.
    """
    digest = hashlib.sha256((identity_of(agent) + question.text).encode()).hexdigest()[:16]
    stem = f"{question.kind}-{digest}"
    kept = folder / f"{stem}.json"
    if not kept.exists():
        print(f"{question.case.name}: {question.kind} ({agent.label})", file=sys.stderr)
        write_whole(folder / f"{stem}.prompt.md", question.text)
        answer = asyncio.run(_call(agent, question, digest))
        write_whole(kept, answer.model_dump_json(indent=2))
    try:
        return read(Answer.model_validate_json(kept.read_bytes()))
    except ValueError as error:
        set_aside = kept.replace(folder / f"{stem}.invalid.json")
        problem = problems_in(error) if isinstance(error, ValidationError) else str(error)
        raise Missing(
            f"The reply is invalid ({problem}). It is in {set_aside}, and will be asked for again."
        ) from None


async def _call(agent: AgentSpec, question: Question, cache_key: str) -> Answer:
    system = "" if agent.backend in _NEED_NO_SYSTEM_PROMPT else LEAST_SYSTEM_PROMPT
    prompt = _BarePrompt(system=system, background="", spec="", task=question.text)
    document = read_document(question.case.text, Syntax.of(question.case.spec.name))
    turn_input = TurnInput(question.turn, State(), document)
    router = Router([agent.key_variable] if agent.key_variable else [])
    chunks: list[str] = []
    usage = Usage()
    with tempfile.TemporaryDirectory() as scratch:
        request = Request(prompt, turn_input, workspace=Path(scratch) / "work", cache_key=cache_key)
        try:
            async with aclosing(router.stream(agent, request)) as events:
                async for event in events:
                    if isinstance(event, Text):
                        chunks.append(event.text)
                    elif isinstance(event, Reset):
                        chunks.clear()
                    elif isinstance(event, Usage):
                        usage = event
        except AgentFailure as failure:
            raise Missing(str(failure)) from None
        finally:
            await router.close()
    reply = well_formed("".join(chunks))
    return Answer(reply=reply, tokens=tokens_of(usage, prompt.text, reply))
