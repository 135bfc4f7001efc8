"""Implements `anthropic`: the Messages API, through Anthropic's SDK."""

import re
from collections.abc import AsyncGenerator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from drafthouse_tui.agents import server_errors
from drafthouse_tui.agents.addresses import host_of
from drafthouse_tui.agents.api.base import Extra, Extras, VendorBackend, proper_end, tool_call
from drafthouse_tui.agents.api.cache_marks import CacheMarker, Marks
from drafthouse_tui.agents.base import (
    Activity,
    AgentSpec,
    End,
    Exchange,
    Request,
    StreamEvent,
    Text,
    Thinking,
    ToolUse,
)
from drafthouse_tui.agents.keys import read_key
from drafthouse_tui.errors import InputError
from drafthouse_tui.models import Usage

if TYPE_CHECKING:
    from anthropic import AsyncAnthropic

Json = dict[str, Any]

_KEY_VARIABLE = "ANTHROPIC_API_KEY"
_TOKEN_VARIABLE = "ANTHROPIC_AUTH_TOKEN"

# Thinking counts as output. Only the models that take the highest efforts take the largest limit.
_MAX_TOKENS = 64_000
_MAX_TOKENS_AT_HIGHEST_EFFORTS = 128_000
_HIGHEST_EFFORTS = ("xhigh", "max")
_MAX_TOKENS_OF_OLDER_MODELS = 32_000
_NEAREST_EFFORT = {"none": "low", "minimal": "low"}
_BEFORE_ADAPTIVE_THINKING = re.compile(r"claude-3|claude-[a-z]+-4(-[0-5])?(-\d{8})?$")
_SUMMARIES = Extra("summaries of its thinking", r"thinking")
_ROOM = Extra("room for thinking", r"max_tokens")
_MOST_ROOM = Extra("all the room that there is", r"max_tokens")

_FINISHED = ("end_turn", "stop_sequence", "tool_use")
# The field of a block that each kind of delta adds to.
_FIELD_OF_DELTA = {
    "text_delta": "text",
    "thinking_delta": "thinking",
    "signature_delta": "signature",
    "input_json_delta": "partial_json",
}

# An hour's cache costs twice the plain price to write, and five minutes' a quarter more. What never
# changes is read by every later turn, so the hour pays. A version of the spec is read once more,
# by the next turn, so there it cannot.
_WHOLE_REVIEW = {"type": "ephemeral", "ttl": "1h"}
_NEXT_REQUEST = {"type": "ephemeral", "ttl": "5m"}


