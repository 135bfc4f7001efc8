"""The `anthropic` backend: the Messages API, through Anthropic's SDK."""

from collections.abc import AsyncGenerator
from typing import TYPE_CHECKING, Any

from drafthouse_tui.agents import http
from drafthouse_tui.agents.base import AgentSpec, End, Request, StreamEvent, Text, Thinking
from drafthouse_tui.debate.events import Usage

if TYPE_CHECKING:
    from anthropic import AsyncStream
    from anthropic.types import RawMessageStreamEvent

_KEY = "ANTHROPIC_API_KEY"
_MAX_TOKENS = 32_000


class AnthropicBackend:
    def __init__(self, spec: AgentSpec) -> None:
        self._spec = spec
        # Passed explicitly, so that the SDK never falls back on a login that the person did not mean to spend.
        self._key = http.required_key(_KEY, "anthropic")

    async def stream(self, request: Request) -> AsyncGenerator[StreamEvent, None]:
        await http.import_quietly("anthropic", "anthropic.resources.messages")
        import anthropic
        import httpx2

        options: dict[str, Any] = {}
        if request.schema:
            schema = anthropic.transform_schema(request.schema)
            options["output_config"] = {"format": {"type": "json_schema", "schema": schema}}
        async with anthropic.AsyncAnthropic(api_key=self._key, base_url=self._spec.base_url) as client:
            try:
                stream = await client.messages.create(
                    model=self._spec.model,
                    max_tokens=_MAX_TOKENS,
                    system=request.prompt.system,
                    messages=[{"role": "user", "content": request.prompt.user}],
                    stream=True,
                    **options,
                )
                async with stream:
                    async for event in _translated(stream):
                        yield event
            except anthropic.APIStatusError as error:
                raise http.status_failure(error.status_code, error.body, _KEY) from error
            except (anthropic.APIConnectionError, httpx2.TransportError) as error:
                raise http.connection_failure(client.base_url.host) from error


async def _translated(stream: "AsyncStream[RawMessageStreamEvent]") -> AsyncGenerator[StreamEvent, None]:
    counts: dict[str, int] = {}
    async for event in stream:
        if event.type == "content_block_delta":
            if event.delta.type == "text_delta":
                yield Text(event.delta.text)
            elif event.delta.type == "thinking_delta":
                yield Thinking(event.delta.thinking)
        elif event.type == "message_start":
            yield _usage(counts, event.message.usage)
        elif event.type == "message_delta":
            yield _usage(counts, event.usage)
            if event.delta.stop_reason in ("end_turn", "stop_sequence"):
                yield End()
            elif event.delta.stop_reason:
                raise http.stop_failure(event.delta.stop_reason)


def _usage(counts: dict[str, int], reported: object) -> Usage:
    """Reports are cumulative, but a later one may leave out what an earlier one gave."""
    for name in ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens"):
        counts[name] = getattr(reported, name, None) or counts.get(name, 0)
    cached = counts["cache_read_input_tokens"]
    total = counts["input_tokens"] + counts["cache_creation_input_tokens"] + cached
    return Usage(input_tokens=total, cached_tokens=cached, output_tokens=counts["output_tokens"])
