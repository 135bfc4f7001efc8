"""Speaks Ollama's own chat API.

Its OpenAI-compatible endpoint silently drops whatever part of a prompt does not fit the context,
and has no way to ask for more. This one can size the context, and can refuse instead of cutting.
"""

import json
import math
import os
from collections.abc import AsyncGenerator
from http import HTTPStatus
from typing import TYPE_CHECKING, Any

from drafthouse_tui.agents import server_errors
from drafthouse_tui.agents.addresses import host_of, proxy_for
from drafthouse_tui.agents.api.base import Extra, Extras, proper_end, tool_call
from drafthouse_tui.agents.api.chat_completions import chat_tools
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
from drafthouse_tui.agents.tool_loop import reading_allowance
from drafthouse_tui.models import FailureKind, Usage

if TYPE_CHECKING:
    import httpx2

Json = dict[str, Any]

# Thinking is on by default, and shares this room with the reply.
_REPLY_TOKENS = 16_384
# Ollama reloads a model whenever its context size changes, so the size moves in large steps.
_CONTEXT_STEP = 8192
# Fewer than is usual, so that the context is rather too large than too small.
_BYTES_PER_TOKEN = 3
_CONNECT_SECONDS = 10
_LIST_SECONDS = 2
_BUSY = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.BAD_GATEWAY, HTTPStatus.SERVICE_UNAVAILABLE)

_OUT_OF_ROOM = (
    "The reply, with any thinking, ran out of room, so none of it counts. In the agent's config, "
    "raise max_tokens and any context_window, or lower effort. Then resume."
)

_THINK_LEVELS = {"minimal": "low", "xhigh": "high", "max": "high"}
# Most models can only have their thinking on or off.
_LEVELS = Extra("a level of thinking", r"think value")
EXTRAS = (_LEVELS,)


class Server:
    """Talks to a server that may be an Ollama."""

    def __init__(self, base_url: str, key: str = "", key_variable: str = "") -> None:
        self.address = base_url.removesuffix("/v1")
        self._headers = {"authorization": f"Bearer {key}"} if key else {}
        self._key_variable = key_variable
        self._context_sizes: dict[str, int] = {}
        """The context that each model was found loaded with, or was last asked for."""

    async def is_ollama(self) -> bool:
        """Ask whether the server is an Ollama. Raises `AgentFailure` if it cannot say just now."""
        await import_on_thread("drafthouse_tui.agents.api.connection")
        import httpx2

        from drafthouse_tui.agents.api.connection import client_for, connection_failure

        # Other servers answer /api/version too; only Ollama lists loaded models at /api/ps.
        url = f"{self.address}/api/ps"
        try:
            async with client_for(self.address) as client:
                response = await client.get(url, headers=self._headers, timeout=_CONNECT_SECONDS)
            if response.status_code in _BUSY:
                await self._raise_for_status(response)
            for loaded in response.json()["models"] or []:
                self._context_sizes[_untagged(loaded["name"])] = loaded.get("context_length") or 0
        except (httpx2.ConnectError, httpx2.ProxyError, httpx2.TimeoutException) as error:
            raise connection_failure(self.address, error) from error
        except (httpx2.HTTPError, ValueError, LookupError, TypeError):
            return False
        return True

    def models(self) -> dict[str, Json]:
        """Return the models that it has, by name, or none if it does not answer. This blocks."""
        import httpx2

        try:
            transport = httpx2.HTTPTransport(proxy=proxy_for(self.address))
            with httpx2.Client(transport=transport, timeout=_LIST_SECONDS) as client:
                response = client.get(f"{self.address}/api/tags", headers=self._headers)
            return {model["name"]: model for model in response.json()["models"]}
        except (httpx2.HTTPError, OSError, ValueError, LookupError, TypeError):
            return {}

    def where_it_sends(self, model: str) -> str | None:
        """Return who runs a model that this server only stands in for, or None. This blocks."""
        for name, details in self.models().items():
            if _untagged(name) == _untagged(model) and details.get("remote_host"):
                return host_of(details["remote_host"])
        return None

    async def chat(
        self, agent: AgentSpec, request: Request, extras: Extras
    ) -> AsyncGenerator[StreamEvent, None]:
        """Make one request, with a context large enough for the prompt, and yield its reply."""
        import httpx2

        from drafthouse_tui.agents.api.connection import client_for, connection_failure

        body = _body(agent, request, extras)
        body["options"]["num_ctx"] = self._context_size(agent, request, body["messages"])
        url = f"{self.address}/api/chat"
        timeout = httpx2.Timeout(None, connect=_CONNECT_SECONDS)
        reader = _Reader(request)
        try:
            async with (
                client_for(self.address, request.on_life) as client,
                client.stream(
                    "POST", url, json=body, headers=self._headers, timeout=timeout
                ) as sent,
            ):
                await self._raise_for_status(sent)
                async for part in _json_lines(sent):
                    if "error" in part:
                        raise server_errors.status_failure(
                            server_errors.IN_STREAM, part, self._key_variable
                        )
                    for event in reader.read(part):
                        yield event
                    if part.get("done"):
                        yield reader.end(part)
        except httpx2.TransportError as error:
            raise connection_failure(self.address, error) from error

    def _context_size(self, agent: AgentSpec, request: Request, messages: list[Json]) -> int:
        """Return the context to ask for: what is needed, and no less than the person has set."""
        if agent.context_window:
            return agent.context_window
        sent = len(json.dumps(messages, ensure_ascii=False).encode(errors="replace"))
        needed = sent / _BYTES_PER_TOKEN + (agent.max_tokens or _REPLY_TOKENS)
        if request.tools and not request.exchanges:
            needed += reading_allowance(agent, request.prompt) / _BYTES_PER_TOKEN
        setting = os.environ.get("OLLAMA_CONTEXT_LENGTH", "").strip()
        model = _untagged(agent.model)
        self._context_sizes[model] = max(
            math.ceil(needed / _CONTEXT_STEP) * _CONTEXT_STEP,
            int(setting) if setting.isdecimal() else 0,
            self._context_sizes.get(model, 0),
        )
        return self._context_sizes[model]

    async def _raise_for_status(self, response: "httpx2.Response") -> None:
        if response.status_code == HTTPStatus.OK:
            return
        await response.aread()
        try:
            body = response.json()
        except ValueError:
            body = response.text
        raise server_errors.status_failure(
            response.status_code, body, self._key_variable, response.headers
        )


