"""Implements `openai`: the Responses API, through OpenAI's SDK."""

import re
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from typing import TYPE_CHECKING, Any

from drafthouse_tui.agents import server_errors
from drafthouse_tui.agents.api.base import Extra, Extras, VendorBackend, proper_end, tool_call
from drafthouse_tui.agents.api.cache_marks import CacheMarker, Marks
from drafthouse_tui.agents.base import (
    Activity,
    AgentSpec,
    End,
    Request,
    StreamEvent,
    Text,
    Thinking,
    ToolUse,
)
from drafthouse_tui.models import Usage

if TYPE_CHECKING:
    from openai import AsyncOpenAI

Json = dict[str, Any]

_GPT_VERSION = re.compile(r"gpt-(\d+)(?:\.(\d+))?")
_NO_VERSION = (0, 0)
# The first versions of GPT to take each setting.
_CACHE_OPTIONS_FROM = (5, 6)
_LONG_RETENTION_FROM = (4, 1)
_REASONING_FROM = (5, 0)
_CACHE_SECONDS = 1800

_CACHE_OPTIONS = Extra("cache breakpoints", r"prompt_cache")
_LONG_RETENTION = Extra("a cache that lasts a day", r"prompt_cache")
# An organisation that OpenAI has not verified is refused these.
_SUMMARIES = Extra("summaries of its reasoning", r"summar|\breasoning\b(?!\.effort)")

_LAST_EVENTS = ("response.completed", "response.incomplete", "response.failed")


@asynccontextmanager
async def openai_client(
    request: Request, *, base_url: str, key: str, key_variable: str
) -> AsyncIterator["AsyncOpenAI"]:
    """Open a client whose errors come out as `AgentFailure`. The router does the retrying."""
    import httpx2
    import openai

    from drafthouse_tui.agents.api.connection import client_for, connection_failure

    async with openai.AsyncOpenAI(
        api_key=key,
        base_url=base_url,
        http_client=client_for(base_url, request.on_life),
        max_retries=0,
        timeout=None,
    ) as client:
        try:
            yield client
        except openai.APIStatusError as error:
            raise server_errors.status_failure(
                error.status_code, error.body, key_variable, error.response.headers
            ) from error
        except (openai.APIConnectionError, httpx2.TransportError) as error:
            raise connection_failure(base_url, error) from error
        except openai.APIError as error:
            body = error.body or error.message
            raise server_errors.status_failure(
                server_errors.IN_STREAM, body, key_variable
            ) from error


class OpenAIBackend(VendorBackend):
    """Calls OpenAI's API, with whichever cache settings the model takes."""

    VENDOR = "OpenAI"
    VENDOR_URL = "https://api.openai.com/v1"
    URL_VARIABLE = "OPENAI_BASE_URL"
    HEADERS_VARIABLE = "OPENAI_CUSTOM_HEADERS"
    SDK_MODULES = ("openai", "openai.resources.responses")

    def __init__(self, spec: AgentSpec) -> None:
        super().__init__(spec)
        self._marker = CacheMarker(background_seconds=_CACHE_SECONDS, spec_seconds=_CACHE_SECONDS)

    def extras(self) -> Extras:
        """Ask for the model's kind of cache, and for summaries unless it is known not to reason."""
        version = _version_of(self.spec.model)
        extras = []
        if version >= _CACHE_OPTIONS_FROM:
            extras.append(_CACHE_OPTIONS)
        elif version >= _LONG_RETENTION_FROM:
            extras.append(_LONG_RETENTION)
        if version == _NO_VERSION or version >= _REASONING_FROM:
            extras.append(_SUMMARIES)
        return extras

    def send(self, request: Request, extras: Extras) -> AsyncGenerator[StreamEvent, None]:
        """Make one request, and yield its reply."""
        return self._marker.stream(request, partial(self._send_marked, request, extras))

    async def _send_marked(
        self, request: Request, extras: Extras, marks: Marks
    ) -> AsyncGenerator[StreamEvent, None]:
        from openai import omit

        body = self._options(request, extras) | _cache_options(request, extras)
        body["input"] = _input(request, marks if _CACHE_OPTIONS in extras else Marks())
        headers = self.headers("authorization", f"Bearer {self.key}", omit)
        reader = _Reader(request, self.key_variable)
        async with (
            openai_client(
                request, base_url=self.base_url, key=self.key, key_variable=self.key_variable
            ) as client,
            await client.responses.create(stream=True, extra_headers=headers, **body) as stream,
        ):
            async for typed_event in stream:
                event = typed_event.to_dict(warnings=False)
                for translated in reader.read(event):
                    yield translated
                if event.get("type") in _LAST_EVENTS:
                    yield reader.end(event)

    def _options(self, request: Request, extras: Extras) -> Json:
        """Return the model, its limits, the schema and the tools, as the API's fields."""
        options: Json = {
            "model": self.spec.model,
            "instructions": request.prompt.system,
            "store": False,
        }
        if self.spec.max_tokens:
            options["max_output_tokens"] = self.spec.max_tokens
        if request.schema:
            form = {"name": "reply", "schema": request.schema, "strict": True}
            options["text"] = {"format": {"type": "json_schema", **form}}
        reasoning = {}
        if self.spec.effort:
            reasoning["effort"] = self.spec.effort
        if _SUMMARIES in extras:
            reasoning["summary"] = "auto"
        if reasoning:
            options["reasoning"] = reasoning
        if request.tools:
            # Strict mode would make every argument required.
            options["tools"] = [
                {"type": "function", "strict": False, **function} for function in functions(request)
            ]
        if request.tool_use is ToolUse.FORBIDDEN:
            options["tool_choice"] = "none"
        return options


