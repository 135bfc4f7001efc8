"""The `openai` backend: the Responses API, through OpenAI's SDK."""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, Any

from drafthouse_tui.agents import http
from drafthouse_tui.agents.base import AgentSpec, End, Request, StreamEvent, Text, Thinking
from drafthouse_tui.debate.events import Usage

if TYPE_CHECKING:
    from openai import AsyncOpenAI, AsyncStream
    from openai.types.responses import Response, ResponseStreamEvent

_KEY = "OPENAI_API_KEY"


@asynccontextmanager
async def openai_client(key: str, key_variable: str, base_url: str | None) -> AsyncIterator["AsyncOpenAI"]:
    """A client whose errors come out as typed failures."""
    await http.import_quietly("openai", "openai.resources.responses", "openai.resources.chat")
    import openai

    async with openai.AsyncOpenAI(api_key=key, base_url=base_url) as client:
        try:
            yield client
        except openai.APIStatusError as error:
            raise http.status_failure(error.status_code, error.body, key_variable) from error
        except openai.APIConnectionError as error:
            raise http.connection_failure(base_url or client.base_url.host) from error
        except openai.APIError as error:
            raise http.status_failure(200, error.body or error.message, key_variable) from error


class OpenAIBackend:
    def __init__(self, spec: AgentSpec) -> None:
        self._spec = spec
        self._key = http.required_key(_KEY, "openai")

    async def stream(self, request: Request) -> AsyncGenerator[StreamEvent, None]:
        options: dict[str, Any] = {}
        if request.schema:
            form = {"type": "json_schema", "name": "reply", "schema": request.schema, "strict": True}
            options["text"] = {"format": form}
        async with openai_client(self._key, _KEY, self._spec.base_url) as client:
            stream = await client.responses.create(
                model=self._spec.model,
                instructions=request.prompt.system,
                input=request.prompt.user,
                store=False,
                stream=True,
                **options,
            )
            async with stream:
                async for event in _translated(stream):
                    yield event


async def _translated(stream: "AsyncStream[ResponseStreamEvent]") -> AsyncGenerator[StreamEvent, None]:
    refused = False
    async for event in stream:
        if event.type == "response.output_text.delta":
            yield Text(event.delta)
        elif event.type == "response.reasoning_summary_text.delta":
            yield Thinking(event.delta)
        elif event.type in ("response.refusal.delta", "response.refusal.done"):
            refused = True
        elif event.type == "error":
            raise http.status_failure(200, {"message": event.message, "code": event.code}, _KEY)
        elif event.type in ("response.completed", "response.incomplete", "response.failed"):
            response = event.response
            yield _usage(response)
            if response.error:
                raise http.status_failure(200, {"message": response.error.message, "code": response.error.code}, _KEY)
            if refused:
                raise http.stop_failure("refusal")
            if event.type != "response.completed":
                raise http.stop_failure(getattr(response.incomplete_details, "reason", None) or str(response.status))
            yield End()


def _usage(response: "Response") -> Usage:
    usage = response.usage
    if usage is None:
        return Usage()
    cached = getattr(usage.input_tokens_details, "cached_tokens", None) or 0
    return Usage(input_tokens=usage.input_tokens or 0, cached_tokens=cached, output_tokens=usage.output_tokens or 0)
