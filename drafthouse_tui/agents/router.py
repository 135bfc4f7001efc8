"""Streams an agent's reply, with time limits and retries, and with every key taken out.

Callers never see a backend. A stream passes through `_within_limits`, `_with_retries`, the
`ToolLoop` if an API has tools, and `_redacted`, in that order.
"""

import asyncio
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing, suppress
from dataclasses import replace
from functools import partial

from drafthouse_tui.agents.base import (
    Activity,
    AgentFailure,
    AgentSpec,
    Backend,
    End,
    Request,
    Reset,
    StreamEvent,
    Text,
    Thinking,
)
from drafthouse_tui.agents.registry import declaration_of, open_backend
from drafthouse_tui.agents.secrets import Redactor
from drafthouse_tui.agents.timer import CallTimer
from drafthouse_tui.agents.tool_loop import ToolLoop
from drafthouse_tui.errors import InputError
from drafthouse_tui.models import FailureKind, Usage
from drafthouse_tui.text import one_line

MAX_REPLY_CHARACTERS = 4_000_000
BACKOFF_SECONDS = (1.0, 4.0)
"""The wait before each retry, where the server names no time."""
# A dropped connection mends at once, but an overload or a rate limit takes most of a minute.
_FAILURES_OF_A_BUSY_SERVER = (FailureKind.RATE_LIMIT, FailureKind.SERVER)
_PATIENCE_WITH_A_BUSY_SERVER = 10
_LONGEST_WAIT_SECONDS = 120
_CLOSE_SECONDS = 5
_LONGEST_FAILURE_MESSAGE = 2500
_LONGEST_RESET_REASON = 300


class Router:
    """Opens each agent's backend when it is first called, and keeps it until `close`."""

    def __init__(self, key_variables: Sequence[str] = ()) -> None:
        """Take the key variables of every seat, to keep them out of what any seat says."""
        self._key_variables = key_variables
        self._backends: dict[AgentSpec, Backend] = {}

    async def stream(self, agent: AgentSpec, request: Request) -> AsyncGenerator[StreamEvent, None]:
        """Call the agent, and yield its reply as it arrives.

        If this ends without `AgentFailure`, the reply is whole. Each `Usage` covers every attempt
        so far.
        """
        redactor = Redactor(*self._key_variables)
        try:
            if agent not in self._backends:
                self._backends[agent] = open_backend(agent)
            send = partial(_with_retries, self._backends[agent], agent)
            if request.toolbox and declaration_of(agent.backend).is_api:
                reply = ToolLoop(agent, request, request.toolbox, send).stream()
            else:
                reply = send(request)
            async with aclosing(_redacted(reply, self._key_variables)) as events:
                async for event in events:
                    yield event
        except Exception as error:
            failure = _as_failure(error)
            message = one_line(redactor.clean(str(failure)), _LONGEST_FAILURE_MESSAGE)
            raise AgentFailure(failure.kind, message) from None

    async def close(self) -> None:
        """Let every backend release what it kept between calls, such as a cache on a server."""
        backends = self._backends
        self._backends = {}
        for backend in backends.values():
            # What is left behind expires by itself, so this must neither delay nor fail a review.
            with suppress(Exception):
                await asyncio.wait_for(backend.close(), _CLOSE_SECONDS)


def _as_failure(error: Exception) -> AgentFailure:
    if isinstance(error, AgentFailure):
        return error
    if isinstance(error, InputError):
        return AgentFailure(FailureKind.SETUP, str(error))
    # A server that is not what it claims to be can make an SDK raise anything.
    problem = f"{type(error).__name__}: {error}"
    return AgentFailure(
        FailureKind.INTERNAL,
        f"The call broke unexpectedly ({problem}). Check the agent's address and model.",
    )


async def _redacted(
    events: AsyncGenerator[StreamEvent, None], key_variables: Sequence[str]
) -> AsyncGenerator[StreamEvent, None]:
    """Pass a stream on with no key in it, even one that is split over several events."""
    reply = Redactor(*key_variables)
    thinking = Redactor(*key_variables)
    async with aclosing(events):
        async for event in events:
            if isinstance(event, Text):
                yield Text(reply.feed(event.text))
            elif isinstance(event, Thinking):
                yield Thinking(thinking.feed(event.text))
            elif isinstance(event, Activity):
                yield Activity(reply.clean(event.text))
            elif isinstance(event, Reset):
                reply.flush()
                yield Reset(one_line(reply.clean(event.reason), _LONGEST_RESET_REASON))
            else:
                yield event
    if rest := reply.flush():
        yield Text(rest)


async def _with_retries(
    backend: Backend, agent: AgentSpec, request: Request, seconds_used: float = 0
) -> AsyncGenerator[StreamEvent, None]:
    """Stream one attempt after another, with a `Reset` between, while failures are transient."""
    total: Usage | None = None
    for backoff in (*BACKOFF_SECONDS, None):
        earlier = total
        try:
            timer = CallTimer(agent, seconds_used)
            async with aclosing(_within_limits(backend, request, timer)) as events:
                async for event in events:
                    if isinstance(event, Usage):
                        total = earlier + event if earlier else event
                        yield total
                    else:
                        yield event
            return
        except AgentFailure as failure:
            wait = _wait_before_retry(failure, backoff)
            cause = failure.kind.replace("_", " ")
            yield Reset(f"trying again in {wait:.0f} s ({cause})")
        await asyncio.sleep(wait)


def _wait_before_retry(failure: AgentFailure, backoff: float | None) -> float:
    """Return the seconds to wait, or raise a final failure. The last attempt has no `backoff`."""
    if backoff is not None and failure.kind in _FAILURES_OF_A_BUSY_SERVER:
        backoff *= _PATIENCE_WITH_A_BUSY_SERVER
    wait = backoff if failure.retry_after is None else failure.retry_after
    if wait is not None and wait > _LONGEST_WAIT_SECONDS:
        message = f"{failure} It asks for a wait of {wait / 60:.0f} minutes."
        raise AgentFailure(failure.kind, message) from None
    if not failure.transient or backoff is None or wait is None:
        raise failure
    return wait


async def _within_limits(
    backend: Backend, request: Request, timer: CallTimer
) -> AsyncGenerator[StreamEvent, None]:
    """Stream one attempt, and fail it if it is too slow, too long, or stops without an `End`."""
    ended = False
    characters = 0
    async with aclosing(backend.stream(replace(request, on_life=timer.restart))) as events:
        while event := await timer.next_of(events):
            if isinstance(event, End):
                ended = True
            elif isinstance(event, Text):
                characters += len(event.text)
            if characters > MAX_REPLY_CHARACTERS:
                raise AgentFailure(
                    FailureKind.OUTPUT_LIMIT,
                    f"The reply ran past {MAX_REPLY_CHARACTERS:,} characters and was stopped.",
                )
            yield event
    if not ended:
        raise AgentFailure(
            FailureKind.CUT_OFF, "The stream closed before the reply was finished.", transient=True
        )
