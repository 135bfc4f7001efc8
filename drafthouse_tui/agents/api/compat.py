"""The `compat` and `ollama` backends: any server that speaks OpenAI's Chat Completions."""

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
from drafthouse_tui.models import Usage

if TYPE_CHECKING:
    from openai import AsyncOpenAI, Omit
    from openai.types.chat import ChatCompletionChunk

# Not OPENAI_API_KEY: that one must never reach somebody else's server.
_KEY = "DRAFTHOUSE_API_KEY"


class CompatBackend(Backend):
    def __init__(self, spec: AgentSpec) -> None:
        super().__init__(spec)
        self._key_variable = spec.key_variable or _KEY
        self._key = http.read_key(self._key_variable)
        http.require_configured_key(spec)

    def account(self) -> Account:
        keyless = "nobody" if is_free(self.spec) else "whoever runs that server"
        return Account(
            http.host_of(self.spec.base_url or ""),
            f"the key in {self._key_variable}" if self._key else keyless,
        )

    async def stream(self, request: Request) -> AsyncGenerator[StreamEvent, None]:
        server = ollama.Server(
            (self.spec.base_url or "").removesuffix("/v1"), self._key, self._key_variable
        )
        events = (
            server.chat(self.spec.model, request)
            if await server.is_ollama()
            else self._chat(request)
        )
        async with aclosing(events):
            async for event in events:
                yield event

    async def _chat(self, request: Request) -> AsyncGenerator[StreamEvent, None]:
        options: dict[str, Any] = {"reasoning_effort": self.spec.effort} if self.spec.effort else {}
        if request.schema:
            form = {"name": "reply", "schema": request.schema, "strict": True}
            options["response_format"] = {"type": "json_schema", "json_schema": form}
        async with openai_client(
            self._key or "none", self._key_variable, self.spec.base_url
        ) as client:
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
        # Judged only now, since the usage comes after the stop reason.
        if stop_reason == "stop":
            yield End()
        elif stop_reason:
            raise http.stop_failure(stop_reason)

    def _headers(self, client: "AsyncOpenAI") -> dict[str, "str | Omit"]:
        """The SDK fills in headers from OPENAI_ variables, and those were not meant for this server either."""
        from openai import omit

        kept = ("accept", "content-type", "user-agent")
        dropped: dict[str, str | Omit] = {
            name: omit for name in client.default_headers if name.lower() not in kept
        }
        return dropped | {"Authorization": f"Bearer {client.api_key}"}


def _translated(chunk: "ChatCompletionChunk") -> list[StreamEvent]:
    events: list[StreamEvent] = []
    for delta in [choice.delta for choice in chunk.choices or [] if choice.delta]:
        if thought := getattr(delta, "reasoning_content", None) or getattr(
            delta, "reasoning", None
        ):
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
    return "refusal" if choice.delta and choice.delta.refusal else choice.finish_reason
