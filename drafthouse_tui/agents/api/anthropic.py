"""Implements `anthropic`: the Messages API, through Anthropic's SDK."""

from collections.abc import AsyncGenerator, Mapping
from typing import TYPE_CHECKING, Any

from drafthouse_tui.agents.api import http
from drafthouse_tui.agents.base import End, Request, StreamEvent, Text, Thinking
from drafthouse_tui.agents.imports import import_on_thread
from drafthouse_tui.models import Usage

if TYPE_CHECKING:
    from anthropic import AsyncStream
    from anthropic.types import RawMessageStreamEvent

_MAX_TOKENS = 32_000
_FINISHED = ("end_turn", "stop_sequence")
# An hour's cache costs twice the plain price to write, and five minutes' a quarter more. What never
# changes is read by every later turn, so the hour pays. A version of the spec is read once more,
# by the next turn, so there it cannot.
_WHOLE_REVIEW = "1h"
_NEXT_TURN = "5m"


class AnthropicBackend(http.VendorBackend):
    """Calls Anthropic's API, and marks the parts of each prompt that are worth caching."""

    VENDOR = "Anthropic"
    URL_VARIABLE = "ANTHROPIC_BASE_URL"

    async def stream(self, request: Request) -> AsyncGenerator[StreamEvent, None]:
        """Make one request, and yield its reply. Retries and time limits are the router's."""
        await import_on_thread("anthropic", "anthropic.resources.messages")
        import anthropic
        import httpx2

        options = self._options(request)
        client = anthropic.AsyncAnthropic(
            api_key=self.key, base_url=self.base_url, max_retries=0, timeout=None
        )
        async with client:
            try:
                stream = await client.messages.create(
                    model=self.spec.model, max_tokens=_MAX_TOKENS, stream=True, **options
                )
                async with stream:
                    async for event in _translated(stream):
                        yield event
            except anthropic.APIStatusError as error:
                raise http.status_failure(
                    error.status_code, error.body, self.key_variable, error.response.headers
                ) from error
            except (anthropic.APIConnectionError, httpx2.TransportError) as error:
                raise http.connection_failure(client.base_url.host) from error

    def _options(self, request: Request) -> dict[str, Any]:
        """Return the prompt, the effort and the schema, as the API's fields."""
        from anthropic import transform_schema

        output: dict[str, object] = {}
        if self.spec.effort:
            output["effort"] = self.spec.effort
        if request.schema:
            output["format"] = {"type": "json_schema", "schema": transform_schema(request.schema)}
        options = _prompt_fields(request)
        if output:
            options["output_config"] = output
        return options


def _prompt_fields(request: Request) -> dict[str, Any]:
    """Split the prompt into blocks, with a cache mark after each part that will be sent again."""
    prompt = request.prompt
    # A mark covers all that comes before it, so with a background the system prompt needs none.
    system = _text_block(prompt.system, None if prompt.background else _WHOLE_REVIEW)
    blocks = [
        _text_block(prompt.background, _WHOLE_REVIEW),
        _text_block(prompt.spec, _NEXT_TURN if request.shares_spec else None),
        _text_block(prompt.task, None),
    ]
    content = [block for block in blocks if block["text"]]
    return {"system": [system], "messages": [{"role": "user", "content": content}]}


def _text_block(text: str, cache_for: str | None) -> dict[str, object]:
    block: dict[str, object] = {"type": "text", "text": text}
    if cache_for:
        block["cache_control"] = {"type": "ephemeral", "ttl": cache_for}
    return block


async def _translated(
    stream: "AsyncStream[RawMessageStreamEvent]",
) -> AsyncGenerator[StreamEvent, None]:
    """Turn the API's events into ours."""
    counts: dict[str, Any] = {}
    async for event in stream:
        if event.type == "content_block_delta":
            if event.delta.type == "text_delta":
                yield Text(event.delta.text)
            elif event.delta.type == "thinking_delta":
                yield Thinking(event.delta.thinking)
        elif event.type in ("message_start", "message_delta"):
            # Reports are cumulative, but a later one may leave out what an earlier one gave.
            reported = event.message.usage if event.type == "message_start" else event.usage
            latest = reported.model_dump(warnings=False)
            counts |= {name: value for name, value in latest.items() if value}
            yield read_usage(counts)
        if event.type == "message_delta" and event.delta.stop_reason:
            if event.delta.stop_reason not in _FINISHED:
                raise http.stop_failure(event.delta.stop_reason)
            yield End()


def read_usage(counts: Mapping[str, Any]) -> Usage:
    """Turn Anthropic's token counts into a `Usage`. Theirs leave the cache out of the input."""
    cached = counts.get("cache_read_input_tokens") or 0
    written = counts.get("cache_creation_input_tokens") or 0
    uncached = counts.get("input_tokens") or 0
    written_by_lifetime = counts.get("cache_creation") or {}
    return Usage(
        input_tokens=uncached + cached + written,
        cached_tokens=cached,
        cache_write_tokens=written,
        hour_cache_write_tokens=written_by_lifetime.get("ephemeral_1h_input_tokens") or 0,
        output_tokens=counts.get("output_tokens") or 0,
    )
