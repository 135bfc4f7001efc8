"""Implements `compat` and `ollama`: any server that speaks OpenAI's Chat Completions."""

from collections.abc import AsyncGenerator
from contextlib import aclosing

from drafthouse_tui.agents.addresses import host_of, proxy_for, through_proxy
from drafthouse_tui.agents.api import ollama
from drafthouse_tui.agents.api.base import ApiBackend, Extras
from drafthouse_tui.agents.api.chat_completions import chat_extras, stream_chat
from drafthouse_tui.agents.base import Account, AgentSpec, Request, StreamEvent
from drafthouse_tui.agents.catalog import is_local
from drafthouse_tui.agents.keys import read_key, require_configured_key
from drafthouse_tui.agents.prices import is_free
from drafthouse_tui.agents.registry import declaration_of
from drafthouse_tui.errors import InputError


class CompatBackend(ApiBackend):
    """Calls a server that the person chose, with a key only if they gave one for it."""

    def __init__(self, spec: AgentSpec) -> None:
        super().__init__(spec)
        self._url = spec.base_url or ""
        self._key_variable = spec.key_variable or declaration_of(spec.backend).key_variables[0]
        self._key = read_key(self._key_variable)
        self._server = ollama.Server(self._url, self._key, self._key_variable)
        self._is_ollama = False
        require_configured_key(spec)

    def account(self) -> Account:
        """Name the server, and whoever pays for it. An Ollama may only pass the spec on."""
        destination = through_proxy(host_of(self._url), proxy_for(self._url))
        if remote := self._remote_runner():
            if is_free(self.spec):
                raise InputError(
                    f"{self.spec.label} runs at {remote}, so it is neither local nor free. Use "
                    f'its cloud name, or put its price in the config: [prices."{self.spec.model}"].'
                )
            return Account(f"{remote}, through the Ollama at {destination}", "your Ollama account")
        if self._key:
            return Account(destination, f"the key in {self._key_variable}")
        return Account(destination, "nobody" if is_free(self.spec) else "whoever runs that server")

    def _remote_runner(self) -> str | None:
        """Return who runs a model that the person's own Ollama only stands in for, or None."""
        local_server = declaration_of(self.spec.backend).local_server
        if local_server and self.spec.model.endswith(local_server.paid_suffix):
            return "Ollama's cloud"
        return self._server.where_it_sends(self.spec.model) if is_local(self.spec) else None

    def extras(self) -> Extras:
        """Return what is worth asking of this kind of server."""
        return ollama.EXTRAS if self._is_ollama else chat_extras(self.spec)

    async def stream(self, request: Request) -> AsyncGenerator[StreamEvent, None]:
        """Yield one reply. An Ollama is called through its own API, whatever the agent's name."""
        if not self._is_ollama:
            self._is_ollama = await self._server.is_ollama()
        async with aclosing(super().stream(request)) as events:
            async for event in events:
                yield event

    def send(self, request: Request, extras: Extras) -> AsyncGenerator[StreamEvent, None]:
        """Make one request, and yield its reply."""
        if self._is_ollama:
            return self._server.chat(self.spec, request, extras)
        return stream_chat(
            self.spec, request, extras, key=self._key, key_variable=self._key_variable
        )
