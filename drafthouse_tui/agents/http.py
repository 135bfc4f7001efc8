"""What the HTTP backends share: keys, slow imports, and the meaning of a status code."""

import asyncio
import os
from importlib import import_module

from drafthouse_tui.agents.base import AgentFailure
from drafthouse_tui.debate.vocabulary import FailureKind
from drafthouse_tui.errors import InputError

_TOO_LONG_CODES = ("context_length_exceeded", "exceed_context_size_error", "request_too_large")
# Anthropic and Ollama have no code for it: their 400 says so only in its message.
_TOO_LONG_MESSAGES = ("prompt is too long", "exceeds the context length", "maximum context length")
_STATUS_OF_CODE = {"rate_limit_error": 429, "rate_limit_exceeded": 429, "insufficient_quota": 429}
_NEVER_CUT = "A spec is never cut short: use a model with a larger context, or split the spec."


def required_key(variable: str, agent: str) -> str:
    key = optional_key(variable)
    if not key:
        raise InputError(f"The {agent} agent needs a key. Set {variable}, or choose another agent (rules needs none).")
    return key


def optional_key(variable: str) -> str:
    key = os.environ.get(variable, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"{variable} holds characters that no key has. Copy the key again.")
    return key


async def import_quietly(*modules: str) -> None:
    """An SDK takes seconds to import. On a thread, it leaves the screen answering keys."""
    for module in modules:
        await asyncio.to_thread(import_module, module)


def status_failure(status: int, body: object, key_variable: str) -> AgentFailure:
    """`status` is 200 for an error that arrived inside a stream."""
    error = body.get("error", body) if isinstance(body, dict) else body
    details = error if isinstance(error, dict) else {"message": error}
    reason = str(details.get("message") or "no reason given").strip()[:600]
    codes = [str(details.get(key)) for key in ("code", "type")]
    said = f'The server answered {status}: "{reason}".' if status != 200 else f'The server gave up: "{reason}".'
    status = next((_STATUS_OF_CODE[code] for code in codes if code in _STATUS_OF_CODE), status)
    too_long = status == 400 and any(words in reason for words in _TOO_LONG_MESSAGES)
    if status == 413 or too_long or any(code in _TOO_LONG_CODES for code in codes):
        return AgentFailure(FailureKind.CONTEXT_TOO_LONG, f"{said} {_NEVER_CUT}")
    if status in (401, 403):
        return AgentFailure(FailureKind.AUTH, f"{said} Check {key_variable}.")
    if status in (402, 429):
        return AgentFailure(FailureKind.RATE_LIMIT, f"{said} Wait and try again, or resume with another agent.")
    if 300 <= status < 500:
        return AgentFailure(FailureKind.BAD_REQUEST, f"{said} Check the model's name and the server's address.")
    return AgentFailure(FailureKind.SERVER, f"{said} Try again.")


def connection_failure(address: object) -> AgentFailure:
    message = f"The connection to {address} failed or timed out. Check that the server is up, then try again."
    return AgentFailure(FailureKind.CONNECTION, message)


def stop_failure(reason: str) -> AgentFailure:
    """For a reply that ended for any reason but being finished."""
    if reason in ("max_tokens", "max_output_tokens", "length"):
        message = "The reply hit the model's output limit, so none of it counts. Try again, or use another model."
        return AgentFailure(FailureKind.OUTPUT_LIMIT, message)
    if reason in ("refusal", "content_filter"):
        return AgentFailure(FailureKind.REFUSED, f"The model declined to answer ({reason}). Use another agent.")
    if reason == "model_context_window_exceeded":
        return AgentFailure(FailureKind.CONTEXT_TOO_LONG, f"The model ran out of context. {_NEVER_CUT}")
    return AgentFailure(FailureKind.CUT_OFF, f"The model stopped early ({reason}). Try again.")
