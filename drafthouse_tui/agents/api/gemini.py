"""Implements `gemini`: Google's API through its SDK, with an explicit cache of the spec."""

import asyncio
import time
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from contextlib import aclosing, asynccontextmanager, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from drafthouse_tui.agents import server_errors
from drafthouse_tui.agents.api.base import Extra, Extras, VendorBackend, proper_end, tool_call
from drafthouse_tui.agents.base import (
    AgentFailure,
    AgentSpec,
    End,
    Request,
    SpecReuse,
    StreamEvent,
    Text,
    Thinking,
    ToolResult,
)
from drafthouse_tui.agents.prices import rough_tokens
from drafthouse_tui.models import FailureKind, Usage

if TYPE_CHECKING:
    from google.genai.client import AsyncClient
    from google.genai.types import GenerateContentResponse, Part

Json = dict[str, Any]

MIN_CACHE_TOKENS = 4096
# Storage is billed by time, and a version of the spec is needed only until the next turn starts.
CACHE_SECONDS = 900
_EXPIRY_MARGIN_SECONDS = 30
# A cache that has gone is answered with 400, 403 or 404, before any text.
_FAILURES_OF_A_LOST_CACHE = (FailureKind.AUTH, FailureKind.BAD_REQUEST)

# The nearest level to each effort. Most models refuse Gemini's own "minimal".
_THINKING_LEVELS = {"none": "low", "minimal": "low", "max": "xhigh"}
_HIGHEST_LEVEL = Extra("the level xhigh", r"xhigh|thinking.?level")
_SUMMARIES = Extra("summaries of its thinking", r"thinking(?!.?level)|include.?thoughts")


@dataclass(frozen=True)
class _Cache:
    """Describes a cache on Google's server, which contains the start of a prompt."""

    name: str
    contents: Json
    good_until: float


class GeminiBackend(VendorBackend):
    """Calls Google's API, and keeps the spec in a cache there from one call to the next."""

    VENDOR = "Google"
    VENDOR_URL = "https://generativelanguage.googleapis.com/"
    URL_VARIABLE = "GOOGLE_GEMINI_BASE_URL"
    SDK_MODULES = ("google.genai",)

    def __init__(self, spec: AgentSpec) -> None:
        super().__init__(spec)
        self._level = _THINKING_LEVELS.get(spec.effort or "", spec.effort)
        self._caches: list[_Cache] = []
        self._one_maker = asyncio.Lock()

    def extras(self) -> Extras:
        """Ask for summaries, and for the level that only some models have if it is wanted."""
        return [_HIGHEST_LEVEL, _SUMMARIES] if self._level == "xhigh" else [_SUMMARIES]

    async def send(self, request: Request, extras: Extras) -> AsyncGenerator[StreamEvent, None]:
        """Yield one reply. If the server has lost the cache, make it again and ask once more."""
        for may_remake in (True, False):
            earlier_caches = list(self._caches)
            async with self._one_maker:
                cache, spent = await self._cache_for(request)
            yield spent
            try:
                async with aclosing(self._generate(request, extras, cache)) as events:
                    async for event in events:
                        yield spent + event if isinstance(event, Usage) else event
                return
            except AgentFailure as failure:
                may_be_lost = cache in earlier_caches and failure.kind in _FAILURES_OF_A_LOST_CACHE
                if not (cache and may_be_lost and may_remake):
                    raise
                await self._delete(cache)

    async def close(self) -> None:
        """Delete the caches, which would otherwise be billed until they expire."""
        for cache in list(self._caches):
            await self._delete(cache)

    async def _delete(self, cache: _Cache) -> None:
        if cache not in self._caches:
            return
        self._caches.remove(cache)
        with suppress(AgentFailure):
            async with self._client() as client:
                await client.caches.delete(name=cache.name)

    async def _cache_for(self, request: Request) -> tuple[_Cache | None, Usage]:
        """Return the cache of this prompt's start, if one pays, and what making it was billed."""
        prompt = request.prompt
        contents = _preamble(request) | {"contents": prompt.shared}
        for cache in list(self._caches):
            if cache.contents["contents"] != prompt.shared or time.monotonic() >= cache.good_until:
                await self._delete(cache)
            elif cache.contents == contents:
                return cache, Usage()
        tokens = rough_tokens(prompt.system + prompt.shared)
        # In the middle of a turn, Google's own implicit cache already serves the requests.
        will_be_read = request.reuse.spec is not SpecReuse.NONE and not request.exchanges
        if not will_be_read or tokens < MIN_CACHE_TOKENS:
            return None, Usage()
        config: Any = contents | {"ttl": f"{CACHE_SECONDS}s"}
        try:
            async with self._client() as client:
                made = await client.caches.create(model=self.spec.model, config=config)
        except AgentFailure:
            # Not every model or plan has caches. The call itself will say if worse is wrong.
            return None, Usage()
        good_until = time.monotonic() + CACHE_SECONDS - _EXPIRY_MARGIN_SECONDS
        cache = _Cache(str(made.name), contents, good_until)
        self._caches.append(cache)
        counted = getattr(made.usage_metadata, "total_token_count", None)
        return cache, Usage(input_tokens=counted or tokens)

    async def _generate(
        self, request: Request, extras: Extras, cache: _Cache | None
    ) -> AsyncGenerator[StreamEvent, None]:
        # The API forbids a system instruction or tools beside a cache, though the SDK allows it.
        start = {"cached_content": cache.name} if cache else _preamble(request)
        config: Any = start | self._options(request, extras)
        contents: Any = _contents(request, request.prompt.task if cache else request.prompt.user)
        parts: list[Part] = []
        async with self._client(request.on_life) as client:
            chunks = await client.models.generate_content_stream(
                model=self.spec.model, contents=contents, config=config
            )
            async for chunk in chunks:
                parts += _parts_of(chunk)
                for event in _translated(chunk):
                    yield event
                if end := _end_in(chunk, request, parts):
                    yield end

    def _options(self, request: Request, extras: Extras) -> Json:
        """Return the limits and the schema, as the API's fields."""
        options: Json = {"automatic_function_calling": {"disable": True}}
        if self.spec.max_tokens:
            options["max_output_tokens"] = self.spec.max_tokens
        # Many models refuse a schema beside tools.
        if request.schema and not request.may_call_tools:
            options["response_mime_type"] = "application/json"
            options["response_json_schema"] = request.schema
        thinking: Json = {}
        if self._level == "xhigh" and _HIGHEST_LEVEL not in extras:
            thinking["thinking_level"] = "high"
        elif self._level:
            thinking["thinking_level"] = self._level
        if _SUMMARIES in extras:
            thinking["include_thoughts"] = True
        if thinking:
            options["thinking_config"] = thinking
        return options

    @asynccontextmanager
    async def _client(
        self, on_life: Callable[[], None] = lambda: None
    ) -> AsyncIterator["AsyncClient"]:
        """Open a client whose errors come out as `AgentFailure`."""
        import httpx2
        from google.genai import Client, errors

        from drafthouse_tui.agents.api.connection import (
            client_for,
            connection_failure,
            drop_comments,
        )

        try:
            async with client_for(self.base_url, on_life) as connection:
                connection.event_hooks["response"].append(drop_comments)
                options: Any = {
                    "base_url": self.base_url,
                    "httpx_async_client": connection,
                    # It also makes a blocking client, never used, which a proxy setting can upset.
                    "client_args": {"trust_env": False},
                }
                sdk = Client(api_key=self.key, vertexai=False, http_options=options)
                async with sdk.aio as client:
                    yield client
        except errors.APIError as error:
            headers = getattr(error.response, "headers", None)
            raise server_errors.status_failure(
                error.code, error.details, self.key_variable, headers
            ) from error
        except (httpx2.TransportError, OSError) as error:
            raise connection_failure(self.base_url, error) from error


