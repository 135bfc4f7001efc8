"""What the HTTP backends share: keys, slow imports, and the meaning of a status code."""

import asyncio
import os
from collections.abc import Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from importlib import import_module
from urllib.parse import urlsplit

from drafthouse_tui.agents.base import Account, AgentFailure, AgentSpec, Backend
from drafthouse_tui.errors import InputError
from drafthouse_tui.models import FailureKind

NEVER_CUT = "A spec is never cut short: use a model with a larger context, or split the spec."

_TOO_LONG_CODES = ("context_length_exceeded", "exceed_context_size_error", "request_too_large")
# Some have no code for these: their 400 says so only in its message.
_TOO_LONG_MESSAGES = (
    "prompt is too long",
    "exceeds the context",
    "maximum context length",
    "input token count",
)
_BAD_KEY_MESSAGE = "api key not valid"
_NO_CREDIT_MESSAGE = "credit balance is too low"
_STATUS_OF_CODE = {
    "rate_limit_error": 429,
    "rate_limit_exceeded": 429,
    "insufficient_quota": 402,
    "billing_error": 402,
}


class VendorBackend(Backend):
    """A vendor's API. Its key is passed explicitly, so that no SDK falls back on a login meant for something else."""

    VENDOR: str
    KEY_VARIABLES: tuple[str, ...]
    URL_VARIABLE: str

    def __init__(self, spec: AgentSpec) -> None:
        super().__init__(spec)
        candidates = (spec.key_variable,) if spec.key_variable else self.KEY_VARIABLES
        self.key_variable = next((name for name in candidates if read_key(name)), candidates[0])
        self.key = read_key(self.key_variable)
        self.base_url = spec.base_url or os.environ.get(self.URL_VARIABLE) or None
        if not self.key:
            raise InputError(
                f"The {spec.backend} agent needs a key. Set {self.key_variable}, or choose another agent "
                "('drafthouse doctor' lists them)."
            )

    def account(self) -> Account:
        return Account(
            host_of(self.base_url) if self.base_url else self.VENDOR,
            f"the key in {self.key_variable}",
        )


def read_key(variable: str) -> str:
    key = os.environ.get(variable, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"{variable} holds characters that no key has. Copy the key again.")
    return key


def require_configured_key(spec: AgentSpec) -> None:
    """For an agent that can do without a key, unless its config names one."""
    if spec.key_variable and not read_key(spec.key_variable):
        raise InputError(
            f"The config says that {spec.label} uses the key in {spec.key_variable}. Set it."
        )


def host_of(url: str) -> str:
    try:
        return urlsplit(url).netloc.rpartition("@")[2] or "an address that is no URL"
    except ValueError:
        return "an address that is no URL"


async def import_quietly(*modules: str) -> None:
    """An SDK takes seconds to import. On a thread, it leaves the screen answering keys."""
    for module in modules:
        await asyncio.to_thread(import_module, module)


def status_failure(
    status: int, body: object, credentials: str, headers: Mapping[str, str] | None = None
) -> AgentFailure:
    """`status` is 200 for an error that arrived inside a stream. `credentials` finishes "Check ..."."""
    error = body.get("error", body) if isinstance(body, dict) else body
    details = error if isinstance(error, dict) else {"message": error}
    reason = str(details.get("message") or "no reason given").strip()[:600]
    codes = [str(details.get(key)) for key in ("code", "type")]
    said = (
        f'The server answered {status}: "{reason}".'
        if status != 200
        else f'The server gave up: "{reason}".'
    )
    status = next((_STATUS_OF_CODE[code] for code in codes if code in _STATUS_OF_CODE), status)
    complaint = reason.lower() if status == 400 else ""
    if (
        status == 413
        or any(words in complaint for words in _TOO_LONG_MESSAGES)
        or set(codes) & set(_TOO_LONG_CODES)
    ):
        return AgentFailure(FailureKind.CONTEXT_TOO_LONG, f"{said} {NEVER_CUT}")
    if status in (401, 403) or _BAD_KEY_MESSAGE in complaint:
        return AgentFailure(FailureKind.AUTH, f"{said} Check {credentials}.")
    if status == 402 or _NO_CREDIT_MESSAGE in complaint:
        return AgentFailure(
            FailureKind.QUOTA, f"{said} Add credit and resume, or resume with another agent."
        )
    if 300 <= status < 500 and status not in (408, 429):
        advice = "Check the agent's model (AGENT:MODEL, or model in the config), and its address."
        return AgentFailure(FailureKind.BAD_REQUEST, f"{said} {advice}")
    kind = FailureKind.RATE_LIMIT if status == 429 else FailureKind.SERVER
    advice = "Resume later, or with another agent."
    return AgentFailure(
        kind, f"{said} {advice}", transient=True, retry_after=_retry_after(headers or {}, details)
    )


def _retry_after(headers: Mapping[str, str], error: Mapping[str, object]) -> float | None:
    # Google puts it in the body.
    hints = error.get("details")
    delays = (
        [str(hint.get("retryDelay", "")) for hint in hints if isinstance(hint, dict)]
        if isinstance(hints, list)
        else []
    )
    candidates = [
        (headers.get("retry-after-ms"), 1000),
        (headers.get("retry-after"), 1),
        *((d[:-1], 1) for d in delays),
    ]
    for text, per_second in candidates:
        if text and text.replace(".", "", 1).isdecimal():
            return float(text) / per_second
    try:
        return max(
            0.0,
            (
                parsedate_to_datetime(headers.get("retry-after", "")) - datetime.now(UTC)
            ).total_seconds(),
        )
    except (ValueError, TypeError):
        return None


def connection_failure(address: str) -> AgentFailure:
    message = f"The connection to {address} failed or timed out. Check that the server is up, then try again."
    return AgentFailure(FailureKind.CONNECTION, message, transient=True)


def stop_failure(reason: str) -> AgentFailure:
    """For a reply that ended for any reason but being finished."""
    word = reason.lower()
    if word in ("max_tokens", "max_output_tokens", "length"):
        message = "The reply hit the model's output limit, so none of it counts. Try again, or use another model."
        return AgentFailure(FailureKind.OUTPUT_LIMIT, message)
    if word in (
        "refusal",
        "content_filter",
        "safety",
        "recitation",
        "prohibited_content",
        "blocklist",
        "spii",
    ):
        return AgentFailure(
            FailureKind.REFUSED, f"The model declined to answer ({reason}). Use another agent."
        )
    if word == "model_context_window_exceeded":
        return AgentFailure(
            FailureKind.CONTEXT_TOO_LONG, f"The model ran out of context. {NEVER_CUT}"
        )
    return AgentFailure(FailureKind.CUT_OFF, f"The model stopped early ({reason}). Try again.")
