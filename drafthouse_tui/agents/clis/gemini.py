"""Implements `gemini-cli`: Google's Gemini CLI."""

import json
import re
from collections.abc import Iterator, Sequence
from http import HTTPStatus
from pathlib import Path

from drafthouse_tui.agents import server_errors
from drafthouse_tui.agents.base import (
    Activity,
    AgentFailure,
    End,
    Request,
    Reset,
    StreamEvent,
    Text,
)
from drafthouse_tui.agents.clis.base import AgentCli, Launch, error_within
from drafthouse_tui.agents.clis.routes import gemini
from drafthouse_tui.agents.clis.routes.route import Json, Route
from drafthouse_tui.agents.endings import (
    ENDING_WORDS,
    Ending,
    ending_for,
    is_closed,
    with_end_asked_for,
)
from drafthouse_tui.agents.process import Exited
from drafthouse_tui.agents.workspace import SERVER_NAME
from drafthouse_tui.models import FailureKind, Usage

# Plan mode is not read-only when headless. A policy is: it leaves no tool but ours.
_POLICY = f"""\
[[rule]]
toolName = "*"
decision = "deny"
priority = 900

[[rule]]
mcpName = "{SERVER_NAME}"
toolName = "*"
decision = "allow"
priority = 950
"""
_SETTINGS: Json = {
    # Its own retries take four minutes, and run a cut reply and the next together with no sign.
    # The router retries instead.
    "general": {"maxAttempts": 1, "enableAutoUpdate": False},
    "hooksConfig": {"enabled": False},
    "skills": {"enabled": False},
    "experimental": {"enableAgents": False},
    "context": {"includeDirectoryTree": False, "loadMemoryFromIncludeDirectories": False},
    # It would run these to find the person's own tools, whatever the policy says.
    "tools": {"discoveryCommand": ""},
    "mcp": {"serverCommand": ""},
}
# It calls a reply that hit the output limit, or was blocked, a success. Only its log has the reason
# for stopping.
_LOG = "log.json"
_VARIABLES = {
    "GEMINI_CLI_TRUST_WORKSPACE": "true",
    "NO_BROWSER": "true",
    "GEMINI_TELEMETRY_ENABLED": "true",
    "GEMINI_TELEMETRY_TARGET": "local",
    "GEMINI_TELEMETRY_LOG_PROMPTS": "false",
    "GEMINI_TELEMETRY_USE_COLLECTOR": "false",
}
# It prints nothing while the model thinks. This has Node log, on stderr, each read from a socket.
_LIFE_VARIABLES = {"NODE_DEBUG": "net"}
_FINISH_REASONS = re.compile(r'"finish_reasons":\s*\[([^\]]*)\]')
_FINISHED = ("stop", "tool_call")

_NOT_LOGGED_IN_EXIT = 41
# The HTTP status, as a field of the error object that it prints.
_PRINTED_STATUS = re.compile(r"^  (?:status|code): ([45]\d\d),?$", re.MULTILINE)
_EXIT_CODES = 256

# It attaches the file that any "@word" names, and has no switch for that. An escaped one it leaves
# alone.
_AT_NOTE = (
    "In all of this message, each at sign has been written as \\@. "
    "In the real text there is no backslash before it.\n"
)
_REFUSED_ACCOUNT = (
    "Gemini CLI refused this Google account (IneligibleTierError). Google is reported to have "
    "closed it to personal accounts, so logging in again will not help. Use a Gemini API key with "
    "the 'gemini' agent, or another agent."
)


class GeminiCliBackend(AgentCli):
    """Runs Gemini CLI under a policy that allows only our tools, and reads its stream of JSON."""

    PROGRAM = "gemini"
    PACKAGE = "@google/gemini-cli"
    URL_VARIABLE = gemini.URL_VARIABLE
    HOW_TO_LOG_IN = gemini.HOW_TO_LOG_IN
    # An entry goes on over the lines that are indented, or that close a bracket.
    SIGNS_OF_LIFE = re.compile(r"^NET \d+: .*(\n[ \]}].*)*\n?", re.MULTILINE)

    def own_route(self) -> Route:
        """Return the route that Gemini CLI's settings and the environment lead to."""
        return gemini.gemini_route(self.spec)

    def launch(self, request: Request, folder: Path | None, tools: Sequence[str] | None) -> Launch:
        """Put the prompt on stdin, with its at signs escaped, and the rest in files.

        Behind a prefix there are no files, so the system prompt goes on stdin too.
        """
        allowed_server = SERVER_NAME if tools else "none"
        arguments = [
            "--output-format=stream-json",
            f"--model={self.spec.model}",
            "--extensions=none",
            "--approval-mode=default",
            f"--allowed-mcp-server-names={allowed_server}",
        ]
        if folder:
            text = request.prompt.user
        else:
            text = with_end_asked_for(request.prompt.text, ending_for(request))
        if "@" in text:
            text = text.replace("@", "\\@") + "\n" + _AT_NOTE
            if request.toolbox:
                request.toolbox.rewrite = _unescaped
        if folder is None:
            return Launch([*arguments, "--skip-trust"], text, _LIFE_VARIABLES)
        self._write_files(folder, request.prompt.system, tools)
        variables = {
            **_VARIABLES,
            **_LIFE_VARIABLES,
            "GEMINI_SYSTEM_MD": str(folder / "system.md"),
            "GEMINI_TELEMETRY_OUTFILE": str(folder / _LOG),
        }
        return Launch([*arguments, "--policy=../policy.toml"], text, variables)

    def _write_files(self, folder: Path, system_prompt: str, tools: Sequence[str] | None) -> None:
        """Write the settings, the policy and the system prompt for one run."""
        settings = _SETTINGS | self.route.settings
        if tools:
            settings["mcpServers"] = {SERVER_NAME: {"command": tools[0], "args": tools[1:]}}
        (folder / "run" / ".gemini").mkdir()
        files = {
            "run/.gemini/settings.json": json.dumps(settings),
            # This ends its search for a .env, which could undo the route.
            "run/.gemini/.env": "",
            "policy.toml": _POLICY,
            "system.md": system_prompt,
        }
        for name, content in files.items():
            (folder / name).write_text(content, encoding="utf-8")

    def reader(self, request: Request, folder: Path | None) -> "_Reader":
        """Return a new reader for one run, which checks the log if that is within reach."""
        return _Reader(self, request, folder / _LOG if folder else None)


