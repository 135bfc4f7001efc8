"""The `openai` backend: the Responses API, through OpenAI's SDK."""

import re
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Any

from drafthouse_tui.agents.api import http
from drafthouse_tui.agents.base import End, Request, StreamEvent, Text, Thinking
from drafthouse_tui.models import Usage

if TYPE_CHECKING:
    from openai import AsyncOpenAI, AsyncStream
    from openai.types.responses import Response, ResponseStreamEvent

_CACHE_OPTIONS_FROM = (5, 6)
_LONG_RETENTION_FROM = (4, 1)


@asynccontextmanager
async def openai_client(
    key: str, key_variable: str, base_url: str | None
) -> AsyncIterator["AsyncOpenAI"]:
    """A client whose errors come out as typed failures. Retries and time limits are the router's."""
    await http.import_quietly("openai", "openai.resources.responses", "openai.resources.chat")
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
            raise http.connection_failure(http.host_of(str(client.base_url))) from error
        except openai.APIError as error:
            raise http.status_failure(200, error.body or error.message, key_variable) from error


class OpenAIBackend(http.VendorBackend):
    VENDOR = "OpenAI"
    KEY_VARIABLES = ("OPENAI_API_KEY",)
    URL_VARIABLE = "OPENAI_BASE_URL"

    _takes_cache_settings = True

    async def stream(self, request: Request) -> AsyncGenerator[StreamEvent, None]:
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
        prompt = request.prompt
        model = self.spec.model
        body: dict[str, Any] = {
            "model": model,
            "instructions": prompt.system,
            "store": False,
            "prompt_cache_key": request.cache_key,
        }
        numbered = re.match(r"gpt-(\d+)(?:\.(\d+))?", model) if self._takes_cache_settings else None
        version = (int(numbered[1]), int(numbered[2] or 0)) if numbered else (0, 0)
        mark: dict[str, Any] = {}
        if version >= _CACHE_OPTIONS_FROM:
            # Explicit, since an implicit breakpoint would pay to write the end of the prompt, which never recurs.
            body["prompt_cache_options"] = {"mode": "explicit", "ttl": "30m"}
            mark = {"prompt_cache_breakpoint": {"mode": "explicit"}}
        elif version >= _LONG_RETENTION_FROM:
            body["prompt_cache_retention"] = "24h"
        parts = zip(
            (prompt.background, prompt.spec, prompt.task),
            (mark, mark if request.shares_spec else {}, {}),
            strict=True,
        )
        body["input"] = [
            {
                "role": "user",
                "content": [{"type": "input_text", "text": text, **m} for text, m in parts if text],
            }
        ]
        if request.schema:
            body["text"] = {
                "format": {
                    "type": "json_schema",
                    "name": "reply",
                    "schema": request.schema,
                    "strict": True,
                }
            }
        if self.spec.effort:
            body["reasoning"] = {"effort": self.spec.effort}
        return body


async def _translated(
    stream: "AsyncStream[ResponseStreamEvent]", key_variable: str
) -> AsyncGenerator[StreamEvent, None]:
    refused = False
    async for event in stream:
        if event.type == "response.output_text.delta":
            yield Text(event.delta)
        elif event.type == "response.reasoning_summary_text.delta":
            yield Thinking(event.delta)
        elif event.type in ("response.refusal.delta", "response.refusal.done"):
            refused = True
        elif event.type == "error":
            raise http.status_failure(
                200, {"message": event.message, "code": event.code}, key_variable
            )
        elif event.type in ("response.completed", "response.incomplete", "response.failed"):
            response = event.response
            yield _usage(response)
            if response.error:
                raise http.status_failure(
                    200,
                    {"message": response.error.message, "code": response.error.code},
                    key_variable,
                )
            if refused:
                raise http.stop_failure("refusal")
            if event.type != "response.completed":
                raise http.stop_failure(
                    getattr(response.incomplete_details, "reason", None) or str(response.status)
                )
            yield End()


def _usage(response: "Response") -> Usage:
    usage = response.usage
    if usage is None:
        return Usage()
    return Usage(
        input_tokens=usage.input_tokens or 0,
        cached_tokens=getattr(usage.input_tokens_details, "cached_tokens", None) or 0,
        cache_write_tokens=getattr(usage.input_tokens_details, "cache_write_tokens", None) or 0,
        output_tokens=usage.output_tokens or 0,
    )
