"""Speaks OpenAI's Chat Completions, for any backend whose server does."""

from collections.abc import AsyncGenerator
from typing import TYPE_CHECKING, Any

from drafthouse_tui.agents.api.base import Extra, Extras
from drafthouse_tui.agents.api.chat_reader import REASONING_KEYS, ChatReader
from drafthouse_tui.agents.api.openai import functions, openai_client
from drafthouse_tui.agents.base import AgentSpec, Request, StreamEvent, ToolUse
from drafthouse_tui.agents.imports import import_on_thread

if TYPE_CHECKING:
    from openai import AsyncOpenAI, Omit

Json = dict[str, Any]

_HEADERS_KEPT = ("accept", "content-type", "user-agent")
# Left unsaid, some servers stop at 512 tokens, which a model can spend before its first word.
_MAX_TOKENS = 32_768

_OLD_LIMIT_NAME = Extra("the limit as max_tokens", r"use .?max_completion_tokens")
_USAGE = Extra("a count of tokens", r"stream_options|include_usage")
_REASONING_KEPT = Extra("its reasoning sent back", r"messages.*reasoning")
# Servers count the limit against their context, the account's credit or its tokens a minute.
_ROOM = Extra("room for thinking", r"answered 413|tokens|context")


def chat_extras(agent: AgentSpec) -> Extras:
    """Return what most such servers take, and some refuse."""
    extras = [_OLD_LIMIT_NAME, _USAGE, _REASONING_KEPT]
    return extras if agent.max_tokens else [*extras, _ROOM]


async def stream_chat(
    agent: AgentSpec, request: Request, extras: Extras, *, key: str, key_variable: str
) -> AsyncGenerator[StreamEvent, None]:
    """Yield one reply from the agent's server. No OPENAI_ variable plays any part."""
    await import_on_thread("openai", "openai.resources.chat")
    reader = ChatReader(request)
    # The SDK insists on a key, also for a server that needs none.
    async with openai_client(
        request, base_url=agent.base_url or "", key=key or "none", key_variable=key_variable
    ) as client:
        body = _options(agent, request, extras)
        body["messages"] = _messages(request, extras)
        headers = _headers(client)
        stream = await client.chat.completions.create(stream=True, extra_headers=headers, **body)
        async with stream:
            async for chunk in stream:
                for event in reader.read(chunk.to_dict(warnings=False)):
                    yield event
    # This waits for the stream to close, since the usage comes after the stop reason.
    if reader.stop_reason:
        yield reader.end()


def _options(agent: AgentSpec, request: Request, extras: Extras) -> Json:
    """Return the model, its limits, the schema and the tools, as the API's fields."""
    options: Json = {"model": agent.model}
    if _USAGE in extras:
        options["stream_options"] = {"include_usage": True}
    if agent.effort:
        options["reasoning_effort"] = agent.effort
    if limit := _MAX_TOKENS if _ROOM in extras else agent.max_tokens:
        name = "max_tokens" if _OLD_LIMIT_NAME in extras else "max_completion_tokens"
        options[name] = limit
    if request.tools:
        options["tools"] = chat_tools(request)
    if request.tool_use is ToolUse.FORBIDDEN:
        options["tool_choice"] = "none"
    # A server that holds the model to a schema leaves it no way to call a tool.
    if request.schema and not request.may_call_tools:
        form = {"name": "reply", "schema": request.schema, "strict": True}
        options["response_format"] = {"type": "json_schema", "json_schema": form}
    return options


def chat_tools(request: Request) -> list[Json]:
    """Return the request's tools in the form of Chat Completions, which Ollama takes too."""
    return [{"type": "function", "function": function} for function in functions(request)]


def _messages(request: Request, extras: Extras) -> list[Json]:
    messages: list[Json] = [
        {"role": "system", "content": request.prompt.system},
        {"role": "user", "content": request.prompt.user},
    ]
    left_out = () if _REASONING_KEPT in extras else REASONING_KEYS
    for exchange in request.exchanges:
        message = {key: value for key, value in exchange.message.items() if key not in left_out}
        messages.append(message)
        messages += [
            {"role": "tool", "tool_call_id": result.call.id, "content": result.text}
            for result in exchange.results
        ]
    return messages


def _headers(client: "AsyncOpenAI") -> dict[str, "str | Omit"]:
    """Drop the headers that the SDK fills in from OPENAI_ variables, which are not for here."""
    from openai import omit

    dropped: dict[str, str | Omit] = {
        name: omit for name in client.default_headers if name.lower() not in _HEADERS_KEPT
    }
    return dropped | {"Authorization": f"Bearer {client.api_key}"}
