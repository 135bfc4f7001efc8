"""The `gemini` backend: Google's API through its SDK, with an explicit cache of the spec."""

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
from drafthouse_tui.agents.prices import rough_tokens
from drafthouse_tui.models import FailureKind, Usage
from drafthouse_tui.protocol.prompts import Prompt

if TYPE_CHECKING:
    from google.genai.client import AsyncClient
    from google.genai.types import GenerateContentResponse

MIN_CACHE_TOKENS = 4096
# Storage is billed by time, and a version of the spec is needed only until the next turn starts.
CACHE_SECONDS = 900
_EXPIRY_MARGIN_SECONDS = 30


@dataclass(frozen=True)
class _Cache:
    name: str
    prefix: str
    good_until: float


class GeminiBackend(http.VendorBackend):
    VENDOR = "Google"
    KEY_VARIABLES = ("GEMINI_API_KEY", "GOOGLE_API_KEY")
    URL_VARIABLE = "GOOGLE_GEMINI_BASE_URL"

    def __init__(self, spec: AgentSpec) -> None:
        super().__init__(spec)
        self._cache: _Cache | None = None

    async def stream(self, request: Request) -> AsyncGenerator[StreamEvent, None]:
        for may_remake in (True, False):
            reused = self._cache
            spent = await self._prepare_cache(request)
            yield spent
            try:
                async with aclosing(self._generate(request, spent)) as events:
                    async for event in events:
                        yield event
                return
            except AgentFailure as failure:
                # A cache that has gone is answered with 400, 403 or 404, before any text.
                gone = (
                    reused
                    and reused is self._cache
                    and failure.kind in (FailureKind.AUTH, FailureKind.BAD_REQUEST)
                )
                if not (gone and may_remake):
                    raise
                await self.close()

    async def close(self) -> None:
        cache = self._cache
        self._cache = None
        if cache:
            with suppress(AgentFailure):
                async with self._client() as client:
                    await client.caches.delete(name=cache.name)

    async def _prepare_cache(self, request: Request) -> Usage:
        """Leaves `_cache` holding this prompt's start, or None. Returns the tokens that making it was billed for."""
        prompt = request.prompt
        prefix = prompt.system + prompt.shared
        if (
            self._cache
            and self._cache.prefix == prefix
            and time.monotonic() < self._cache.good_until
        ):
            return Usage()
        await self.close()
        if not request.shares_spec or rough_tokens(prefix) < MIN_CACHE_TOKENS:
            return Usage()
        config: Any = {
            "system_instruction": prompt.system,
            "contents": prompt.shared,
            "ttl": f"{CACHE_SECONDS}s",
        }
        # Not every model or plan has caches. The call itself will say if anything worse is wrong.
        with suppress(AgentFailure):
            async with self._client() as client:
                made = await client.caches.create(model=self.spec.model, config=config)
            self._cache = _Cache(
                str(made.name), prefix, time.monotonic() + CACHE_SECONDS - _EXPIRY_MARGIN_SECONDS
            )
            return Usage(
                input_tokens=getattr(made.usage_metadata, "total_token_count", None)
                or rough_tokens(prefix)
            )
        return Usage()

    async def _generate(self, request: Request, spent: Usage) -> AsyncGenerator[StreamEvent, None]:
        contents, config = self._contents(request.prompt)
        if request.schema:
            config |= {
                "response_mime_type": "application/json",
                "response_json_schema": request.schema,
            }
        if effort := self.spec.effort:
            level = {"none": "minimal", "xhigh": "high", "max": "high"}.get(effort, effort)
            config["thinking_config"] = {"thinking_level": level, "include_thoughts": True}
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

    def _contents(self, prompt: Prompt) -> tuple[str, Any]:
        """The API forbids a system instruction or tools beside a cache, and the SDK does not stop it."""
        config = {"automatic_function_calling": {"disable": True}}
        if self._cache:
            return prompt.task, {**config, "cached_content": self._cache.name}
        return prompt.user, {**config, "system_instruction": prompt.system}

    @asynccontextmanager
    async def _client(self) -> AsyncIterator["AsyncClient"]:
        await http.import_quietly("google.genai")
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
    content = chunk.candidates[0].content if chunk.candidates else None
    parts = content.parts or [] if content else []
    events: list[StreamEvent] = [
        (Thinking if part.thought else Text)(part.text) for part in parts if part.text
    ]
    if counts := chunk.usage_metadata:
        sent = counts.prompt_token_count or 0
        cached = counts.cached_content_token_count or 0
        received = (counts.candidates_token_count or 0) + (counts.thoughts_token_count or 0)
        events.append(
            spent + Usage(input_tokens=sent, cached_tokens=cached, output_tokens=received)
        )
    return events


def _stop_reason(chunk: "GenerateContentResponse") -> str | None:
    if chunk.prompt_feedback and chunk.prompt_feedback.block_reason:
        return "refusal"
    reason = chunk.candidates[0].finish_reason if chunk.candidates else None
    # The SDK follows a continuation by itself.
    return None if reason is None or reason.value == "CONTINUATION" else reason.value
