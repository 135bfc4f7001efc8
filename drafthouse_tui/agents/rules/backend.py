"""The `rules` backend."""

import asyncio
import json
from collections.abc import AsyncGenerator

from drafthouse_tui.agents.base import Account, Backend, End, Request, StreamEvent, Text
from drafthouse_tui.agents.rules.turns import reply_to


class RulesBackend(Backend):
    def account(self) -> Account:
        return Account("no one: it stays on this machine", "nobody")

    async def stream(self, request: Request) -> AsyncGenerator[StreamEvent, None]:
        reply = await asyncio.to_thread(reply_to, request.turn_input)
        yield Text(json.dumps(reply, indent=1, ensure_ascii=False))
        yield End()
