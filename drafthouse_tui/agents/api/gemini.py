"""Implements `gemini`: Google's API through its SDK, with an explicit cache of the spec."""

import time
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing, asynccontextmanager, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from drafthouse_tui.agents.api import http
from drafthouse_tui.agents.base import (
    AgentFailure,
    AgentSpec,
    End,
    Request,
    StreamEvent,
    Text,
    Thinking,
)
from drafthouse_tui.agents.imports import import_on_thread
from drafthouse_tui.agents.prices import rough_tokens
from drafthouse_tui.models import FailureKind, Usage

if TYPE_CHECKING:
    from google.genai.client import AsyncClient
    from google.genai.types import GenerateContentResponse

MIN_CACHE_TOKENS = 4096
# Storage is billed by time, and a version of the spec is needed only until the next turn starts.
CACHE_SECONDS = 900
_EXPIRY_MARGIN_SECONDS = 30
# A cache that has gone is answered with 400, 403 or 404, before any text.
_FAILURES_OF_A_LOST_CACHE = (FailureKind.AUTH, FailureKind.BAD_REQUEST)
# The nearest thinking level to each effort that Gemini lacks.
_THINKING_LEVELS = {"none": "minimal", "xhigh": "high", "max": "high"}


@dataclass(frozen=True)
class _Cache:
    """Describes a cache on Google's server, which contains the start of a prompt."""

    name: str
    prefix: str
    good_until: float

    def serves(self, prefix: str) -> bool:
        """Return whether it can stand for this start of a prompt, and has not expired."""
        return self.prefix == prefix and time.monotonic() < self.good_until


class GeminiBackend(http.VendorBackend):
    """Calls Google's API, and keeps one cache there from one call to the next."""

    VENDOR = "Google"
    URL_VARIABLE = "GOOGLE_GEMINI_BASE_URL"

    def __init__(self, spec: AgentSpec) -> None:
        super().__init__(spec)
        self._cache: _Cache | None = None

    async def stream(self, request: Request) -> AsyncGenerator[StreamEvent, None]:
        """Yield one reply. If the server has lost the cache, make it again and ask once more."""
        for may_remake in (True, False):
            earlier_cache = self._cache
            spent = await self._prepare_cache(request)
            yield spent
            try:
                async with aclosing(self._generate(request, spent)) as events:
                    async for event in events:
                        yield event
                return
            except AgentFailure as failure:
                was_reused = earlier_cache is not None and earlier_cache is self._cache
                cache_may_be_lost = was_reused and failure.kind in _FAILURES_OF_A_LOST_CACHE
                if not (cache_may_be_lost and may_remake):
                    raise
                await self.close()

    async def close(self) -> None:
        """Delete the cache, which would otherwise be billed until it expires."""
        cache = self._cache
        self._cache = None
        if cache:
            with suppress(AgentFailure):
                async with self._client() as client:
                    await client.caches.delete(name=cache.name)

    async def _prepare_cache(self, request: Request) -> Usage:
        """Set `_cache` to this prompt's start, or to None. Return what making it was billed for."""
        prompt = request.prompt
        prefix = prompt.system + prompt.shared
        if self._cache and self._cache.serves(prefix):
            return Usage()
        await self.close()
        if not request.shares_spec or rough_tokens(prefix) < MIN_CACHE_TOKENS:
            return Usage()
        config: Any = {
            "system_instruction": prompt.system,
            "contents": prompt.shared,
            "ttl": f"{CACHE_SECONDS}s",
        }
        try:
            async with self._client() as client:
                made = await client.caches.create(model=self.spec.model, config=config)
        except AgentFailure:
            # Not every model or plan has caches. The call itself will say if worse is wrong.
            return Usage()
        good_until = time.monotonic() + CACHE_SECONDS - _EXPIRY_MARGIN_SECONDS
        self._cache = _Cache(str(made.name), prefix, good_until)
        counted = getattr(made.usage_metadata, "total_token_count", None)
        return Usage(input_tokens=counted or rough_tokens(prefix))

    async def _generate(self, request: Request, spent: Usage) -> AsyncGenerator[StreamEvent, None]:
        """Make the request. `spent` is what the cache cost, and is added to each `Usage`."""
        contents = request.prompt.task if self._cache else request.prompt.user
        config: Any = self._config(request)
        async with self._client() as client:
            chunks = await client.models.generate_content_stream(
                model=self.spec.model, contents=contents, config=config
            )
            async for chunk in chunks:
                for event in _translated(chunk, spent):
                    yield event
                if reason := _stop_reason(chunk):
                    if reason != "STOP":
                        raise http.stop_failure(reason)
                    yield End()

    def _config(self, request: Request) -> dict[str, object]:
        config: dict[str, object] = {"automatic_function_calling": {"disable": True}}
        # The API forbids a system instruction or tools beside a cache, though the SDK allows it.
        if self._cache:
            config["cached_content"] = self._cache.name
        else:
            config["system_instruction"] = request.prompt.system
        if request.schema:
            config["response_mime_type"] = "application/json"
            config["response_json_schema"] = request.schema
        if effort := self.spec.effort:
            level = _THINKING_LEVELS.get(effort, effort)
            config["thinking_config"] = {"thinking_level": level, "include_thoughts": True}
        return config

    @asynccontextmanager
    async def _client(self) -> AsyncIterator["AsyncClient"]:
        """Open a client whose errors come out as `AgentFailure`."""
        await import_on_thread("google.genai")
        import httpx2
        from google.genai import Client, errors

        options: Any = {"base_url": self.base_url}
        try:
            async with Client(api_key=self.key, vertexai=False, http_options=options).aio as client:
                yield client
        except errors.APIError as error:
            headers = getattr(error.response, "headers", None)
            raise http.status_failure(
                error.code, error.details, self.key_variable, headers
            ) from error
        except (httpx2.TransportError, OSError) as error:
            raise http.connection_failure(self.account().destination) from error


def _translated(chunk: "GenerateContentResponse", spent: Usage) -> list[StreamEvent]:
    """Turn one chunk of the API's stream into our events."""
    content = chunk.candidates[0].content if chunk.candidates else None
    parts = content.parts if content else None
    events: list[StreamEvent] = []
    for part in parts or []:
        if part.text:
            events.append(Thinking(part.text) if part.thought else Text(part.text))
    if counts := chunk.usage_metadata:
        sent = counts.prompt_token_count or 0
        cached = counts.cached_content_token_count or 0
        received = (counts.candidates_token_count or 0) + (counts.thoughts_token_count or 0)
        usage = Usage(input_tokens=sent, cached_tokens=cached, output_tokens=received)
        events.append(spent + usage)
    return events


def _stop_reason(chunk: "GenerateContentResponse") -> str | None:
    if chunk.prompt_feedback and chunk.prompt_feedback.block_reason:
        return "refusal"
    reason = chunk.candidates[0].finish_reason if chunk.candidates else None
    # The SDK follows a continuation by itself.
    if reason is None or reason.value == "CONTINUATION":
        return None
    return reason.value
