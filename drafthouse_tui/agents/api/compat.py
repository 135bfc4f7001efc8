"""Implements `compat` and `ollama`: any server that speaks OpenAI's Chat Completions."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import TYPE_CHECKING, Any

from drafthouse_tui.agents.api import http, ollama
from drafthouse_tui.agents.api.openai import openai_client
from drafthouse_tui.agents.base import (
    Account,
    AgentSpec,
    Backend,
    End,
    Request,
    StreamEvent,
    Text,
    Thinking,
)
from drafthouse_tui.agents.prices import is_free
from drafthouse_tui.agents.registry import declaration_of
from drafthouse_tui.models import Usage

if TYPE_CHECKING:
    from openai import AsyncOpenAI, Omit
    from openai.types.chat import ChatCompletionChunk

_HEADERS_KEPT = ("accept", "content-type", "user-agent")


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
        return Account(http.host_of(self.spec.base_url or ""), payer)

    async def stream(self, request: Request) -> AsyncGenerator[StreamEvent, None]:
        """Yield one reply. An Ollama is called through its own API, whatever the agent's name."""
        server = ollama.Server(self.spec.base_url or "", self._key, self._key_variable)
        if await server.is_ollama():
            events = server.chat(self.spec.model, request)
        else:
            events = self._chat(request)
        async with aclosing(events):
            async for event in events:
                yield event

    async def _chat(self, request: Request) -> AsyncGenerator[StreamEvent, None]:
        options: dict[str, Any] = {}
        if self.spec.effort:
            options["reasoning_effort"] = self.spec.effort
        if request.schema:
            form = {"name": "reply", "schema": request.schema, "strict": True}
            options["response_format"] = {"type": "json_schema", "json_schema": form}
        # The SDK insists on a key, also for a server that needs none.
        key = self._key or "none"
        async with openai_client(key, self._key_variable, self.spec.base_url) as client:
            stream = await client.chat.completions.create(
                model=self.spec.model,
                messages=[
                    {"role": "system", "content": request.prompt.system},
                    {"role": "user", "content": request.prompt.user},
                ],
                stream=True,
                stream_options={"include_usage": True},
                extra_headers=self._headers(client),
                **options,
            )
            stop_reason = None
            async with stream:
                async for chunk in stream:
                    for event in _translated(chunk):
                        yield event
                    if stop_reason in (None, "stop"):
                        stop_reason = _stop_reason(chunk) or stop_reason
        # This waits for the end, since the usage comes after the stop reason.
        if stop_reason == "stop":
            yield End()
        elif stop_reason:
            raise http.stop_failure(stop_reason)

    def _headers(self, client: "AsyncOpenAI") -> dict[str, "str | Omit"]:
        """Drop the headers that the SDK fills in from OPENAI_ variables, which are not for here."""
        from openai import omit

        dropped: dict[str, str | Omit] = {
            name: omit for name in client.default_headers if name.lower() not in _HEADERS_KEPT
        }
        return dropped | {"Authorization": f"Bearer {client.api_key}"}


def _translated(chunk: "ChatCompletionChunk") -> list[StreamEvent]:
    """Turn one chunk of the API's stream into our events."""
    events: list[StreamEvent] = []
    for choice in chunk.choices or []:
        delta = choice.delta
        if not delta:
            continue
        # Reasoning is no part of the standard, and servers have two names for it.
        thought = getattr(delta, "reasoning_content", None) or getattr(delta, "reasoning", None)
        if thought:
            events.append(Thinking(str(thought)))
        if delta.content:
            events.append(Text(delta.content))
    if usage := chunk.usage:
        cached = getattr(usage.prompt_tokens_details, "cached_tokens", None) or 0
        sent = usage.prompt_tokens or 0
        received = usage.completion_tokens or 0
        events.append(Usage(input_tokens=sent, cached_tokens=cached, output_tokens=received))
    return events


def _stop_reason(chunk: "ChatCompletionChunk") -> str | None:
    if not chunk.choices:
        return None
    choice = chunk.choices[0]
    if choice.delta and choice.delta.refusal:
        return "refusal"
    return choice.finish_reason
