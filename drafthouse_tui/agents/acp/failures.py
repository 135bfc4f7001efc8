"""Turns an agent's errors and stop reasons into failures that name the cause and the way out."""

import json
from http import HTTPStatus

from acp import RequestError

from drafthouse_tui.agents import server_errors
from drafthouse_tui.agents.base import AgentFailure
from drafthouse_tui.models import FailureKind
from drafthouse_tui.text import one_line

_LOGIN_REQUIRED = -32000
_STATUS_OF_CODE = {-32003: HTTPStatus.PAYMENT_REQUIRED, -32004: HTTPStatus.SERVICE_UNAVAILABLE}
# Gemini CLI gives its server's status as the error's code.
_HTTP_ERRORS = range(400, 600)
_LONGEST_ERROR = 600


def error_failure(error: RequestError, program: str) -> AgentFailure:
    """Return the failure for an error with which the agent answered a request."""
    said = _words_of(error)
    if error.code == _LOGIN_REQUIRED:
        # The protocol's own way to log in may open a browser, or wait for the terminal.
        message = f'{program} needs a login: "{said}". Run it yourself and log in, then resume.'
        return AgentFailure(FailureKind.AUTH, message)
    status = error.code if error.code in _HTTP_ERRORS else _STATUS_OF_CODE.get(error.code)
    if status:
        return server_failure(status, said, program)
    # With no status, the words may still tell of a spec that is too long, or of a bad key.
    kind = server_errors.status_failure(HTTPStatus.BAD_REQUEST, said, program).kind
    if kind is not FailureKind.BAD_REQUEST:
        return server_failure(HTTPStatus.BAD_REQUEST, said, program)
    message = f'{program} gave up: "{said}". Check that it works by itself, then resume.'
    return AgentFailure(FailureKind.PROCESS, message)


def server_failure(status: int, body: object, program: str) -> AgentFailure:
    """Return the failure for an error of the agent's server. The agent has done its own retries."""
    failure = server_errors.status_failure(status, body, f"the login of {program}")
    return AgentFailure(failure.kind, str(failure))


def stop_failure(reason: str, program: str) -> AgentFailure:
    """Return the failure for any stop reason but `end_turn`."""
    if reason == "max_turn_requests":
        message = f"{program} reached its own limit on steps in a turn. Raise that, or try again."
        return AgentFailure(FailureKind.CUT_OFF, message)
    if reason == "cancelled":
        return AgentFailure(FailureKind.CUT_OFF, f"{program} cancelled its own turn. Try again.")
    return server_errors.stop_failure(reason)


def _words_of(error: RequestError) -> str:
    """Return an error's message, with any details. Often the message is only "Internal error"."""
    details = error.data
    if isinstance(details, dict):
        details = details.get("details") or details.get("message")
    if details and not isinstance(details, str):
        details = json.dumps(details)
    return one_line(f"{error}: {details}" if details else str(error), _LONGEST_ERROR)
