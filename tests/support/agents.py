"""Pointing each backend at the loopback server."""

import json
import os
import socket
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.support.reviews import Cli

KEY = "dummy-key-0123456789"
APIS = ["anthropic", "openai", "gemini", "compat", "ollama"]
CLIS = [
    pytest.param(name, marks=pytest.mark.agent_cli) for name in ("claude", "codex", "gemini-cli")
]
CLI_PATH = os.environ.get("DRAFTHOUSE_TEST_CLI_PATH")
MODELS = {
    **dict.fromkeys(["anthropic", "claude"], "claude-opus-5-5"),
    **dict.fromkeys(["openai", "codex"], "gpt-6.3-astra"),
    **dict.fromkeys(["gemini", "gemini-cli"], "gemini-3.8-flash"),
}
_QUIET = (
    "DISABLE_TELEMETRY",
    "DISABLE_AUTOUPDATER",
    "DISABLE_ERROR_REPORTING",
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
)
_CODEX_SETTINGS = """\
model_provider = "loopback"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"

[model_providers.loopback]
name = "loopback"
base_url = "{url}/v1"
env_key = "OPENAI_API_KEY"
wire_api = "responses"
request_max_retries = 1
stream_max_retries = 1
"""


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def failure(result):
    assert (result.code, result.outcome, result.statuses) == (4, "incomplete", {}), result.err
    return result.events("turn_failed")[0]["kind"]


@dataclass
class Seats:
    cli: Cli
    spec: Path
    server: object
    home: Path
    monkeypatch: pytest.MonkeyPatch

    def __post_init__(self):
        url = self.server.url
        addresses = {
            "ANTHROPIC_BASE_URL": url,
            "OPENAI_BASE_URL": f"{url}/v1",
            "GOOGLE_GEMINI_BASE_URL": url,
            "OLLAMA_HOST": url,
        }
        for name, value in (
            dict.fromkeys(["ANTHROPIC_API_KEY", "OPENAI_API_KEY", "GEMINI_API_KEY"], KEY)
            | addresses
        ).items():
            self.monkeypatch.setenv(name, value)

    def configure(self, text):
        write(self.home / "config.toml", text)

    def prepare(self, backend, model=None):
        """The flags that seat this backend."""
        self.server.is_ollama = self.server.is_ollama or backend == "ollama"
        if backend in ("claude", "codex", "gemini-cli"):
            self._allow_clis()
        url = ["--base-url", f"{self.server.url}/v1"] if backend == "compat" else []
        return ["--reviewer", f"{backend}:{model or MODELS.get(backend, 'some-model')}", *url]

    def review(self, backend, *replies, flags=(), model=None):
        self.server.queue(*replies)
        return self.cli(self.spec, *self.prepare(backend, model), "--json", *flags)

    def _allow_clis(self):
        if not CLI_PATH:
            pytest.skip(
                "the real agent CLIs are not installed; .ci/agent-clis installs and isolates them"
            )
        assert [name for _, name in socket.if_nameindex() if _is_up(name)] == ["lo"], (
            "not in a loopback-only network"
        )
        if CLI_PATH in os.environ["PATH"]:
            return
        self.monkeypatch.setenv("PATH", f"{os.environ['PATH']}:{CLI_PATH}")
        for name in _QUIET:
            self.monkeypatch.setenv(name, "1")
        write(self.home.parent / ".codex/config.toml", _CODEX_SETTINGS.format(url=self.server.url))
        write(
            self.home.parent / ".gemini/settings.json",
            json.dumps({"privacy": {"usageStatisticsEnabled": False}}),
        )


def _is_up(interface):
    """A new namespace may list tunnel devices that are down. Only one with a route can carry anything."""
    return interface == "lo" or interface in Path("/proc/self/net/route").read_text()
