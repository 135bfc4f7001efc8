"""Speaks Ollama's own chat API.

Its OpenAI-compatible endpoint silently drops whatever part of a prompt does not fit the context,
and has no way to ask for more. This one can size the context, and can refuse instead of cutting.
"""

import json
import math
from collections.abc import AsyncGenerator
from http import HTTPStatus
from typing import TYPE_CHECKING, Any

from drafthouse_tui.agents.api import http
from drafthouse_tui.agents.base import End, Request, StreamEvent, Text, Thinking
from drafthouse_tui.agents.imports import import_on_thread
from drafthouse_tui.models import Usage

if TYPE_CHECKING:
    import httpx2

_REPLY_TOKENS = 4096
# Ollama reloads a model whenever its context size changes, so the size moves in large steps.
_CONTEXT_STEP = 8192
# Fewer than is usual, so that the context is rather too large than too small.
_BYTES_PER_TOKEN = 3
_CONNECT_SECONDS = 10
_LIST_SECONDS = 2


class Server:
    """Talks to a server that may be an Ollama."""

    def __init__(self, base_url: str, key: str = "", key_variable: str = "") -> None:
        self.address = base_url.removesuffix("/v1")
        self._headers = {"authorization": f"Bearer {key}"} if key else {}
        self._key_variable = key_variable

    async def is_ollama(self) -> bool:
        """Ask whether the server is an Ollama. Raises `AgentFailure` if nothing answers."""
        await import_on_thread("httpx2")
        import httpx2

        try:
            client = httpx2.AsyncClient(headers=self._headers, timeout=_CONNECT_SECONDS)
            async with client:
                # Other servers answer /api/version too; only Ollama lists loaded models at /api/ps.
                response = await client.get(f"{self.address}/api/ps")
                answer = response.json()
        except (httpx2.ConnectError, httpx2.TimeoutException) as error:
            raise http.connection_failure(self.address) from error
        except (httpx2.HTTPError, ValueError):
            return False
        return isinstance(answer, dict) and "models" in answer

    def models(self) -> list[str]:
        """Return the models that it has, or none if it does not answer. This blocks."""
        import httpx2

        try:
            response = httpx2.get(f"{self.address}/api/tags", timeout=_LIST_SECONDS)
            return [model["name"] for model in response.json()["models"]]
        except (httpx2.HTTPError, ValueError, LookupError, TypeError):
            return []

    async def chat(self, model: str, request: Request) -> AsyncGenerator[StreamEvent, None]:
        """Make one request, with a context large enough for the prompt, and yield its reply."""
        import httpx2

        url = f"{self.address}/api/chat"
        timeout = httpx2.Timeout(None, connect=_CONNECT_SECONDS)
        try:
            async with (
                httpx2.AsyncClient(headers=self._headers, timeout=timeout) as client,
                client.stream("POST", url, json=_body(model, request)) as response,
            ):
                await self._raise_for_status(response)
                async for line in _lines(response):
                    part = json.loads(line)
                    if "error" in part:
                        raise http.status_failure(http.IN_STREAM, part, self._key_variable)
                    for event in _translated(part):
                        yield event
                    if part.get("done") and part.get("done_reason") != "stop":
                        raise http.stop_failure(str(part.get("done_reason")))
        except httpx2.TransportError as error:
            raise http.connection_failure(self.address) from error

    async def _raise_for_status(self, response: "httpx2.Response") -> None:
        if response.status_code == HTTPStatus.OK:
            return
        await response.aread()
        try:
            body = response.json()
        except ValueError:
            body = response.text
        raise http.status_failure(response.status_code, body, self._key_variable, response.headers)


async def _lines(response: "httpx2.Response") -> AsyncGenerator[bytes, None]:
    """Split on newlines alone: `aiter_lines` also splits on U+0085, which JSON may hold raw."""
    rest = b""
    async for chunk in response.aiter_bytes():
        *lines, rest = (rest + chunk).split(b"\n")
        for line in lines:
            if line:
                yield line


def _body(model: str, request: Request) -> dict[str, object]:
    prompt = request.prompt
    tokens_needed = len(prompt.text.encode()) / _BYTES_PER_TOKEN + _REPLY_TOKENS
    context_size = math.ceil(tokens_needed / _CONTEXT_STEP) * _CONTEXT_STEP
    body: dict[str, object] = {
        "model": model,
        "messages": [
            {"role": "system", "content": prompt.system},
            {"role": "user", "content": prompt.user},
        ],
        "truncate": False,
        "shift": False,
        "options": {"num_ctx": context_size},
    }
    if request.schema:
        body["format"] = request.schema
    return body


def _translated(part: dict[str, Any]) -> list[StreamEvent]:
    """Turn one line of the API's stream into our events."""
    message = part.get("message") or {}
    events: list[StreamEvent] = []
    if thought := message.get("thinking"):
        events.append(Thinking(thought))
    if text := message.get("content"):
        events.append(Text(text))
    if part.get("done"):
        sent = part.get("prompt_eval_count", 0)
        received = part.get("eval_count", 0)
        events.append(Usage(input_tokens=sent, output_tokens=received))
        if part.get("done_reason") == "stop":
            events.append(End())
    return events
