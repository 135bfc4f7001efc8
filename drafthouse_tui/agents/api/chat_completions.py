"""Speaks OpenAI's Chat Completions, for any backend whose server does."""

from collections.abc import AsyncGenerator
from typing import TYPE_CHECKING, Any

from drafthouse_tui.agents.api import http
from drafthouse_tui.agents.api.openai import openai_client
from drafthouse_tui.agents.base import (
    AgentSpec,
    End,
    Request,
    StreamEvent,
    Text,
    Thinking,
)
from drafthouse_tui.models import Usage

if TYPE_CHECKING:
    from openai import AsyncOpenAI, Omit
    from openai.types.chat import ChatCompletionChunk

_HEADERS_KEPT = ("accept", "content-type", "user-agent")


async def stream_chat(
    agent: AgentSpec, request: Request, *, base_url: str, key: str, key_variable: str
) -> AsyncGenerator[StreamEvent, None]:
    """Yield one reply from the server at `base_url`. No OPENAI_ variable plays any part."""
    options: dict[str, Any] = {}
    if agent.effort:
        options["reasoning_effort"] = agent.effort
    if request.schema:
        form = {"name": "reply", "schema": request.schema, "strict": True}
        options["response_format"] = {"type": "json_schema", "json_schema": form}
    # The SDK insists on a key, also for a server that needs none.
    async with openai_client(key or "none", key_variable, base_url) as client:
        stream = await client.chat.completions.create(
            model=agent.model,
            messages=[
                {"role": "system", "content": request.prompt.system},
                {"role": "user", "content": request.prompt.user},
            ],
            stream=True,
            stream_options={"include_usage": True},
            extra_headers=_headers(client),
            **options,
        )
        stop_reason = None
        async with stream:
            async for chunk in stream:
                for event in _translated(chunk):
                    yield event
                if stop_reason in (None, "stop"):
                    stop_reason = _stop_reason(chunk) or stop_reason
    # This waits for the end, since the usage comes after the stop reason.
    if stop_reason == "stop":
        yield End()
    elif stop_reason:
        raise http.stop_failure(stop_reason)


def _headers(client: "AsyncOpenAI") -> dict[str, "str | Omit"]:
    """Drop the headers that the SDK fills in from OPENAI_ variables, which are not for here."""
    from openai import omit

    dropped: dict[str, str | Omit] = {
        name: omit for name in client.default_headers if name.lower() not in _HEADERS_KEPT
    }
    return dropped | {"Authorization": f"Bearer {client.api_key}"}


def _translated(chunk: "ChatCompletionChunk") -> list[StreamEvent]:
    """Turn one chunk of the API's stream into our events."""
    events: list[StreamEvent] = []
    for choice in chunk.choices or []:
        delta = choice.delta
        if not delta:
            continue
        # Reasoning is no part of the standard, and servers have two names for it.
        thought = getattr(delta, "reasoning_content", None) or getattr(delta, "reasoning", None)
        if thought:
            events.append(Thinking(str(thought)))
        if delta.content:
            events.append(Text(delta.content))
    if usage := chunk.usage:
        cached = getattr(usage.prompt_tokens_details, "cached_tokens", None) or 0
        sent = usage.prompt_tokens or 0
        received = usage.completion_tokens or 0
        events.append(Usage(input_tokens=sent, cached_tokens=cached, output_tokens=received))
    return events


def _stop_reason(chunk: "ChatCompletionChunk") -> str | None:
    if not chunk.choices:
        return None
    choice = chunk.choices[0]
    if choice.delta and choice.delta.refusal:
        return "refusal"
    return choice.finish_reason
