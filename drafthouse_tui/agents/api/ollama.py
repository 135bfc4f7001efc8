"""Ollama's own chat API.

Its OpenAI-compatible endpoint silently drops whatever part of a prompt does not fit the context, and has no way to
ask for more. This one can size the context, and can refuse instead of cutting.
"""

import json
import math
from collections.abc import AsyncGenerator
from typing import TYPE_CHECKING, Any

from drafthouse_tui.agents.api import http
from drafthouse_tui.agents.base import End, Request, StreamEvent, Text, Thinking
from drafthouse_tui.models import Usage

if TYPE_CHECKING:
    import httpx2

_REPLY_TOKENS = 4096
# Ollama reloads a model whenever its context size changes, so the size moves in large steps.
_CONTEXT_STEP = 8192
_BYTES_PER_TOKEN = 3


class Server:
    def __init__(self, address: str, key: str, key_variable: str) -> None:
        self._address = address
        self._headers = {"authorization": f"Bearer {key}"} if key else {}
        self._key_variable = key_variable

    async def is_ollama(self) -> bool:
        await http.import_quietly("httpx2")
        import httpx2

        try:
            async with httpx2.AsyncClient(headers=self._headers, timeout=10) as client:
                # Other servers answer /api/version too; only Ollama lists loaded models at /api/ps.
                answer = (await client.get(f"{self._address}/api/ps")).json()
        except (httpx2.ConnectError, httpx2.TimeoutException) as error:
            raise http.connection_failure(self._address) from error
        except (httpx2.HTTPError, ValueError):
            return False
        return isinstance(answer, dict) and "models" in answer

    def models(self) -> list[str]:
        """Those that it has, or none if it does not answer. This blocks."""
        import httpx2

        try:
            return [
                model["name"]
                for model in httpx2.get(f"{self._address}/api/tags", timeout=2).json()["models"]
            ]
        except (httpx2.HTTPError, ValueError, LookupError, TypeError):
            return []

    async def chat(self, model: str, request: Request) -> AsyncGenerator[StreamEvent, None]:
        import httpx2

        try:
            async with (
                httpx2.AsyncClient(
                    headers=self._headers, timeout=httpx2.Timeout(None, connect=10)
                ) as client,
                client.stream(
                    "POST", f"{self._address}/api/chat", json=_body(model, request)
                ) as response,
            ):
                await self._raise_for_status(response)
                async for line in _lines(response):
                    part = json.loads(line)
                    if "error" in part:
                        raise http.status_failure(200, part, self._key_variable)
                    for event in _translated(part):
                        yield event
                    if part.get("done") and part.get("done_reason") != "stop":
                        raise http.stop_failure(str(part.get("done_reason")))
        except httpx2.TransportError as error:
            raise http.connection_failure(self._address) from error

    async def _raise_for_status(self, response: "httpx2.Response") -> None:
        if response.status_code != 200:
            await response.aread()
            try:
                body = response.json()
            except ValueError:
                body = response.text
            raise http.status_failure(
                response.status_code, body, self._key_variable, response.headers
            )


async def _lines(response: "httpx2.Response") -> AsyncGenerator[bytes, None]:
    """Split on newlines alone: `aiter_lines` also splits on U+0085, which JSON may hold raw."""
    rest = b""
    async for chunk in response.aiter_bytes():
        *lines, rest = (rest + chunk).split(b"\n")
        for line in filter(None, lines):
            yield line


def _body(model: str, request: Request) -> dict[str, Any]:
    prompt = request.prompt
    needed = len(prompt.text.encode()) / _BYTES_PER_TOKEN + _REPLY_TOKENS
    return {
        "model": model,
        "messages": [
            {"role": "system", "content": prompt.system},
            {"role": "user", "content": prompt.user},
        ],
        "truncate": False,
        "shift": False,
        "options": {"num_ctx": math.ceil(needed / _CONTEXT_STEP) * _CONTEXT_STEP},
        **({"format": request.schema} if request.schema else {}),
    }


def _translated(part: dict[str, Any]) -> list[StreamEvent]:
    message = part.get("message") or {}
    events: list[StreamEvent] = []
    if thought := message.get("thinking"):
        events.append(Thinking(thought))
    if text := message.get("content"):
        events.append(Text(text))
    if part.get("done"):
        events.append(
            Usage(
                input_tokens=part.get("prompt_eval_count", 0),
                output_tokens=part.get("eval_count", 0),
            )
        )
        if part.get("done_reason") == "stop":
            events.append(End())
    return events
