"""From an agent to a stream of its reply, with time limits, retries and no keys. Callers see nothing behind this."""

import asyncio
import time
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing, suppress
from dataclasses import replace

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
from drafthouse_tui.agents.registry import open_backend
from drafthouse_tui.agents.secrets import Redactor
from drafthouse_tui.errors import InputError
from drafthouse_tui.models import FailureKind, Usage
from drafthouse_tui.text import one_line

MAX_REPLY_CHARACTERS = 4_000_000
BACKOFF_SECONDS = (1.0, 4.0)
"""Before each retry, where the server names no time."""
_LONGEST_WAIT_SECONDS = 120
_CLOSE_SECONDS = 5


class Router:
    def __init__(self, key_variables: Sequence[str] = ()) -> None:
        """The keys of every seat are kept out of what any of them says."""
        self._key_variables = key_variables
        self._backends: dict[AgentSpec, Backend] = {}

    async def stream(self, spec: AgentSpec, request: Request) -> AsyncGenerator[StreamEvent, None]:
        """If this ends without `AgentFailure`, the reply is whole. Each `Usage` covers every attempt so far."""
        redactor = Redactor(*self._key_variables)
        try:
            if spec not in self._backends:
                self._backends[spec] = open_backend(spec)
            async with aclosing(
                _redacted(_with_retries(self._backends[spec], spec, request), self._key_variables)
            ) as events:
                async for event in events:
                    yield event
        except Exception as error:
            kind, message = _explained(error)
            raise AgentFailure(kind, one_line(redactor.clean(message), 2500)) from None

    async def close(self) -> None:
        backends = self._backends
        self._backends = {}
        for backend in backends.values():
            # What is left behind expires by itself, so this must neither hold up nor fail a review.
            with suppress(Exception):
                await asyncio.wait_for(backend.close(), _CLOSE_SECONDS)


def _explained(error: Exception) -> tuple[FailureKind, str]:
    if isinstance(error, AgentFailure):
        return error.kind, str(error)
    if isinstance(error, InputError):
        return FailureKind.SETUP, str(error)
    # A server that is not what it claims to be can make an SDK raise anything.
    problem = f"{type(error).__name__}: {error}"
    return (
        FailureKind.INTERNAL,
        f"The call broke unexpectedly ({problem}). Check the agent's address and model.",
    )


async def _redacted(
    events: AsyncGenerator[StreamEvent, None], variables: Sequence[str]
) -> AsyncGenerator[StreamEvent, None]:
    text = Redactor(*variables)
    thought = Redactor(*variables)
    async with aclosing(events):
        async for event in events:
            if isinstance(event, Text | Thinking):
                event = replace(
                    event, text=(text if isinstance(event, Text) else thought).feed(event.text)
                )
            elif isinstance(event, Activity):
                event = Activity(text.clean(event.text))
            elif isinstance(event, Reset):
                text.flush()
                event = Reset(one_line(text.clean(event.reason), 300))
            yield event
    if rest := text.flush():
        yield Text(rest)


async def _with_retries(
    backend: Backend, spec: AgentSpec, request: Request
) -> AsyncGenerator[StreamEvent, None]:
    earlier: Usage | None = None
    for backoff in (*BACKOFF_SECONDS, None):
        total = earlier
        try:
            async with aclosing(_guarded(backend, spec, request)) as events:
                async for event in events:
                    if isinstance(event, Usage):
                        total = event = earlier + event if earlier else event
                    yield event
            return
        except AgentFailure as failure:
            wait = backoff if failure.retry_after is None else failure.retry_after
            if wait is not None and wait > _LONGEST_WAIT_SECONDS:
                raise AgentFailure(
                    failure.kind, f"{failure} It asks for a wait of {wait / 60:.0f} minutes."
                ) from None
            if not failure.transient or backoff is None or wait is None:
                raise
            yield Reset(f"trying again in {wait:.0f} s ({failure.kind.replace('_', ' ')})")
        earlier = total
        await asyncio.sleep(wait)


async def _guarded(
    backend: Backend, spec: AgentSpec, request: Request
) -> AsyncGenerator[StreamEvent, None]:
    ended = False
    size = 0
    started = time.monotonic()
    async with aclosing(backend.stream(request)) as events:
        while True:
            left = (spec.timeout or float("inf")) - (time.monotonic() - started)
            try:
                if left <= 0:
                    raise TimeoutError
                async with asyncio.timeout(min(spec.idle_timeout, left)):
                    event = await anext(events)
            except StopAsyncIteration:
                break
            except TimeoutError:
                raise AgentFailure(
                    FailureKind.TIMEOUT, _out_of_time(spec, idle=spec.idle_timeout < left)
                ) from None
            ended = ended or isinstance(event, End)
            size += len(event.text) if isinstance(event, Text) else 0
            if size > MAX_REPLY_CHARACTERS:
                limit = f"{MAX_REPLY_CHARACTERS:,} characters"
                raise AgentFailure(
                    FailureKind.OUTPUT_LIMIT, f"The reply ran past {limit} and was stopped."
                )
            yield event
    if not ended:
        raise AgentFailure(
            FailureKind.CUT_OFF, "The stream closed before the reply was finished.", transient=True
        )


def _out_of_time(spec: AgentSpec, *, idle: bool) -> str:
    if idle:
        return f"The agent sent nothing for {spec.idle_timeout:g} s. Try again, or raise idle_timeout in the config."
    return f"The call took more than {spec.timeout:g} s. Try again, or raise timeout in the config."
