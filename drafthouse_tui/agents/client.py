"""Implements `mcp-client`: the seat of a coding agent that is connected to `drafthouse mcp`."""

import asyncio
from collections.abc import AsyncGenerator, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from drafthouse_tui.agents.base import Account, Backend, End, Request, StreamEvent
from drafthouse_tui.errors import InputError


class ClientSeat:
    """Passes a turn from the review's loop to the MCP session, and the turn's end back."""

    def __init__(self) -> None:
        self.request: Request | None = None
        """The turn that waits for the client."""
        self.finished = asyncio.Event()


SEAT: ContextVar[ClientSeat] = ContextVar("the seat of the client for which this review runs")


def is_client_connected() -> bool:
    """Return whether this code runs for an MCP client, which can then take its turns."""
    return SEAT.get(None) is not None


@contextmanager
def supposing_a_client() -> Iterator[None]:
    """Let a `with` block ask who pays for a review's agents, though its client is elsewhere."""
    token = SEAT.set(ClientSeat())
    try:
        yield
    finally:
        SEAT.reset(token)


class ClientBackend(Backend):
    """Waits while the connected coding agent takes the turn through its tools."""

    def account(self) -> Account:
        """Name the coding agent. Raises `InputError` outside its own MCP session."""
        if not is_client_connected():
            raise InputError(
                "A coding agent has a seat in this review, over MCP. Ask it to resume the review, "
                "or give the seat to another agent with --reviewer or --implementer."
            )
        return Account(
            destination="the coding agent that asked for this review",
            payer="its own session, which is not counted here",
        )

    async def stream(self, request: Request) -> AsyncGenerator[StreamEvent, None]:
        """Offer the turn to the client, and wait until it has put its moves in the toolbox."""
        self.account()  # Raises if no client is connected.
        seat = SEAT.get()
        seat.finished.clear()
        seat.request = request
        try:
            await seat.finished.wait()
        finally:
            seat.request = None
        yield End()
