"""Implements `codex`: OpenAI's Codex CLI.

It gives no deltas, so whole messages and its activity are shown.
"""

import json
import os
import re
import tomllib
from collections.abc import Iterator, Sequence
from functools import cached_property
from http import HTTPStatus
from pathlib import Path

from drafthouse_tui.agents.addresses import host_of
from drafthouse_tui.agents.api import http
from drafthouse_tui.agents.base import (
    Activity,
    AgentFailure,
    End,
    Request,
    StreamEvent,
    Text,
    Thinking,
)
from drafthouse_tui.agents.clis.base import AgentCli, Json, Launch, Login, error_within
from drafthouse_tui.agents.process import Exited
from drafthouse_tui.agents.workspace import SERVER_NAME
from drafthouse_tui.errors import InputError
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
}
_STATUS = re.compile(r"\b(?:unexpected status|last status:) (\d{3})\b")
_STOPPED = re.compile(r"Incomplete response returned, reason: (\w+)")
_NO_CREDIT = re.compile(r"usage limit|[Qq]uota exceeded")
_NOT_MENDED_BY_RETRY = (
    FailureKind.AUTH,
    FailureKind.BAD_REQUEST,
    FailureKind.OUTPUT_LIMIT,
    FailureKind.REFUSED,
)


class CodexBackend(AgentCli):
    """Runs `codex exec` with its own tools turned off, and reads its stream of JSON."""

    PROGRAM = "codex"
    PACKAGE = "@openai/codex"
    VENDOR = "OpenAI"
    URL_VARIABLE = "OPENAI_BASE_URL"
    HOW_TO_LOG_IN = "To log in, run: codex login"

    @cached_property
    def _config(self) -> Json:
        """Read Codex's own config.toml. Behind a prefix, the one on this machine does not apply."""
        path = Path(os.environ.get("CODEX_HOME") or "~/.codex").expanduser() / "config.toml"
        if self.spec.prefix:
            return {}
        try:
            return tomllib.loads(path.read_text(encoding="utf-8"))
        except FileNotFoundError:
            return {}
        except (OSError, ValueError) as error:
            raise InputError(
                f"Codex's own settings in {path} cannot be read ({error}). Mend that file."
            ) from None

    @property
    def _own_provider(self) -> Json | None:
        """Return the provider that Codex's config chooses, or None if it uses OpenAI's login."""
        name = self._config.get("model_provider", "openai")
        try:
            providers = self._config.get("model_providers", {})
            provider = {"name": name, **providers.get(name, {})}
        except (AttributeError, TypeError):
            raise InputError(
                "model_provider and model_providers in Codex's own config.toml cannot be read. "
                "Mend them."
            ) from None
        if name == "openai" or provider.get("requires_openai_auth"):
            return None
        return provider

    @cached_property
    def login(self) -> Login:
        """Work out who pays. A provider in Codex's own config has its own key or account."""
        provider = self._own_provider
        if provider is None:
            return super().login
        its_variable = provider.get("env_key")
        named = self.spec.key_variable
        if named and not its_variable:
            raise InputError(
                f"Codex's provider {provider['name']} has no env_key, "
                f"so it cannot use the key in {named}."
            )
        if named:
            return Login(f"the key in {named}", {str(its_variable): http.read_key(named)})
        if its_variable:
            return Login(f"the key in {its_variable}, as Codex's settings say")
        return Login(f"your {provider['name']} account")

    def destination(self) -> str:
        """Return the server or the provider that Codex's own config chooses, or else OpenAI."""
        provider = self._own_provider or {"base_url": self._config.get("openai_base_url")}
        if url := provider.get("base_url"):
            return host_of(url)
        return provider.get("name") or super().destination()

    def own_login(self) -> str | None:
        """Ask Codex who pays when it is given no key. None if it is not logged in."""
        status = self.ask("login", "status")
        if status.returncode != 0:
            return None
        if "ChatGPT" in status.stdout + status.stderr:
            return "your ChatGPT plan"
        return "the API key that Codex keeps"

    def launch(self, request: Request, folder: Path | None, tools: Sequence[str] | None) -> Launch:
        """Override Codex's settings on the command line, and put the prompt on stdin.

        The system prompt goes in a file, or, behind a prefix, on stdin with the rest.
        """
        settings = _SETTINGS | {f"features.{name}": False for name in _FEATURES_OFF}
        settings["mcp_servers"] = self._mcp_servers(tools)
        if self.spec.effort:
            settings["model_reasoning_effort"] = self.spec.effort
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
        return Launch([*arguments, "-"], stdin)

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

    def reader(self, folder: Path | None) -> "_Reader":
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
                # This is not fatal in itself: it also announces each reconnection.
                message = str(event.get("message"))
                failure = self._failure(message)
                if failure.kind in _NOT_MENDED_BY_RETRY:
                    raise failure
                yield Activity(message)
            case "turn.failed", _:
                raise self._failure(str(event["error"].get("message")))
            case "turn.completed", _:
                self._completed = True
                counts = event.get("usage") or {}
                yield Usage(
                    input_tokens=counts.get("input_tokens", 0),
                    cached_tokens=counts.get("cached_input_tokens", 0),
                    cache_write_tokens=counts.get("cache_write_input_tokens", 0),
                    output_tokens=counts.get("output_tokens", 0),
                )

    def _failure(self, message: str) -> AgentFailure:
        """Classify an error. Codex's have no fields, only fixed sentences around the provider's."""
        if stopped := _STOPPED.search(message):
            return http.stop_failure(stopped[1])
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
