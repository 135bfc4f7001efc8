"""The `mcp-client` backend: the seat of a coding agent that has connected to `drafthouse mcp`."""

import asyncio
from collections.abc import AsyncGenerator
from contextvars import ContextVar

from drafthouse_tui.agents.base import Account, Backend, End, Request, StreamEvent
from drafthouse_tui.errors import InputError


class ClientSeat:
    def __init__(self) -> None:
        self.request: Request | None = None
        """The turn that waits for the client."""
        self.finished = asyncio.Event()


SEAT: ContextVar[ClientSeat] = ContextVar("the seat of the client for which this review runs")


class ClientBackend(Backend):
    def account(self) -> Account:
        if SEAT.get(None) is None:
            raise InputError(
                "A coding agent had this seat, over MCP. Let it resume, or name another agent for the seat."
            )
        return Account(
            "the coding agent that asked for this review",
            "its own session, which is not counted here",
        )

    async def stream(self, request: Request) -> AsyncGenerator[StreamEvent, None]:
        self.account()
        seat = SEAT.get()
        seat.finished.clear()
        seat.request = request
        try:
            await seat.finished.wait()
        finally:
            seat.request = None
        yield End()
