"""Holds what the HTTP backends share: keys, slow imports, and the meaning of a server's errors."""

import os
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from http import HTTPStatus

from drafthouse_tui.agents.addresses import host_of
from drafthouse_tui.agents.base import Account, AgentFailure, AgentSpec, Backend
from drafthouse_tui.agents.registry import declaration_of
from drafthouse_tui.errors import InputError
from drafthouse_tui.models import FailureKind

IN_STREAM = 200
"""The status of an error that arrived inside a stream, which had begun as a success."""

_NEVER_CUT = "A spec is never cut short: use a model with a larger context, or split the spec."
_LONGEST_REASON = 600

_TOO_LONG_CODES = ("context_length_exceeded", "exceed_context_size_error", "request_too_large")
# Some servers have no code for these: their 400 says so only in its message.
_TOO_LONG_MESSAGES = (
    "prompt is too long",
    "exceeds the context",
    "maximum context length",
    "input token count",
)
_BAD_KEY_MESSAGE = "api key not valid"
_NO_CREDIT_MESSAGE = "credit balance is too low"
# These codes say more than the status that they come with.
_STATUS_OF_CODE = {
    "rate_limit_error": HTTPStatus.TOO_MANY_REQUESTS,
    "rate_limit_exceeded": HTTPStatus.TOO_MANY_REQUESTS,
    "insufficient_quota": HTTPStatus.PAYMENT_REQUIRED,
    "billing_error": HTTPStatus.PAYMENT_REQUIRED,
}
_REDIRECTS_AND_CLIENT_ERRORS = range(300, 500)

# The vendors' words for why a reply stopped.
_STOPPED_AT_LIMIT = ("max_tokens", "max_output_tokens", "length")
_STOPPED_BY_REFUSAL = (
    "refusal",
    "content_filter",
    "safety",
    "recitation",
    "prohibited_content",
    "blocklist",
    "spii",
)
_STOPPED_BY_FULL_CONTEXT = "model_context_window_exceeded"


class VendorBackend(Backend):
    """Finds the key and the address for a vendor's API.

    The key is passed explicitly, so that no SDK falls back on a login meant for something else.
    """

    VENDOR: str
    """Its name, as a person is told where the spec goes."""
    URL_VARIABLE: str
    """The variable that points the vendor's own tools at another server."""

    def __init__(self, spec: AgentSpec) -> None:
        super().__init__(spec)
        usual = declaration_of(spec.backend).key_variables
        candidates = (spec.key_variable,) if spec.key_variable else usual
        self.key_variable = next((name for name in candidates if read_key(name)), candidates[0])
        self.key = read_key(self.key_variable)
        self.base_url = spec.base_url or os.environ.get(self.URL_VARIABLE) or None
        if not self.key:
            raise InputError(
                f"The {spec.backend} agent needs a key. Set {self.key_variable}, "
                "or choose another agent ('drafthouse doctor' lists them)."
            )

    def account(self) -> Account:
        """Name the vendor, or the server that stands in for it, and the key's variable."""
        destination = host_of(self.base_url) if self.base_url else self.VENDOR
        return Account(destination, f"the key in {self.key_variable}")


def read_key(variable: str) -> str:
    """Return the key in a variable, or "" if there is none. A garbled one raises `InputError`."""
    key = os.environ.get(variable, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"{variable} holds characters that no key has. Copy the key again.")
    return key


def require_configured_key(agent: AgentSpec) -> None:
    """Raise `InputError` if the config names a key variable for the agent, and it is empty."""
    if agent.key_variable and not read_key(agent.key_variable):
        raise InputError(
            f"The config says that {agent.label} uses the key in {agent.key_variable}. Set it."
        )


