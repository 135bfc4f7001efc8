"""The `anthropic` backend: the Messages API, through Anthropic's SDK."""

from collections.abc import AsyncGenerator, Mapping
from typing import TYPE_CHECKING, Any

from drafthouse_tui.agents.api import http
from drafthouse_tui.agents.base import End, Request, StreamEvent, Text, Thinking
from drafthouse_tui.models import Usage

if TYPE_CHECKING:
    from anthropic import AsyncStream
    from anthropic.types import RawMessageStreamEvent

_MAX_TOKENS = 32_000
# An hour's cache costs twice the plain price to write, and five minutes' a quarter more. What never changes is read
# by every later turn, so the hour pays. A version of the spec is read once more, by the next turn, so it cannot.
_WHOLE_REVIEW = {"cache_control": {"type": "ephemeral", "ttl": "1h"}}
_NEXT_TURN = {"cache_control": {"type": "ephemeral", "ttl": "5m"}}


class AnthropicBackend(http.VendorBackend):
    VENDOR = "Anthropic"
    KEY_VARIABLES = ("ANTHROPIC_API_KEY",)
    URL_VARIABLE = "ANTHROPIC_BASE_URL"

    async def stream(self, request: Request) -> AsyncGenerator[StreamEvent, None]:
        await http.import_quietly("anthropic", "anthropic.resources.messages")
        import anthropic
        import httpx2

        output: dict[str, Any] = {"effort": self.spec.effort} if self.spec.effort else {}
        if request.schema:
            output["format"] = {
                "type": "json_schema",
                "schema": anthropic.transform_schema(request.schema),
            }
        options: dict[str, Any] = _content(request) | ({"output_config": output} if output else {})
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


def _content(request: Request) -> dict[str, Any]:
    prompt = request.prompt
    parts: tuple[tuple[str, dict[str, Any]], ...] = (
        (prompt.background, _WHOLE_REVIEW),
        (prompt.spec, _NEXT_TURN if request.shares_spec else {}),
        (prompt.task, {}),
    )
    return {
        "system": [
            {"type": "text", "text": prompt.system, **({} if prompt.background else _WHOLE_REVIEW)}
        ],
        "messages": [
            {
                "role": "user",
                "content": [{"type": "text", "text": text, **mark} for text, mark in parts if text],
            }
        ],
    }


async def _translated(
    stream: "AsyncStream[RawMessageStreamEvent]",
) -> AsyncGenerator[StreamEvent, None]:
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
            counts |= {
                name: value for name, value in reported.model_dump(warnings=False).items() if value
            }
            yield read_usage(counts)
        if event.type == "message_delta" and event.delta.stop_reason:
            if event.delta.stop_reason not in ("end_turn", "stop_sequence"):
                raise http.stop_failure(event.delta.stop_reason)
            yield End()


def read_usage(counts: Mapping[str, Any]) -> Usage:
    cached = counts.get("cache_read_input_tokens") or 0
    written = counts.get("cache_creation_input_tokens") or 0
    return Usage(
        input_tokens=(counts.get("input_tokens") or 0) + cached + written,
        cached_tokens=cached,
        cache_write_tokens=written,
        hour_cache_write_tokens=(counts.get("cache_creation") or {}).get(
            "ephemeral_1h_input_tokens"
        )
        or 0,
        output_tokens=counts.get("output_tokens") or 0,
    )
