"""Says what a server's errors and its reasons for stopping mean."""

import re
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from http import HTTPStatus

from drafthouse_tui.agents.base import AgentFailure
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
_DAILY_QUOTA = "daily_quota"
# These codes say more than the status that they come with.
_STATUS_OF_CODE = {
    "rate_limit_error": HTTPStatus.TOO_MANY_REQUESTS,
    "rate_limit_exceeded": HTTPStatus.TOO_MANY_REQUESTS,
    "insufficient_quota": HTTPStatus.PAYMENT_REQUIRED,
    "billing_error": HTTPStatus.PAYMENT_REQUIRED,
    _DAILY_QUOTA: HTTPStatus.PAYMENT_REQUIRED,
    "authentication_error": HTTPStatus.UNAUTHORIZED,
}
# Inside a stream there is no status to say that asking again would get the same answer.
_LASTING_CODES = ("invalid_request_error", "data_residency_mismatch")
_POLICY_CODES = ("invalid_prompt", "bio_policy", "misalignment_policy_violation", "content_filter")
_SPEND_LIMIT_ENDING = "spend_limit_reached"
_FAULTS_OF_A_REQUEST = (
    HTTPStatus.BAD_REQUEST,
    HTTPStatus.PAYMENT_REQUIRED,
    HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
    HTTPStatus.UNPROCESSABLE_ENTITY,
)
_LASTING_ADVICE = {
    FailureKind.CONTEXT_TOO_LONG: _NEVER_CUT,
    FailureKind.AUTH: "Check {credentials}.",
    FailureKind.QUOTA: "Resume once there is credit or quota again, or resume with another agent.",
    FailureKind.REFUSED: "Use another agent.",
    FailureKind.BAD_REQUEST: (
        "Check the agent's model (AGENT:MODEL, or model in the config), and its address."
    ),
}
_WAIT_IN_WORDS = re.compile(r"(?:again|retry) in (?:(\d+)m(?!s))? ?(\d+(?:\.\d+)?) ?(ms|s)", re.I)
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
_STOPPED_BY_FULL_CONTEXT = ("model_context_window_exceeded", "model_length")


class Rejection(AgentFailure):
    """Ends a request that the server turned away for something in it, before any work was done."""

    def __init__(self, kind: FailureKind, said: str, advice: str, parameter: object) -> None:
        """Take the sentence that gives the server's status and words, and the field it blames."""
        super().__init__(kind, f"{said} {advice}")
        self.said = said
        self._parameter = parameter or ""

    def mentions(self, pattern: str) -> bool:
        """Return whether a regular expression is found in that sentence, or in the field's name."""
        return re.search(pattern, f"{self.said} {self._parameter}", re.IGNORECASE) is not None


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
    headers = headers or {}
    kind = _kind_of(status, _codes_in(error), reason)
    if kind not in _LASTING_ADVICE:
        return AgentFailure(
            kind,
            f"{said} Resume later, or with another agent.",
            transient=headers.get("x-should-retry") != "false",
            retry_after=_retry_after(headers, error),
        )
    advice = _LASTING_ADVICE[kind].format(credentials=credentials)
    if status in _FAULTS_OF_A_REQUEST:
        return Rejection(kind, said, advice, error.get("param"))
    return AgentFailure(kind, f"{said} {advice}")


def _codes_in(error: Mapping[str, object]) -> list[str]:
    """Return every code that an error gives for its cause, the most exact first."""
    codes = [error.get("code"), error.get("type")]
    details = error.get("details")
    if isinstance(details, dict):
        codes.insert(0, details.get("error_code"))
    # Google names the quota that was hit, and suggests a wait of seconds even for a day's.
    if isinstance(details, list) and "PerDay" in str(details):
        codes.insert(0, _DAILY_QUOTA)
    return [str(code) for code in codes if code]


def _error_fields(body: object) -> Mapping[str, object]:
    """Find the error in a body, which may wrap it, be it, or be only its message."""
    error = body.get("error", body) if isinstance(body, dict) else body
    if isinstance(error, dict) and "message" not in error:
        # Servers built on FastAPI say it all under "detail".
        return error | {"message": error.get("detail")}
    return error if isinstance(error, dict) else {"message": error}


def _status_meant(status: int, codes: Sequence[str]) -> int:
    for code in codes:
        if code.endswith(_SPEND_LIMIT_ENDING):
            return HTTPStatus.PAYMENT_REQUIRED
        if code in _STATUS_OF_CODE:
            return _STATUS_OF_CODE[code]
        if status == IN_STREAM and code in _LASTING_CODES:
            return HTTPStatus.BAD_REQUEST
        # A gateway that has already begun its stream gives the status as the code.
        if status == IN_STREAM and re.fullmatch(r"[45]\d\d", code):
            return int(code)
    return status


def _kind_of(status: int, codes: Sequence[str], reason: str) -> FailureKind:
    if any(code in _POLICY_CODES for code in codes):
        return FailureKind.REFUSED
    status = _status_meant(status, codes)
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
        return _wait_in_words(str(error.get("message")))
    return max(0.0, wait.total_seconds())


def _wait_in_words(message: str) -> float | None:
    """Return the seconds in "try again in 1m11.5s" and the like. A stream has no headers left."""
    found = _WAIT_IN_WORDS.search(message)
    if found is None:
        return None
    minutes, number, unit = found.groups()
    seconds = float(number) / 1000 if unit.lower() == "ms" else float(number)
    return int(minutes or 0) * 60 + seconds


def _delays_in_body(error: Mapping[str, object]) -> list[str]:
    """Return the delays that Google puts in an error, such as "7s", each without its unit."""
    hints = error.get("details")
    if not isinstance(hints, list):
        return []
    return [str(hint.get("retryDelay", ""))[:-1] for hint in hints if isinstance(hint, dict)]


def _is_number(text: str) -> bool:
    return text.replace(".", "", 1).isdecimal()


def stop_failure(reason: str, detail: str = "") -> AgentFailure:
    """Return the failure for a reply that ended for any reason but being finished.

    `detail` is whatever else the server said of it.
    """
    word = reason.lower()
    said = f"{reason}: {detail.strip()[:_LONGEST_REASON]}" if detail else reason
    if word in _STOPPED_AT_LIMIT:
        message = (
            "The reply, with any thinking, hit the output limit, so none of it counts. In the "
            "agent's config, raise max_tokens if it takes that, or lower effort. Then resume."
        )
        return AgentFailure(FailureKind.OUTPUT_LIMIT, message)
    if word in _STOPPED_BY_REFUSAL:
        message = f"The model declined to answer ({said}). Use another agent."
        return AgentFailure(FailureKind.REFUSED, message)
    if word in _STOPPED_BY_FULL_CONTEXT:
        message = f"The model ran out of context. {_NEVER_CUT}"
        return AgentFailure(FailureKind.CONTEXT_TOO_LONG, message)
    return AgentFailure(FailureKind.CUT_OFF, f"The model stopped early ({said}). Try again.")