def _untagged(model: str) -> str:
    return model.removesuffix(":latest")


async def _json_lines(response: "httpx2.Response") -> AsyncGenerator[Json, None]:
    """Yield each line's JSON, up to a line that is cut short or is none."""
    from drafthouse_tui.agents.api.connection import lines_of

    async for line in lines_of(response.aiter_bytes()):
        if not line.strip():
            continue
        try:
            part = json.loads(line)
        except ValueError:
            return
        yield part


def _body(agent: AgentSpec, request: Request, extras: Extras) -> Json:
    messages: list[Json] = [
        {"role": "system", "content": request.prompt.system},
        {"role": "user", "content": request.prompt.user},
    ]
    for exchange in request.exchanges:
        messages.append(exchange.message)
        messages += [
            {"role": "tool", "tool_name": result.call.name, "content": result.text}
            for result in exchange.results
        ]
    body: Json = {
        "model": agent.model,
        "messages": messages,
        "truncate": False,
        "shift": False,
        "options": {"num_predict": agent.max_tokens} if agent.max_tokens else {},
    }
    if agent.effort == "none":
        body["think"] = False
    elif agent.effort:
        body["think"] = _THINK_LEVELS.get(agent.effort, agent.effort) if _LEVELS in extras else True
    # Held to a schema, a model has no way to call a tool.
    if request.may_call_tools:
        body["tools"] = chat_tools(request)
    elif request.schema:
        body["format"] = request.schema
    return body


class _Reader:
    """Turns Ollama's lines into our events, and rebuilds the message for a next request."""

    def __init__(self, request: Request) -> None:
        self._request = request
        self._message: Json = {"role": "assistant", "content": "", "thinking": "", "tool_calls": []}

    def read(self, part: Json) -> list[StreamEvent]:
        """Return what one line means."""
        message = part.get("message") or {}
        events: list[StreamEvent] = []
        if thought := message.get("thinking"):
            self._message["thinking"] += thought
            events.append(Thinking(thought))
        if text := message.get("content"):
            self._message["content"] += text
            events.append(Text(text))
        self._message["tool_calls"] += message.get("tool_calls") or []
        if part.get("done"):
            sent = part.get("prompt_eval_count", 0)
            received = part.get("eval_count", 0)
            events.append(Usage(input_tokens=sent, output_tokens=received))
        return events

    def end(self, last_part: Json) -> End:
        """Return the end of a whole message, or raise `AgentFailure` if it stopped early."""
        if last_part.get("done_reason") == "length":
            raise AgentFailure(FailureKind.OUTPUT_LIMIT, _OUT_OF_ROOM)
        if last_part.get("done_reason") != "stop":
            raise server_errors.stop_failure(str(last_part.get("done_reason")))
        functions = [call["function"] for call in self._message["tool_calls"]]
        calls = [tool_call("", each["name"], each.get("arguments")) for each in functions]
        return proper_end(self._request, self._message, calls)
