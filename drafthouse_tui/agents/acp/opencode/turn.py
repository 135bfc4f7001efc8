"""Gets one reply from OpenCode, and accepts it only if OpenCode's own record says it is whole."""

import asyncio
import json
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

import httpx2

from drafthouse_tui.agents.acp.base import Run
from drafthouse_tui.agents.acp.opencode import settings, steps
from drafthouse_tui.agents.acp.opencode.route import TESTED_VERSION, Route
from drafthouse_tui.agents.acp.opencode.usage import StepMeter
from drafthouse_tui.agents.acp.reply import Reply
from drafthouse_tui.agents.acp.session import Session
from drafthouse_tui.agents.base import AgentFailure, Reset, StreamEvent, Text, Thinking
from drafthouse_tui.agents.prices import rough_tokens
from drafthouse_tui.models import FailureKind

_LOOK_EVERY_SECONDS = 1.0
_READ_SECONDS = 30
_DELETE_SECONDS = 2

_Value = TypeVar("_Value")


async def take_turn(
    session: Session, run: Run, route: Route, url: str, login: tuple[str, str]
) -> None:
    """Send the request and emit the reply. Then delete the session, which holds the spec.

    `url` and `login` are those of the HTTP server that this OpenCode has opened.
    """
    # Plain HTTP on loopback needs no proxy, and no certificates to be loaded.
    async with httpx2.AsyncClient(
        base_url=url, auth=login, trust_env=False, verify=False, timeout=_READ_SECONDS
    ) as server:
        try:
            await _Turn(session, run, server, route).take()
        finally:
            with suppress(httpx2.HTTPError):
                await server.delete(f"/session/{session.id}", timeout=_DELETE_SECONDS)


class _Turn:
    """Sends one prompt, and follows OpenCode's record while it is answered."""

    def __init__(
        self, session: Session, run: Run, server: httpx2.AsyncClient, route: Route
    ) -> None:
        self._session = session
        self._run = run
        self._server = server
        self._meter = StepMeter(route.price, rough_tokens(run.request.prompt.text))

    async def take(self) -> None:
        settings.require_in_force(await self._get("/config", json.loads))
        # If the record cannot be read, that is best known before anything is paid for.
        await self._read_record()
        reply = Reply(self._session.program, self._emit_words)
        # It starts with our own words, so OpenCode never takes a spec's "/word" for a command.
        prompt = self._session.prompt(self._run.request.prompt.user, reply.take)
        answering = asyncio.create_task(prompt)
        try:
            record = await self._follow(answering)
        finally:
            answering.cancel()
            await asyncio.gather(answering, return_exceptions=True)
        if not steps.is_finished(record):
            message = "OpenCode ended its turn before the model had finished. Try again."
            raise AgentFailure(FailureKind.CUT_OFF, message)
        self._run.emit(self._meter.counted)
        if (text := steps.text_after_retries(record)) is not None:
            self._run.emit(Reset("OpenCode had asked its model again"))
            self._run.emit(Text(text))

    def _emit_words(self, event: StreamEvent) -> None:
        self._run.emit(event)
        if isinstance(event, Text | Thinking):
            self._run.emit(self._meter.with_words(event.text))

    async def _follow(self, answering: asyncio.Task[None]) -> list[steps.Step]:
        """Return the record once the prompt is answered, or raise as soon as a step has failed."""
        while True:
            await asyncio.wait([answering], timeout=_LOOK_EVERY_SECONDS)
            is_answered = answering.done()
            try:
                record = await self._read_record()
            except AgentFailure:
                # If OpenCode has died, the session can say how.
                await asyncio.wait([answering], timeout=_LOOK_EVERY_SECONDS)
                if answering.done():
                    answering.result()
                raise
            if failure := steps.failure_in(record):
                raise failure
            if is_answered:
                answering.result()
                return record

    async def _read_record(self) -> list[steps.Step]:
        """Return the session's steps so far, and emit their usage if that has grown."""
        record = await self._get(f"/session/{self._session.id}/message", steps.read_steps)
        # Any event counts as life, and this must not hide a model that has gone silent.
        if self._meter.take(record):
            self._run.emit(self._meter.counted)
        return record

    async def _get(self, path: str, read: Callable[[bytes], _Value]) -> _Value:
        try:
            response = await self._server.get(path)
            return read(response.raise_for_status().content)
        except (httpx2.HTTPError, ValueError):
            raise AgentFailure(
                FailureKind.PROCESS,
                "OpenCode's own server gave no usable answer, so its work could not be checked. "
                f"DraftHouse was tested with its version {TESTED_VERSION}.",
            ) from None
