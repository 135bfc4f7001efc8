"""Implements `codex`: OpenAI's Codex CLI.

It gives no deltas, so whole messages and its activity are shown.
"""

import json
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from http import HTTPStatus
from pathlib import Path

from drafthouse_tui.agents import server_errors
from drafthouse_tui.agents.base import (
    Activity,
    AgentFailure,
    End,
    Request,
    StreamEvent,
    Text,
    Thinking,
)
from drafthouse_tui.agents.clis.base import AgentCli, Launch, error_within
from drafthouse_tui.agents.clis.routes import codex, codex_settings
from drafthouse_tui.agents.clis.routes.route import Json, Route
from drafthouse_tui.agents.process import Exited
from drafthouse_tui.agents.workspace import SERVER_NAME
from drafthouse_tui.models import FailureKind, Usage

_ARGUMENTS = (
    "exec",
    "--json",
    "--ephemeral",
    "--skip-git-repo-check",
    "--ignore-rules",
    "--sandbox",
    "read-only",
)
# A read-only sandbox still runs commands. With these off, the only tools left are ours.
_FEATURES_OFF = (
    "shell_tool",
    "view_image",
    "hooks",
    "plugins",
    "apps",
    "multi_agent",
    "multi_agent_v2",
    "image_generation",
    "browser_use",
    "computer_use",
    "daemon_auto_start",
    "unbounded_connection_retries",
)
_SETTINGS: Json = {
    "approval_policy": "never",
    "web_search": "disabled",
    "agents.enabled": False,
    "notify": [],
    # Its logs can hold the prompt, and always hold what the tools read.
    "otel.log_user_prompt": False,
    "otel.exporter": "none",
}
# It prints nothing while the model works. This has it log, on stderr, each event that it receives.
_VARIABLES = {"RUST_LOG": "error,codex_api::sse=trace"}
# Codex's own default for the newest of these is low, which is little for a review.
_OPENAI_REASONING_MODEL = re.compile(r"gpt-[5-9]")
_DEFAULT_EFFORT = "medium"
_NEAREST_EFFORT = {"none": "low", "minimal": "low"}
_SUMMARY = "model_reasoning_summary"
_STATUS = re.compile(r"\b(?:unexpected status|last status:) (\d{3})\b")
_STOPPED = re.compile(r"Incomplete response returned, reason: (\w+)")
_NO_CREDIT = re.compile(r"usage limit|[Qq]uota exceeded")
# After these it would pay for the same reply five times more.
_NOT_MENDED_BY_RETRY = (FailureKind.OUTPUT_LIMIT, FailureKind.REFUSED)


class CodexBackend(AgentCli):
    """Runs `codex exec` with its own tools turned off, and reads its stream of JSON."""

    PROGRAM = "codex"
    PACKAGE = "@openai/codex"
    HOW_TO_LOG_IN = codex.HOW_TO_LOG_IN
    SIGNS_OF_LIFE = re.compile(r"^.*\b(TRACE|DEBUG)\b.* codex_api::sse.*\n?", re.MULTILINE)

    asks_for_summaries = True
    """It is False once a server has refused to summarise the model's reasoning."""

    @cached_property
    def _config(self) -> Json:
        """Read Codex's own config. Behind a prefix, the one on this machine does not apply."""
        return {} if self.spec.prefix else codex_settings.read_config()

    def own_route(self) -> Route:
        """Return the route that Codex's config and the environment lead to."""
        return codex.codex_route(self.spec, self._config)

    def launch(self, request: Request, folder: Path | None, tools: Sequence[str] | None) -> Launch:
        """Override Codex's settings on the command line, and put the prompt on stdin.

        The system prompt goes in a file, or, behind a prefix, on stdin with the rest.
        """
        settings = _SETTINGS | {f"features.{name}": False for name in _FEATURES_OFF}
        settings["mcp_servers"] = self._mcp_servers(tools)
        settings |= self.route.settings
        if effort := self._effort():
            settings["model_reasoning_effort"] = effort
        if not self.asks_for_summaries:
            settings[_SUMMARY] = "none"
        elif _SUMMARY not in self._config:
            settings[_SUMMARY] = "auto"
        if folder:
            system_file = folder / "system.md"
            system_file.write_text(request.prompt.system, encoding="utf-8")
            settings["model_instructions_file"] = str(system_file)
        arguments = list(_ARGUMENTS)
        for key, value in settings.items():
            arguments += ["-c", f"{key}={_toml(value)}"]
        if self.spec.model:
            arguments.append(f"--model={self.spec.model}")
        stdin = request.prompt.user if folder else request.prompt.text
        return Launch([*arguments, "-"], stdin, _VARIABLES)

    def _effort(self) -> str | None:
        """Return the effort to ask for, or None to leave it to Codex's own config."""
        model = self.spec.model or self._config.get("model")
        effort = self.spec.effort
        if model and not _OPENAI_REASONING_MODEL.match(model):
            return effort
        if effort:
            return _NEAREST_EFFORT.get(effort, effort)
        # Behind a prefix it may have a config that cannot be seen from here.
        if self.spec.prefix or "model_reasoning_effort" in self._config:
            return None
        return _DEFAULT_EFFORT

    def _mcp_servers(self, tools: Sequence[str] | None) -> Json:
        """Add our server, and turn off the person's own, which may be able to write."""
        servers: Json = {name: {"enabled": False} for name in self._config.get("mcp_servers", {})}
        if tools:
            our_name = f"drafthouse_{SERVER_NAME}" if SERVER_NAME in servers else SERVER_NAME
            servers[our_name] = {
                "command": tools[0],
                "args": tools[1:],
                "required": True,
                "default_tools_approval_mode": "approve",
            }
        return servers

    def reader(self, request: Request, folder: Path | None) -> "_Reader":
        """Return a new reader for one run."""
        return _Reader(self)