def status_failure(
    status: int, body: object, credentials: str, headers: Mapping[str, str] | None = None
) -> AgentFailure:
    """Turn a server's error into a failure that names the cause and the way out.

    `status` may be `IN_STREAM`. `credentials` finishes the sentence "Check ...".
    """
    error = _error_fields(body)
    reason = str(error.get("message") or "no reason given").strip()[:_LONGEST_REASON]
    if status == IN_STREAM:
        said = f'The server gave up: "{reason}".'
    else:
        said = f'The server answered {status}: "{reason}".'
    kind = _kind_of(status, [str(error.get("code")), str(error.get("type"))], reason)
    lasting_advice = {
        FailureKind.CONTEXT_TOO_LONG: _NEVER_CUT,
        FailureKind.AUTH: f"Check {credentials}.",
        FailureKind.QUOTA: "Add credit and resume, or resume with another agent.",
        FailureKind.BAD_REQUEST: (
            "Check the agent's model (AGENT:MODEL, or model in the config), and its address."
        ),
    }
    if kind in lasting_advice:
        return AgentFailure(kind, f"{said} {lasting_advice[kind]}")
    return AgentFailure(
        kind,
        f"{said} Resume later, or with another agent.",
        transient=True,
        retry_after=_retry_after(headers or {}, error),
    )


def _error_fields(body: object) -> Mapping[str, object]:
    """Find the error in a body, which may wrap it, be it, or be only its message."""
    error = body.get("error", body) if isinstance(body, dict) else body
    return error if isinstance(error, dict) else {"message": error}


def _kind_of(status: int, codes: Sequence[str], reason: str) -> FailureKind:
    for code in codes:
        if code in _STATUS_OF_CODE:
            status = _STATUS_OF_CODE[code]
            break
    complaint = reason.lower() if status == HTTPStatus.BAD_REQUEST else ""
    if (
        status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE
        or any(words in complaint for words in _TOO_LONG_MESSAGES)
        or any(code in _TOO_LONG_CODES for code in codes)
    ):
        return FailureKind.CONTEXT_TOO_LONG
    if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN) or _BAD_KEY_MESSAGE in complaint:
        return FailureKind.AUTH
    if status == HTTPStatus.PAYMENT_REQUIRED or _NO_CREDIT_MESSAGE in complaint:
        return FailureKind.QUOTA
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        return FailureKind.RATE_LIMIT
    if status in _REDIRECTS_AND_CLIENT_ERRORS and status != HTTPStatus.REQUEST_TIMEOUT:
        return FailureKind.BAD_REQUEST
    return FailureKind.SERVER


def _retry_after(headers: Mapping[str, str], error: Mapping[str, object]) -> float | None:
    """Return the seconds that the server asks to be left alone for, if it says."""
    milliseconds = headers.get("retry-after-ms", "")
    if _is_number(milliseconds):
        return float(milliseconds) / 1000
    seconds_or_date = headers.get("retry-after", "")
    for seconds in (seconds_or_date, *_delays_in_body(error)):
        if _is_number(seconds):
            return float(seconds)
    try:
        wait = parsedate_to_datetime(seconds_or_date) - datetime.now(UTC)
    except (ValueError, TypeError):
        return None
    return max(0.0, wait.total_seconds())


def _delays_in_body(error: Mapping[str, object]) -> list[str]:
    """Return the delays that Google puts in an error, such as "7s", each without its unit."""
    hints = error.get("details")
    if not isinstance(hints, list):
        return []
    return [str(hint.get("retryDelay", ""))[:-1] for hint in hints if isinstance(hint, dict)]


def _is_number(text: str) -> bool:
    return text.replace(".", "", 1).isdecimal()


def connection_failure(address: str) -> AgentFailure:
    """Return the failure for a server that could not be reached. It is worth another attempt."""
    message = (
        f"The connection to {address} failed or timed out. "
        "Check that the server is up, then try again."
    )
    return AgentFailure(FailureKind.CONNECTION, message, transient=True)


def stop_failure(reason: str) -> AgentFailure:
    """Return the failure for a reply that ended for any reason but being finished."""
    word = reason.lower()
    if word in _STOPPED_AT_LIMIT:
        message = (
            "The reply hit the model's output limit, so none of it counts. "
            "Try again, or use another model."
        )
        return AgentFailure(FailureKind.OUTPUT_LIMIT, message)
    if word in _STOPPED_BY_REFUSAL:
        message = f"The model declined to answer ({reason}). Use another agent."
        return AgentFailure(FailureKind.REFUSED, message)
    if word == _STOPPED_BY_FULL_CONTEXT:
        message = f"The model ran out of context. {_NEVER_CUT}"
        return AgentFailure(FailureKind.CONTEXT_TOO_LONG, message)
    return AgentFailure(FailureKind.CUT_OFF, f"The model stopped early ({reason}). Try again.")
