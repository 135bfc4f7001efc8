"""The `gemini-cli` backend: Google's Gemini CLI."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from drafthouse_tui.agents.api import http
from drafthouse_tui.agents.base import Activity, AgentFailure, End, Request, StreamEvent, Text
from drafthouse_tui.agents.clis.base import SERVER_NAME, AgentCli, Json, Launch, Login, error_within
from drafthouse_tui.agents.process import Exited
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
    # Its own retries take four minutes, and run a cut reply and the next together with no sign. The router retries.
    "general": {"maxAttempts": 1, "enableAutoUpdate": False},
    "hooksConfig": {"enabled": False},
    "skills": {"enabled": False},
    "experimental": {"enableAgents": False},
    "context": {"includeDirectoryTree": False},
}
# It calls a reply that hit the output limit, or was blocked, a success. Only its log has the reason for stopping.
_LOG = "log.json"
_LOG_LOCALLY = {
    "ENABLED": "true",
    "TARGET": "local",
    "LOG_PROMPTS": "false",
    "USE_COLLECTOR": "false",
}
_FINISH_REASONS = re.compile(r'"finish_reasons":\s*\[([^\]]*)\]')
_BY_KEY = "gemini-api-key"
_NOT_LOGGED_IN_EXIT = 41
# It attaches the file that any "@word" names, and has no switch for that. An escaped one it leaves alone.
_AT_NOTE = "In all of this message, each at sign has been written as \\@. In the real text there is no backslash before it.\n"
_REFUSED_ACCOUNT = (
    "Gemini CLI refused this Google account (IneligibleTierError). Google is reported to have closed it to personal "
    "accounts, so logging in again will not help. Use a Gemini API key with the 'gemini' agent, or another agent."
)


class GeminiCliBackend(AgentCli):
    PROGRAM = "gemini"
    PACKAGE = "@google/gemini-cli"
    VENDOR = "Google"
    KEY_VARIABLES = ("GEMINI_API_KEY", "GOOGLE_API_KEY")
    URL_VARIABLE = "GOOGLE_GEMINI_BASE_URL"
    HOW_TO_LOG_IN = "Set GEMINI_API_KEY, or run gemini once and sign in."

    def own_login(self) -> str | None:
        """It has no command for this, so its settings are read. They may hold comments, so not as JSON."""
        path = Path(os.environ.get("GEMINI_CLI_HOME") or Path.home()) / ".gemini" / "settings.json"
        try:
            chosen = re.search(
                r'^[^/\n]*?"selectedType"\s*:\s*"([\w-]+)"',
                path.read_text(errors="replace"),
                re.MULTILINE,
            )
        except OSError:
            return None
        if chosen is None or (
            chosen[1] == _BY_KEY and any(map(os.environ.get, self.KEY_VARIABLES))
        ):
            return None
        payers = {
            _BY_KEY: "the API key that Gemini CLI keeps",
            "oauth-personal": "your Google account",
        }
        return payers.get(chosen[1], f"your {chosen[1]} account")

    def launch(self, request: Request, folder: Path | None, tools: Sequence[str] | None) -> Launch:
        arguments = [
            "--output-format=stream-json",
            f"--model={self.spec.model}",
            "--extensions=none",
        ]
        arguments += [
            "--approval-mode=default",
            f"--allowed-mcp-server-names={SERVER_NAME if tools else 'none'}",
        ]
        text = request.prompt.user if folder else request.prompt.text
        if "@" in text:
            text = text.replace("@", "\\@") + "\n" + _AT_NOTE
            if request.toolbox:
                request.toolbox.rewrite = _unescaped
        if folder is None:
            return Launch([*arguments, "--skip-trust"], text)
        settings = _SETTINGS | (
            {"security": {"auth": {"selectedType": _BY_KEY}}} if _uses_key(self.login) else {}
        )
        if tools:
            settings["mcpServers"] = {SERVER_NAME: {"command": tools[0], "args": tools[1:]}}
        (folder / "run" / ".gemini").mkdir()
        files = {
            "run/.gemini/settings.json": json.dumps(settings),
            "policy.toml": _POLICY,
            "system.md": request.prompt.system,
        }
        for name, content in files.items():
            (folder / name).write_text(content, encoding="utf-8")
        variables = {
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
            "GEMINI_SYSTEM_MD": str(folder / "system.md"),
            "NO_BROWSER": "true",
        }
        variables |= {f"GEMINI_TELEMETRY_{name}": value for name, value in _LOG_LOCALLY.items()}
        variables["GEMINI_TELEMETRY_OUTFILE"] = str(folder / _LOG)
        return Launch([*arguments, "--policy=../policy.toml"], text, variables)

    def reader(self, folder: Path | None) -> "_Reader":
        return _Reader(self, folder / _LOG if folder else None)


def _uses_key(login: Login) -> bool:
    return any(login.variables.values())


def _unescaped(text: str) -> str:
    return text.replace("\\@", "@")


class _Reader:
    def __init__(self, backend: GeminiCliBackend, log: Path | None) -> None:
        self._log = log
        self._backend = backend
        self._result: Json | None = None
        self._problem = ""
        self._held = ""
        self._ending = ""

    def read(self, event: Json) -> Iterator[StreamEvent]:
        match event.get("type"):
            case "init":
                yield Activity("working")
            case "message" if event.get("role") == "assistant":
                self._ending = (self._ending + event["content"])[-1000:]
                text = self._held + event["content"]
                self._held = "\\" if text.endswith("\\") else ""
                yield Text(_unescaped(text.removesuffix(self._held)))
            case "tool_use":
                yield Text("\n")
            case "error":
                self._problem = str(event.get("message"))
                yield Activity(self._problem)
            case "result":
                self._result = event
                counts = event.get("stats") or {}
                sent = counts.get("input_tokens", 0)
                # Its output count leaves out thoughts, which are billed as output.
                received = max(counts.get("output_tokens", 0), counts.get("total_tokens", 0) - sent)
                yield Usage(
                    input_tokens=sent, cached_tokens=counts.get("cached", 0), output_tokens=received
                )

    def finish(self, ending: Exited) -> Iterator[StreamEvent]:
        result = self._result or {}
        # It can exit 0 after an error, and call a run that it gave up on a success.
        if result.get("status") == "success" and ending.code == 0 and not self._problem:
            self._check_log()
            yield from (Text(self._held), End())
            return
        error = result.get("error") or {}
        message = str(error.get("message") or self._problem)
        if "IneligibleTierError" in ending.stderr_tail + str(error):
            raise AgentFailure(FailureKind.AUTH, _REFUSED_ACCOUNT)
        if ending.code == _NOT_LOGGED_IN_EXIT:
            raise self._backend.failure(401, message or ending.last_words)
        if not message:
            raise self._backend.exit_failure(ending)
        retried = self._log is None
        if "without a finish reason" in message:
            raise AgentFailure(
                FailureKind.CUT_OFF, f'gemini lost the reply: "{message}"', transient=not retried
            )
        # The status is a field of the error that it prints, and mostly also its exit code, modulo 256.
        printed = re.findall(r"^  (?:status|code): ([45]\d\d),?$", ending.stderr_tail, re.MULTILINE)
        status = (
            int(printed[-1])
            if printed
            else ending.code + 256
            if 400 <= ending.code + 256 < 512
            else None
        )
        raise self._backend.failure(status, error_within(message), retried=retried)

    def _check_log(self) -> None:
        if self._log is None:
            # Out of reach. The only sign left is that the reply ends as it was told to.
            if not re.search(r"SIGNAL\b[^\n]*\s*$|\}[`\s]*$", self._ending):
                raise AgentFailure(
                    FailureKind.CUT_OFF,
                    "The reply has no closing SIGNAL line, so it may be cut short.",
                )
            return
        logged = (
            _FINISH_REASONS.findall(self._log.read_text(errors="replace"))
            if self._log.exists()
            else []
        )
        reasons = re.findall(r"\w+", " ".join(logged))
        if not reasons:
            raise AgentFailure(
                FailureKind.CUT_OFF,
                "gemini did not log why its reply ended, so it may be cut short.",
            )
        if early := [reason for reason in reasons if reason.lower() not in ("stop", "tool_call")]:
            raise http.stop_failure(early[-1])