def _preamble(request: Request) -> Json:
    """Return what comes before the messages, in a request or in its cache."""
    preamble: Json = {"system_instruction": request.prompt.system}
    if request.may_call_tools:
        functions = [
            {"name": name, "description": tool.description, "parameters_json_schema": tool.schema}
            for name, tool in request.tools.items()
        ]
        preamble["tools"] = [{"function_declarations": functions}]
    return preamble


def _contents(request: Request, first_message: str) -> list[Json]:
    contents: list[Json] = [{"role": "user", "parts": [{"text": first_message}]}]
    for exchange in request.exchanges:
        contents.append({"role": "model", "parts": exchange.message})
        contents.append({"role": "user", "parts": [_answer(each) for each in exchange.results]})
    return contents


def _answer(result: ToolResult) -> Json:
    call = result.call
    answer = {"id": call.id or None, "name": call.name, "response": {"output": result.text}}
    return {"function_response": answer}


def _parts_of(chunk: "GenerateContentResponse") -> list["Part"]:
    content = chunk.candidates[0].content if chunk.candidates else None
    return (content.parts or []) if content else []


def _translated(chunk: "GenerateContentResponse") -> list[StreamEvent]:
    """Turn one chunk of the API's stream into our events."""
    events: list[StreamEvent] = []
    for part in _parts_of(chunk):
        if part.text:
            events.append(Thinking(part.text) if part.thought else Text(part.text))
    if counts := chunk.usage_metadata:
        sent = counts.prompt_token_count or 0
        cached = counts.cached_content_token_count or 0
        received = (counts.candidates_token_count or 0) + (counts.thoughts_token_count or 0)
        events.append(Usage(input_tokens=sent, cached_tokens=cached, output_tokens=received))
    return events


def _end_in(chunk: "GenerateContentResponse", request: Request, parts: list["Part"]) -> End | None:
    """Return the end of a whole message if this chunk has it, or raise if it stopped early."""
    if chunk.prompt_feedback and chunk.prompt_feedback.block_reason:
        raise server_errors.stop_failure("refusal", chunk.prompt_feedback.block_reason.value)
    candidate = chunk.candidates[0] if chunk.candidates else None
    reason = candidate.finish_reason if candidate else None
    # The SDK follows a continuation by itself.
    if candidate is None or reason is None or reason.value == "CONTINUATION":
        return None
    if reason.value != "STOP":
        raise server_errors.stop_failure(reason.value, candidate.finish_message or "")
    functions = [part.function_call for part in parts if part.function_call]
    calls = [tool_call(each.id or "", each.name or "", each.args) for each in functions]
    # The signatures of its thinking must go back, in the parts that they came in.
    message = [part for part in parts if part.text or part.function_call or part.thought_signature]
    return proper_end(request, message, calls)
