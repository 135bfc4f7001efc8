"""Implements `openai`: the Responses API, through OpenAI's SDK."""

import re
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Any

from drafthouse_tui.agents.addresses import host_of
from drafthouse_tui.agents.api import http
from drafthouse_tui.agents.base import End, Request, StreamEvent, Text, Thinking
from drafthouse_tui.agents.imports import import_on_thread
from drafthouse_tui.models import Usage

if TYPE_CHECKING:
    from openai import AsyncOpenAI, AsyncStream
    from openai.types.responses import Response, ResponseStreamEvent

_GPT_VERSION = re.compile(r"gpt-(\d+)(?:\.(\d+))?")
_NO_VERSION = (0, 0)
# The first versions of GPT to take each cache setting.
_CACHE_OPTIONS_FROM = (5, 6)
_LONG_RETENTION_FROM = (4, 1)


@asynccontextmanager
async def openai_client(
    key: str, key_variable: str, base_url: str | None
) -> AsyncIterator["AsyncOpenAI"]:
    """Open a client whose errors come out as `AgentFailure`. The router does the retrying."""
    await import_on_thread("openai", "openai.resources.responses", "openai.resources.chat")
    import openai

    async with openai.AsyncOpenAI(
        api_key=key, base_url=base_url, max_retries=0, timeout=None
    ) as client:
        try:
            yield client
        except openai.APIStatusError as error:
            raise http.status_failure(
                error.status_code, error.body, key_variable, error.response.headers
            ) from error
        except openai.APIConnectionError as error:
            raise http.connection_failure(host_of(str(client.base_url))) from error
        except openai.APIError as error:
            body = error.body or error.message
            raise http.status_failure(http.IN_STREAM, body, key_variable) from error


class OpenAIBackend(http.VendorBackend):
    """Calls OpenAI's API, with whichever cache settings the model takes."""

    VENDOR = "OpenAI"
    URL_VARIABLE = "OPENAI_BASE_URL"

    _takes_cache_settings = True

    async def stream(self, request: Request) -> AsyncGenerator[StreamEvent, None]:
        """Make one request, and yield its reply. If it refuses the cache settings, ask without."""
        async with openai_client(self.key, self.key_variable, self.base_url) as client:
            from openai import BadRequestError

            try:
                stream = await client.responses.create(stream=True, **self._body(request))
            except BadRequestError as error:
                # Which models take which setting changes, and a review need not fail over it.
                if "prompt_cache" not in (error.param or ""):
                    raise
                self._takes_cache_settings = False
                stream = await client.responses.create(stream=True, **self._body(request))
            async with stream:
                async for event in _translated(stream, self.key_variable):
                    yield event

    def _body(self, request: Request) -> dict[str, Any]:
        version = _version_of(self.spec.model) if self._takes_cache_settings else _NO_VERSION
        marks_cache = version >= _CACHE_OPTIONS_FROM
        body: dict[str, Any] = {
            "model": self.spec.model,
            "instructions": request.prompt.system,
            "store": False,
            "prompt_cache_key": request.cache_key,
            "input": [{"role": "user", "content": _content(request, marks_cache=marks_cache)}],
        }
        if marks_cache:
            # An implicit breakpoint would pay to write the end of the prompt, which never recurs.
            body["prompt_cache_options"] = {"mode": "explicit", "ttl": "30m"}
        elif version >= _LONG_RETENTION_FROM:
            body["prompt_cache_retention"] = "24h"
        if request.schema:
            form = {"name": "reply", "schema": request.schema, "strict": True}
            body["text"] = {"format": {"type": "json_schema", **form}}
        if self.spec.effort:
            body["reasoning"] = {"effort": self.spec.effort}
        return body


def _version_of(model: str) -> tuple[int, int]:
    """Return (5, 6) for "gpt-5.6", and so on."""
    numbered = _GPT_VERSION.match(model)
    if numbered is None:
        return _NO_VERSION
    return int(numbered[1]), int(numbered[2] or 0)


def _content(request: Request, *, marks_cache: bool) -> list[dict[str, object]]:
    """Split the prompt into blocks, with a cache breakpoint after each that will be sent again."""
    prompt = request.prompt
    blocks = [
        _text_block(prompt.background, cached=marks_cache),
        _text_block(prompt.spec, cached=marks_cache and request.shares_spec),
        _text_block(prompt.task, cached=False),
    ]
    return [block for block in blocks if block["text"]]


def _text_block(text: str, *, cached: bool) -> dict[str, object]:
    block: dict[str, object] = {"type": "input_text", "text": text}
    if cached:
        block["prompt_cache_breakpoint"] = {"mode": "explicit"}
    return block


async def _translated(
    stream: "AsyncStream[ResponseStreamEvent]", key_variable: str
) -> AsyncGenerator[StreamEvent, None]:
    """Turn the API's events into ours."""
    refused = False
    async for event in stream:
        if event.type == "response.output_text.delta":
            yield Text(event.delta)
        elif event.type == "response.reasoning_summary_text.delta":
            yield Thinking(event.delta)
        elif event.type in ("response.refusal.delta", "response.refusal.done"):
            refused = True
        elif event.type == "error":
            error = {"message": event.message, "code": event.code}
            raise http.status_failure(http.IN_STREAM, error, key_variable)
        elif event.type in ("response.completed", "response.incomplete", "response.failed"):
            response = event.response
            yield _usage(response)
            if response.error:
                error = {"message": response.error.message, "code": response.error.code}
                raise http.status_failure(http.IN_STREAM, error, key_variable)
            if refused:
                raise http.stop_failure("refusal")
            if event.type != "response.completed":
                reason = getattr(response.incomplete_details, "reason", None)
                raise http.stop_failure(reason or str(response.status))
            yield End()


def _usage(response: "Response") -> Usage:
    usage = response.usage
    if usage is None:
        return Usage()
    # The SDK does not check what a server sends, so any of these fields may be missing.
    return Usage(
        input_tokens=usage.input_tokens or 0,
        cached_tokens=getattr(usage.input_tokens_details, "cached_tokens", None) or 0,
        cache_write_tokens=getattr(usage.input_tokens_details, "cache_write_tokens", None) or 0,
        output_tokens=usage.output_tokens or 0,
    )