class AnthropicBackend(VendorBackend):
    """Calls Anthropic's API, and marks the parts of each prompt that are worth caching."""

    VENDOR = "Anthropic"
    VENDOR_URL = "https://api.anthropic.com"
    URL_VARIABLE = "ANTHROPIC_BASE_URL"
    HEADERS_VARIABLE = "ANTHROPIC_CUSTOM_HEADERS"
    SDK_MODULES = ("anthropic", "anthropic.resources.messages")

    def __init__(self, spec: AgentSpec) -> None:
        super().__init__(spec)
        self._marker = CacheMarker(background_seconds=3600, spec_seconds=300)

    def usual_key_variables(self) -> Sequence[str]:
        """Pair a gateway with its token, since a key beside it is most likely Anthropic's own."""
        if not self.leaves_gateway:
            has_gateway_token = self.gateway_url and read_key(_TOKEN_VARIABLE)
            return (_TOKEN_VARIABLE,) if has_gateway_token else super().usual_key_variables()
        if read_key(_TOKEN_VARIABLE) and not read_key(_KEY_VARIABLE):
            raise InputError(
                f"{_TOKEN_VARIABLE} goes with {host_of(self.gateway_url)}, the address in "
                f"{self.URL_VARIABLE}, so it is not sent to {host_of(self.base_url)}. "
                f"Set {_KEY_VARIABLE}, or give the agent a key_variable in the config."
            )
        return (_KEY_VARIABLE,)

    def extras(self) -> Extras:
        """Ask for summaries where the model can give them, and for more room than older ones."""
        extras = []
        if not self.spec.max_tokens:
            extras = [_MOST_ROOM, _ROOM] if self.spec.effort in _HIGHEST_EFFORTS else [_ROOM]
        if not _BEFORE_ADAPTIVE_THINKING.search(self.spec.model):
            extras.append(_SUMMARIES)
        return extras

    def send(self, request: Request, extras: Extras) -> AsyncGenerator[StreamEvent, None]:
        """Make one request, and yield its reply."""
        return self._marker.stream(request, partial(self._send_marked, request, extras))

    async def _send_marked(
        self, request: Request, extras: Extras, marks: Marks
    ) -> AsyncGenerator[StreamEvent, None]:
        import anthropic
        import httpx2

        from drafthouse_tui.agents.api.connection import connection_failure

        body = self._options(request, extras) | _prompt_fields(request, marks)
        reader = _Reader(request)
        try:
            async with (
                self._client(request) as client,
                await client.messages.create(stream=True, **body) as stream,
            ):
                async for event in stream:
                    for translated in reader.read(event.to_dict(warnings=False)):
                        yield translated
                    if reader.stop_reason:
                        yield reader.end()
                        return
        except anthropic.APIStatusError as error:
            raise server_errors.status_failure(
                error.status_code, error.body, self.key_variable, error.response.headers
            ) from error
        except (anthropic.APIConnectionError, httpx2.TransportError) as error:
            raise connection_failure(self.base_url, error) from error

    def _client(self, request: Request) -> "AsyncAnthropic":
        import anthropic

        from drafthouse_tui.agents.api.connection import client_for

        # A token is sent as a bearer's, and a key in a header of its own.
        is_token = self.key_variable.endswith("_AUTH_TOKEN")
        if is_token:
            headers = self.headers("authorization", f"Bearer {self.key}", anthropic.omit)
        else:
            headers = self.headers("x-api-key", self.key, anthropic.omit)
        return anthropic.AsyncAnthropic(
            api_key=None if is_token else self.key,
            auth_token=self.key if is_token else None,
            base_url=self.base_url,
            default_headers=headers,
            http_client=client_for(self.base_url, request.on_life),
            max_retries=0,
            timeout=None,
        )

    def _options(self, request: Request, extras: Extras) -> Json:
        """Return the model, its limits, the schema and the tools, as the API's fields."""
        from anthropic import transform_schema

        options: Json = {"model": self.spec.model, "max_tokens": self._max_tokens(extras)}
        if _SUMMARIES in extras:
            options["thinking"] = {"type": "adaptive", "display": "summarized"}
        output: Json = {}
        if effort := self.spec.effort:
            output["effort"] = _NEAREST_EFFORT.get(effort, effort)
        if request.schema:
            output["format"] = {"type": "json_schema", "schema": transform_schema(request.schema)}
        if output:
            options["output_config"] = output
        if request.tools:
            options["tools"] = [
                {"name": name, "description": tool.description, "input_schema": tool.schema}
                for name, tool in request.tools.items()
            ]
        if request.tool_use is ToolUse.FORBIDDEN:
            options["tool_choice"] = {"type": "none"}
        return options

    def _max_tokens(self, extras: Extras) -> int:
        if _MOST_ROOM in extras:
            return _MAX_TOKENS_AT_HIGHEST_EFFORTS
        if _ROOM in extras:
            return _MAX_TOKENS
        return self.spec.max_tokens or _MAX_TOKENS_OF_OLDER_MODELS


