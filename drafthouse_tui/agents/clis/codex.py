"""The `codex` backend: OpenAI's Codex CLI. It gives no deltas, so whole messages and its activity are shown."""

import json
import os
import re
import tomllib
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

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
from drafthouse_tui.agents.clis.base import SERVER_NAME, AgentCli, Json, Launch, Login, error_within
from drafthouse_tui.agents.process import Exited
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
    *("shell_tool", "view_image", "hooks", "plugins", "apps", "multi_agent", "image_generation"),
    *("browser_use", "computer_use", "daemon_auto_start", "unbounded_connection_retries"),
)
_SETTINGS: Json = {
    "approval_policy": "never",
    "web_search": "disabled",
    "agents.enabled": False,
    "notify": [],
}
_STATUS = re.compile(r"\b(?:unexpected status|last status:) (\d{3})\b")
_STOPPED = re.compile(r"Incomplete response returned, reason: (\w+)")


class CodexBackend(AgentCli):
    PROGRAM = "codex"
    PACKAGE = "@openai/codex"
    VENDOR = "OpenAI"
    KEY_VARIABLES = ("CODEX_API_KEY", "OPENAI_API_KEY")
    URL_VARIABLE = "OPENAI_BASE_URL"
    HOW_TO_LOG_IN = "To log in, run: codex login"

    @cached_property
    def _config(self) -> Json:
        path = Path(os.environ.get("CODEX_HOME") or "~/.codex").expanduser() / "config.toml"
        try:
            return {} if self.spec.prefix else tomllib.loads(path.read_text(encoding="utf-8"))
        except FileNotFoundError:
            return {}
        except (OSError, ValueError) as error:
            raise InputError(
                f"Codex's own settings in {path} cannot be read ({error}). Mend that file."
            ) from None

    @property
    def _own_provider(self) -> Json | None:
        name = self._config.get("model_provider", "openai")
        try:
            provider = {"name": name, **self._config.get("model_providers", {}).get(name, {})}
        except (AttributeError, TypeError):
            raise InputError(
                "model_provider and model_providers in Codex's own config.toml cannot be read. Mend them."
            ) from None
        return None if name == "openai" or provider.get("requires_openai_auth") else provider

    @cached_property
    def login(self) -> Login:
        if (provider := self._own_provider) is None:
            return super().login
        key = provider.get("env_key")
        named = self.spec.key_variable
        if named and not key:
            raise InputError(
                f"Codex's provider {provider['name']} has no env_key, so it cannot use the key in {named}."
            )
        if named:
            return Login(f"the key in {named}", {str(key): http.read_key(named)})
        return Login(
            f"the key in {key}, as Codex's settings say"
            if key
            else f"your {provider['name']} account"
        )

    def destination(self) -> str:
        provider = self._own_provider or {"base_url": self._config.get("openai_base_url")}
        return (
            http.host_of(url)
            if (url := provider.get("base_url"))
            else provider.get("name") or super().destination()
        )

    def own_login(self) -> str | None:
        status = self.ask("login", "status")
        if status.returncode != 0:
            return None
        return (
            "your ChatGPT plan"
            if "ChatGPT" in status.stdout + status.stderr
            else "the API key that Codex keeps"
        )

    def launch(self, request: Request, folder: Path | None, tools: Sequence[str] | None) -> Launch:
        settings = _SETTINGS | {f"features.{name}": False for name in _FEATURES_OFF}
        # The person's own servers may be able to write.
        servers: Json = {name: {"enabled": False} for name in self._config.get("mcp_servers", {})}
        if tools:
            ours = {
                "command": tools[0],
                "args": tools[1:],
                "required": True,
                "default_tools_approval_mode": "approve",
            }
            servers[f"drafthouse_{SERVER_NAME}" if SERVER_NAME in servers else SERVER_NAME] = ours
        settings["mcp_servers"] = servers
        if self.spec.effort:
            settings["model_reasoning_effort"] = self.spec.effort
        if folder:
            (folder / "system.md").write_text(request.prompt.system, encoding="utf-8")
            settings["model_instructions_file"] = str(folder / "system.md")
        arguments = [
            *_ARGUMENTS,
            *(word for key, value in settings.items() for word in ("-c", f"{key}={_toml(value)}")),
        ]
        arguments += [f"--model={self.spec.model}"] if self.spec.model else []
        return Launch([*arguments, "-"], request.prompt.user if folder else request.prompt.text)

    def reader(self, folder: Path | None) -> "_Reader":
        return _Reader(self)


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_toml(key)} = {_toml(item)}" for key, item in value.items()) + "}"
    return json.dumps(value, ensure_ascii=False)


class _Reader:
    def __init__(self, backend: CodexBackend) -> None:
        self._backend = backend
        self._completed = False

    def read(self, event: Json) -> Iterator[StreamEvent]:
        item = event.get("item") or {}
        match event.get("type"), item.get("type"):
            case "turn.started", _:
                yield Activity("working")
            case "item.completed", "agent_message":
                yield Text(item["text"] + "\n\n")
            case "item.completed", "reasoning":
                yield Thinking(item["text"] + "\n")
            case "error", _:
                # Not fatal in itself: it also announces each reconnection. But some things no retry will mend.
                failure = self._failure(str(event.get("message")))
                if failure.kind in (
                    FailureKind.AUTH,
                    FailureKind.BAD_REQUEST,
                    FailureKind.OUTPUT_LIMIT,
                    FailureKind.REFUSED,
                ):
                    raise failure
                yield Activity(str(event.get("message")))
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
        """Codex's errors have no fields, only its own fixed sentences around the provider's."""
        if stopped := _STOPPED.search(message):
            return http.stop_failure(stopped[1])
        if status := _STATUS.search(message):
            return self._backend.failure(int(status[1]), error_within(message))
        if message.startswith("{"):
            return self._backend.failure(400, error_within(message))
        if "context window" in message:
            return self._backend.failure(413, message)
        if re.search(r"usage limit|[Qq]uota exceeded", message):
            return self._backend.failure(402, message)
        if "stream disconnected" in message:
            return AgentFailure(
                FailureKind.CUT_OFF, f'codex lost the reply: "{message}". Try again.'
            )
        return self._backend.failure(None, message)

    def finish(self, ending: Exited) -> Iterator[StreamEvent]:
        if not self._completed or ending.code != 0:
            raise self._backend.exit_failure(ending)
        yield End()