def functions(request: Request) -> list[Json]:
    """Return the request's tools as OpenAI describes a function, in either of its APIs."""
    return [
        {"name": name, "description": tool.description, "parameters": tool.schema}
        for name, tool in request.tools.items()
    ]


def _version_of(model: str) -> tuple[int, int]:
    """Return (5, 6) for "gpt-5.6", and so on."""
    numbered = _GPT_VERSION.match(model)
    if numbered is None:
        return _NO_VERSION
    return int(numbered[1]), int(numbered[2] or 0)


def _cache_options(request: Request, extras: Extras) -> Json:
    options: Json = {"prompt_cache_key": request.cache_key}
    if _CACHE_OPTIONS in extras:
        # An implicit breakpoint writes the prompt's end, which recurs only after a tool call.
        mode = "implicit" if request.tools else "explicit"
        options["prompt_cache_options"] = {"mode": mode, "ttl": "30m"}
    if _LONG_RETENTION in extras:
        options["prompt_cache_retention"] = "24h"
    return options


def _input(request: Request, marks: Marks) -> list[Json]:
    """Return the prompt in blocks, with its cache breakpoints, and then the tool calls so far."""
    prompt = request.prompt
    blocks = [
        _text_block(prompt.background, cached=marks.background),
        _text_block(prompt.spec, cached=marks.spec),
        _text_block(prompt.task, cached=False),
    ]
    items: list[Json] = [{"role": "user", "content": [each for each in blocks if each["text"]]}]
    for exchange in request.exchanges:
        items += exchange.message
        items += [
            {"type": "function_call_output", "call_id": result.call.id, "output": result.text}
            for result in exchange.results
        ]
    return items


def _text_block(text: str, *, cached: bool) -> Json:
    block: Json = {"type": "input_text", "text": text}
    if cached:
        block["prompt_cache_breakpoint"] = {"mode": "explicit"}
    return block


class _Reader:
    """Turns the API's events into ours, and keeps the output, which a next request repeats."""

    def __init__(self, request: Request, key_variable: str) -> None:
        self._request = request
        self._key_variable = key_variable
        self._items: list[Json] = []
        self._refusal: str | None = None

    def read(self, event: Json) -> list[StreamEvent]:
        """Return what one event means."""
        match event.get("type"):
            case "response.output_text.delta":
                return [Text(event["delta"])]
            case "response.reasoning_summary_text.delta" | "response.reasoning_text.delta":
                return [Thinking(event["delta"])]
            case "response.reasoning_summary_part.done":
                return [Thinking("\n\n")]
            case "response.output_item.added":
                return [Activity("thinking" if event["item"].get("type") == "reasoning" else "")]
            case "response.output_item.done":
                self._items.append(event["item"])
            case "response.refusal.delta" | "response.refusal.done":
                self._refusal = event.get("refusal", "")
            case "error":
                raise server_errors.status_failure(
                    server_errors.IN_STREAM, event, self._key_variable
                )
            case kind if kind in _LAST_EVENTS:
                return [_usage(event["response"].get("usage") or {})]
        return []

    def end(self, last_event: Json) -> End:
        """Return the end of a whole response, or raise `AgentFailure` if it stopped early."""
        response = last_event["response"]
        if response.get("error"):
            raise server_errors.status_failure(
                server_errors.IN_STREAM, response, self._key_variable
            )
        if self._refusal is not None:
            raise server_errors.stop_failure("refusal", self._refusal)
        if last_event["type"] != "response.completed":
            details = response.get("incomplete_details") or {}
            raise server_errors.stop_failure(str(details.get("reason") or response.get("status")))
        calls = [
            tool_call(item["call_id"], item["name"], item.get("arguments"))
            for item in self._items
            if item.get("type") == "function_call"
        ]
        return proper_end(self._request, self._items, calls)


def _usage(counts: Json) -> Usage:
    # The SDK does not check what a server sends, so any of these fields may be missing.
    details = counts.get("input_tokens_details") or {}
    return Usage(
        input_tokens=counts.get("input_tokens") or 0,
        cached_tokens=details.get("cached_tokens") or 0,
        cache_write_tokens=details.get("cache_write_tokens") or 0,
        output_tokens=counts.get("output_tokens") or 0,
    )