def _toml(value: object) -> str:
    """Write a value as inline TOML, which is the same as JSON for all but a table."""
    if isinstance(value, dict):
        pairs = [f"{_toml(key)} = {_toml(item)}" for key, item in value.items()]
        return "{" + ", ".join(pairs) + "}"
    return json.dumps(value, ensure_ascii=False)


class _Reader:
    """Turns Codex's events into ours."""

    def __init__(self, backend: CodexBackend) -> None:
        self._backend = backend
        self._completed = False
        self._asked_for_summaries = backend.asks_for_summaries

    def read(self, event: Json) -> Iterator[StreamEvent]:
        """Yield what one line of Codex's output means."""
        item = event.get("item") or {}
        match event.get("type"), item.get("type"):
            case "turn.started", _:
                yield Activity("working")
            case "item.completed", "agent_message":
                yield Text(item["text"] + "\n\n")
            case "item.completed", "reasoning":
                yield Thinking(item["text"] + "\n")
            case "error", _:
                # This is not fatal in itself. It also announces each reconnection, and those
                # include a WebSocket that was refused, after which it goes on over HTTP.
                message = str(event.get("message"))
                failure = self._failure(message)
                if failure.kind in _NOT_MENDED_BY_RETRY:
                    raise failure
                yield Activity(message)
            case "turn.failed", _:
                raise self._final_failure(str(event["error"].get("message")))
            case "turn.completed", _:
                self._completed = True
                counts = event.get("usage") or {}
                yield Usage(
                    input_tokens=counts.get("input_tokens", 0),
                    cached_tokens=counts.get("cached_input_tokens", 0),
                    cache_write_tokens=counts.get("cache_write_input_tokens", 0),
                    output_tokens=counts.get("output_tokens", 0),
                )

    def _final_failure(self, message: str) -> AgentFailure:
        """Return the failure of the turn, which is worth a retry if only summaries were refused."""
        failure = self._failure(message)
        blames_summaries = failure.kind is FailureKind.BAD_REQUEST and "summar" in message
        if blames_summaries and self._asked_for_summaries:
            self._backend.asks_for_summaries = False
            return AgentFailure(failure.kind, str(failure), transient=True, retry_after=0)
        return failure

    def _failure(self, message: str) -> AgentFailure:
        """Classify an error. Codex's have no fields, only fixed sentences around the provider's."""
        if stopped := _STOPPED.search(message):
            return server_errors.stop_failure(stopped[1])
        if status := _STATUS.search(message):
            return self._backend.failure(int(status[1]), error_within(message))
        if message.startswith("{"):
            return self._backend.failure(HTTPStatus.BAD_REQUEST, error_within(message))
        if "context window" in message:
            return self._backend.failure(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, message)
        if _NO_CREDIT.search(message):
            return self._backend.failure(HTTPStatus.PAYMENT_REQUIRED, message)
        if "stream disconnected" in message:
            return AgentFailure(
                FailureKind.CUT_OFF, f'codex lost the reply: "{message}". Try again.'
            )
        return self._backend.failure(None, message)

    def finish(self, ending: Exited) -> Iterator[StreamEvent]:
        """Yield the end of a whole reply, or raise `AgentFailure` if there was none."""
        if not self._completed or ending.code != 0:
            raise self._backend.exit_failure(ending)
        yield End()
