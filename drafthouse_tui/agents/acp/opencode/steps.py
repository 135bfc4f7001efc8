"""Reads OpenCode's own record of a session, which has what it leaves out of the protocol.

Over ACP it calls a reply that hit the output limit finished, counts only its last request, hides
the status of an error, and asks again without end when a stream breaks.
"""

import json
from collections.abc import Sequence
from contextlib import suppress
from http import HTTPStatus

from pydantic import BaseModel, TypeAdapter

from drafthouse_tui.agents import server_errors
from drafthouse_tui.agents.acp import failures
from drafthouse_tui.agents.acp.reply import PARAGRAPH_BREAK, broken_stream
from drafthouse_tui.agents.base import AgentFailure
from drafthouse_tui.models import FailureKind

_NAME = "OpenCode"
_GOOD_ENDS = ("stop", "tool-calls")
_BROKEN_OFF = "unknown"


class _Cache(BaseModel):
    read: int = 0
    write: int = 0


class _Tokens(BaseModel):
    input: int = 0
    output: int = 0
    reasoning: int = 0
    cache: _Cache = _Cache()


class _Error(BaseModel):
    name: str
    data: dict[str, object] = {}


class _Info(BaseModel):
    role: str
    finish: str | None = None
    error: _Error | None = None
    tokens: _Tokens = _Tokens()
    cost: float = 0


class _Part(BaseModel):
    type: str
    text: str = ""
    state: dict[str, object] = {}


class Step(BaseModel):
    """Holds one request that OpenCode made of the model, with its own retries."""

    info: _Info
    parts: list[_Part]

    @property
    def attempts(self) -> list[str]:
        """Return the text of each attempt at the request."""
        texts: list[str] = []
        for part in self.parts:
            if part.type == "step-start" or not texts:
                texts.append("")
            if part.type == "text":
                texts[-1] += part.text
        return texts

    @property
    def has_run_a_tool(self) -> bool:
        """Return whether a tool call in it got through."""
        return any(part.state.get("status") in ("running", "completed") for part in self.parts)


_MESSAGES = TypeAdapter(list[Step])


def read_steps(messages: bytes) -> list[Step]:
    """Return the model's steps among a session's messages, or raise `ValidationError`."""
    return [step for step in _MESSAGES.validate_json(messages) if step.info.role == "assistant"]


def text_after_retries(steps: Sequence[Step]) -> str | None:
    """Return the reply without the attempts that OpenCode gave up, or None if there were none."""
    if all(len(step.attempts) <= 1 for step in steps):
        return None
    return PARAGRAPH_BREAK.join(step.attempts[-1] for step in steps if step.attempts)


def failure_in(steps: Sequence[Step]) -> AgentFailure | None:
    """Return the failure of the first step that has ended badly, if one has."""
    for step in steps:
        finish = step.info.finish
        if step.info.error:
            return _failure_of(step.info.error)
        if finish == _BROKEN_OFF:
            # Some servers give no reason for stopping after a tool call.
            if not step.has_run_a_tool:
                return broken_stream(_NAME)
        elif finish and finish not in _GOOD_ENDS:
            return server_errors.stop_failure(finish.replace("-", "_"))
    return None


def is_finished(steps: Sequence[Step]) -> bool:
    """Return whether the model ended the last step of its own accord."""
    return bool(steps) and steps[-1].info.finish == "stop"


def _failure_of(error: _Error) -> AgentFailure:
    message = str(error.data.get("message") or error.name)
    status = error.data.get("statusCode")
    match error.name:
        case "ContentFilterError":
            return server_errors.stop_failure("content_filter")
        case "MessageOutputLengthError":
            return server_errors.stop_failure("length")
        case "ContextOverflowError":
            body = {"message": message, "code": "context_length_exceeded"}
            return failures.server_failure(HTTPStatus.BAD_REQUEST, body, _NAME)
        case "ProviderAuthError":
            advice = "Log in with 'opencode auth login'."
            return AgentFailure(FailureKind.AUTH, f'OpenCode has no login: "{message}". {advice}')
        case "APIError" if isinstance(status, int):
            return failures.server_failure(status, _body_of(error) or message, _NAME)
        case "APIError":
            advice = "Check that the provider's server is up, then try again."
            return AgentFailure(FailureKind.CONNECTION, f'OpenCode gave up: "{message}". {advice}')
    return failures.server_failure(server_errors.IN_STREAM, message, _NAME)


def _body_of(error: _Error) -> object:
    """Return the server's own error, whose code may say more than its status."""
    with suppress(ValueError):
        body = json.loads(str(error.data.get("responseBody")))
        if isinstance(body, dict) and "error" in body:
            return body
    return None
