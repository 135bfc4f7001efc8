"""Implements `compat` and `ollama`: any server that speaks OpenAI's Chat Completions."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

from drafthouse_tui.agents.addresses import host_of
from drafthouse_tui.agents.api import http, ollama
from drafthouse_tui.agents.api.chat_completions import stream_chat
from drafthouse_tui.agents.base import (
    Account,
    AgentSpec,
    Backend,
    Request,
    StreamEvent,
)
from drafthouse_tui.agents.prices import is_free
from drafthouse_tui.agents.registry import declaration_of


class CompatBackend(Backend):
    """Calls a server that the person chose, with a key only if they gave one for it."""

    def __init__(self, spec: AgentSpec) -> None:
        super().__init__(spec)
        self._key_variable = spec.key_variable or declaration_of(spec.backend).key_variables[0]
        self._key = http.read_key(self._key_variable)
        http.require_configured_key(spec)

    def account(self) -> Account:
        """Name the server, and whoever pays for it."""
        if self._key:
            payer = f"the key in {self._key_variable}"
        elif is_free(self.spec):
            payer = "nobody"
        else:
            payer = "whoever runs that server"
        return Account(host_of(self.spec.base_url or ""), payer)

    async def stream(self, request: Request) -> AsyncGenerator[StreamEvent, None]:
        """Yield one reply. An Ollama is called through its own API, whatever the agent's name."""
        base_url = self.spec.base_url or ""
        server = ollama.Server(base_url, self._key, self._key_variable)
        if await server.is_ollama():
            events = server.chat(self.spec.model, request)
        else:
            events = stream_chat(
                self.spec,
                request,
                base_url=base_url,
                key=self._key,
                key_variable=self._key_variable,
            )
        async with aclosing(events):
            async for event in events:
                yield event
