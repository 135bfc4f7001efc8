"""Offers the built-in checks as the `rules` backend."""

import asyncio
import json
from collections.abc import AsyncGenerator

from drafthouse_tui.agents.base import Account, Backend, End, Request, StreamEvent, Text
from drafthouse_tui.agents.rules.turns import reply_to


class RulesBackend(Backend):
    """Plays a turn from its `TurnInput` alone, and ignores the prompt."""

    def account(self) -> Account:
        """Say that nothing is sent anywhere, and that nobody pays."""
        return Account("no one: it stays on this machine", "nobody")

    async def stream(self, request: Request) -> AsyncGenerator[StreamEvent, None]:
        """Run the checks on a thread, and yield the whole reply at once."""
        reply = await asyncio.to_thread(reply_to, request.turn_input)
        yield Text(json.dumps(reply, indent=1, ensure_ascii=False))
        yield End()
