"""Gets one reply from OpenCode, and accepts it only if OpenCode's own record says it is whole."""

import asyncio
from contextlib import suppress

import httpx2
from pydantic import ValidationError

from drafthouse_tui.agents.acp.base import Run
from drafthouse_tui.agents.acp.opencode import steps
from drafthouse_tui.agents.acp.opencode.route import TESTED_VERSION
from drafthouse_tui.agents.acp.reply import Reply
from drafthouse_tui.agents.acp.session import Session
from drafthouse_tui.agents.base import AgentFailure, Reset, Text
from drafthouse_tui.models import FailureKind, Usage

_LOOK_EVERY_SECONDS = 1.0
_READ_SECONDS = 30
_DELETE_SECONDS = 2


async def take_turn(
    session: Session, run: Run, *, url: str, login: tuple[str, str], context_window: int | None
) -> None:
    """Send the request and emit the reply. Then delete the session, which holds the spec.

    `url` and `login` are those of the HTTP server that this OpenCode has opened.
    """
    # Plain HTTP on loopback needs no proxy, and no certificates to be loaded.
    async with httpx2.AsyncClient(
        base_url=url, auth=login, trust_env=False, verify=False, timeout=_READ_SECONDS
    ) as server:
        try:
            await _Turn(session, run, server, context_window).take()
        finally:
            with suppress(httpx2.HTTPError):
                await server.delete(f"/session/{session.id}", timeout=_DELETE_SECONDS)


class _Turn:
    """Sends one prompt, and follows OpenCode's record while it is answered."""

    def __init__(
        self, session: Session, run: Run, server: httpx2.AsyncClient, context_window: int | None
    ) -> None:
        self._session = session
        self._run = run
        self._server = server
        self._context_window = context_window
        self._usage = Usage(context_window=context_window)

    async def take(self) -> None:
        # If the record cannot be read, that is best known before anything is paid for.
        await self._read_record()
        reply = Reply(self._session.program, self._run.emit)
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
        if (text := steps.text_after_retries(record)) is not None:
            self._run.emit(Reset("OpenCode had asked its model again"))
            self._run.emit(Text(text))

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
        try:
            response = await self._server.get(f"/session/{self._session.id}/message")
            record = steps.read_steps(response.raise_for_status().content)
        except (httpx2.HTTPError, ValidationError):
            raise AgentFailure(
                FailureKind.PROCESS,
                "OpenCode's record of the session could not be read, so a reply could not be told "
                f"from a cut one. DraftHouse was tested with its version {TESTED_VERSION}.",
            ) from None
        usage = steps.usage_of(record, self._context_window)
        # Any event counts as life, and this must not hide a model that has gone silent.
        if usage != self._usage:
            self._usage = usage
            self._run.emit(usage)
        return record