def _prompt_fields(request: Request, marks: Marks) -> Json:
    """Split the prompt into blocks, with a cache mark after each part that will be sent again."""
    prompt = request.prompt
    blocks = [
        _text_block(prompt.background, _WHOLE_REVIEW if marks.background else None),
        _text_block(prompt.spec, _NEXT_REQUEST if marks.spec else None),
        _text_block(prompt.task),
    ]
    messages: list[Json] = [{"role": "user", "content": [each for each in blocks if each["text"]]}]
    for exchange in request.exchanges:
        messages.append({"role": "assistant", "content": exchange.message})
        messages.append({"role": "user", "content": _results(exchange)})
    # The end of the request before is read from the cache, and this one's is written for the next.
    if request.exchanges and request.tool_use is not ToolUse.FORBIDDEN:
        messages[-3]["content"][-1]["cache_control"] = _NEXT_REQUEST
    if request.tools and request.tool_use is ToolUse.OPEN:
        messages[-1]["content"][-1]["cache_control"] = _NEXT_REQUEST
    return {"system": [_text_block(prompt.system)], "messages": messages}


def _text_block(text: str, cache_control: Mapping[str, str] | None = None) -> Json:
    block: Json = {"type": "text", "text": text}
    if cache_control:
        block["cache_control"] = cache_control
    return block


def _results(exchange: Exchange) -> list[Json]:
    return [
        {"type": "tool_result", "tool_use_id": result.call.id, "content": result.text}
        for result in exchange.results
    ]


class _Reader:
    """Turns the API's events into ours, and rebuilds the message, which a next request repeats."""

    def __init__(self, request: Request) -> None:
        self.stop_reason: str | None = None
        self._request = request
        self._counts: Json = {}
        self._blocks: list[Json] = []
        self._stop_details: Json = {}

    def read(self, event: Json) -> list[StreamEvent]:
        """Return what one event means."""
        match event.get("type"):
            case "message_start":
                return [self._usage(event["message"].get("usage"))]
            case "content_block_start":
                self._blocks.append(event["content_block"])
                is_thinking = event["content_block"].get("type") == "thinking"
                return [Activity("thinking")] if is_thinking else []
            case "content_block_delta":
                return self._add(event["delta"])
            case "message_delta":
                self.stop_reason = event["delta"].get("stop_reason")
                self._stop_details = event["delta"].get("stop_details") or {}
                return [self._usage(event.get("usage"))]
        return []

    def end(self) -> End:
        """Return the end of a whole message, or raise `AgentFailure` if it stopped early."""
        if self.stop_reason not in _FINISHED:
            raise server_errors.stop_failure(
                str(self.stop_reason), refusal_words(self._stop_details)
            )
        calls = []
        for block in self._blocks:
            if block["type"] == "tool_use":
                arguments = block.pop("partial_json", "") or block.get("input")
                call = tool_call(block["id"], block["name"], arguments)
                block["input"] = call.arguments if isinstance(call.arguments, dict) else {}
                calls.append(call)
        # The API sends blocks of blank text, and refuses them.
        message = [block for block in self._blocks if block.get("text", "text").strip()]
        return proper_end(self._request, message, calls)

    def _add(self, delta: Json) -> list[StreamEvent]:
        field = _FIELD_OF_DELTA.get(delta.get("type", ""))
        if field is None:
            return []
        piece = delta[field]
        if self._blocks:
            block = self._blocks[-1]
            block[field] = block.get(field, "") + piece
        if field == "text":
            return [Text(piece)]
        return [Thinking(piece)] if field == "thinking" else []

    def _usage(self, latest: Json | None) -> Usage:
        # Reports are cumulative, but a later one may leave out what an earlier one gave.
        self._counts |= {name: value for name, value in (latest or {}).items() if value}
        return read_usage(self._counts)


def refusal_words(stop_details: Mapping[str, Any]) -> str:
    """Return the category and the explanation that come with a refusal, or "" if there are none."""
    parts = [stop_details.get("category"), stop_details.get("explanation")]
    return ": ".join(str(part) for part in parts if part)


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