def _unescaped(text: str) -> str:
    return text.replace("\\@", "@")


class _Reader:
    """Turns Gemini CLI's events into ours. `log` is None behind a prefix."""

    def __init__(self, backend: GeminiCliBackend, request: Request, log: Path | None) -> None:
        self._request = request
        self._log = log
        self._backend = backend
        self._result: Json | None = None
        self._problem = ""
        self._pending_backslash = ""
        """One that ended a delta, and may turn out to escape an at sign."""
        self._text = ""

    def read(self, event: Json) -> Iterator[StreamEvent]:
        """Yield what one line of Gemini CLI's output means."""
        match event.get("type"):
            case "init":
                yield Activity("working")
            case "message" if event.get("role") == "assistant":
                self._text += event["content"]
                text = self._pending_backslash + event["content"]
                self._pending_backslash = "\\" if text.endswith("\\") else ""
                yield Text(_unescaped(text.removesuffix(self._pending_backslash)))
            case "tool_use":
                yield Text("\n")
            case "error":
                self._problem = str(event.get("message"))
                yield Activity(self._problem)
            case "result":
                self._result = event
                yield _usage(event.get("stats") or {})

    def finish(self, ending: Exited) -> Iterator[StreamEvent]:
        """Yield the end of a whole reply, or raise `AgentFailure` if there was none."""
        result = self._result or {}
        # It can exit 0 after an error, and call a run that it gave up on a success.
        if result.get("status") != "success" or ending.code != 0 or self._problem:
            raise self._failure(result.get("error") or {}, ending)
        yield Text(self._pending_backslash)
        if self._log is None:
            yield from self._require_closed_text()
        else:
            _require_finish_in_log(self._log)
        yield End()

    def _require_closed_text(self) -> Iterator[StreamEvent]:
        """With the log out of reach, the only sign is that the reply ends as it was told to."""
        text = _unescaped(self._text)
        ending = ending_for(self._request)
        if not is_closed(text, ending):
            raise AgentFailure(
                FailureKind.CUT_OFF,
                f"The reply does not end with {ENDING_WORDS[ending]}, so it may be cut short.",
            )
        if ending is Ending.END_MARK:
            # The mark is no part of the reply.
            yield Reset("")
            yield Text(text.rstrip().rpartition("\n")[0])

    def _failure(self, error: Json, ending: Exited) -> AgentFailure:
        message = str(error.get("message") or self._problem)
        if "IneligibleTierError" in ending.stderr_tail + str(error):
            return AgentFailure(FailureKind.AUTH, _REFUSED_ACCOUNT)
        if ending.code == _NOT_LOGGED_IN_EXIT:
            return self._backend.failure(HTTPStatus.UNAUTHORIZED, message or ending.last_stderr)
        if not message:
            return self._backend.exit_failure(ending)
        # Behind a prefix it lacks our settings, and so has done its own retrying.
        retried = self._log is None
        if "without a finish reason" in message:
            return AgentFailure(
                FailureKind.CUT_OFF, f'gemini lost the reply: "{message}"', transient=not retried
            )
        return self._backend.failure(_http_status(ending), error_within(message), retried=retried)


def _usage(counts: Json) -> Usage:
    sent = counts.get("input_tokens", 0)
    # Its output count leaves out thoughts, which are billed as output.
    received = max(counts.get("output_tokens", 0), counts.get("total_tokens", 0) - sent)
    return Usage(input_tokens=sent, cached_tokens=counts.get("cached", 0), output_tokens=received)


def _http_status(ending: Exited) -> int | None:
    """Find the status of the error that ended a run: printed, or as its exit code, modulo 256."""
    if printed := _PRINTED_STATUS.findall(ending.stderr_tail):
        return int(printed[-1])
    status = ending.code + _EXIT_CODES
    return status if HTTPStatus.BAD_REQUEST <= status < 2 * _EXIT_CODES else None


def _require_finish_in_log(log: Path) -> None:
    """Raise `AgentFailure` unless the log says that every request of the run ended well."""
    text = log.read_text(errors="replace") if log.exists() else ""
    logged = " ".join(_FINISH_REASONS.findall(text))
    reasons = re.findall(r"\w+", logged)
    if not reasons:
        raise AgentFailure(
            FailureKind.CUT_OFF, "gemini did not log why its reply ended, so it may be cut short."
        )
    early = [reason for reason in reasons if reason.lower() not in _FINISHED]
    if early:
        raise server_errors.stop_failure(early[-1])
