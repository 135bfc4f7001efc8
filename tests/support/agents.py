"""Points each backend at the loopback server, with a dummy key."""

import json
import os
import socket
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import pytest

from drafthouse_tui.agents.acp.opencode.settings import mark_as_installed
from tests.support.acp_agents import model_agent_command
from tests.support.model_server import ModelServer, Reply
from tests.support.reviews import Cli

KEY = "dummy-key-0123456789"


class Vendor(NamedTuple):
    """Says how a vendor's backend is pointed at the loopback server."""

    key_variable: str
    url_variable: str
    path: str = ""


# A key is only ever set together with its address, so that no test can reach the real vendor.
VENDORS = {
    "anthropic": Vendor("ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL"),
    "openai": Vendor("OPENAI_API_KEY", "OPENAI_BASE_URL", path="/v1"),
    "gemini": Vendor("GEMINI_API_KEY", "GOOGLE_GEMINI_BASE_URL"),
}
APIS = [*VENDORS, "compat", "ollama"]
_CLI_NAMES = ("claude", "codex", "gemini-cli")
CLIS = [pytest.param(name, marks=pytest.mark.agent_cli) for name in _CLI_NAMES]
ACP_AGENTS = ["acp", pytest.param("opencode", marks=pytest.mark.agent_cli)]
CLI_PATH = os.environ.get("DRAFTHOUSE_TEST_CLI_PATH")
MODELS = {
    **dict.fromkeys(["anthropic", "claude"], "claude-opus-5-5"),
    **dict.fromkeys(["openai", "codex"], "gpt-6.3-astra"),
    **dict.fromkeys(["gemini", "gemini-cli"], "gemini-3.8-flash"),
    "opencode": "loopback/some-model",
    "acp": "some-model",
}
_NO_TRAFFIC_VARIABLES = (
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
    """Write a file, making its folders first, and return its path."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def opencode_provider(url, model="some-model"):
    """Return a provider for OpenCode's config that has one model, at this server."""
    details = {
        "reasoning": True,
        "limit": {"context": 200_000, "output": 8000},
        "cost": {"input": 3, "output": 15},
    }
    return {
        "npm": "@ai-sdk/openai-compatible",
        "options": {"baseURL": f"{url}/v1", "apiKey": "{env:OPENAI_API_KEY}"},
        "models": {model: details},
    }


def _with_signal(reply):
    """Close a reply of points or answers as a model is told to. The `acp` backend insists on it."""
    if isinstance(reply, str):
        reply = Reply(reply)
    if callable(reply) or reply.ending != "stop" or reply.calls:
        return reply
    if "###" not in reply.text or "SIGNAL" in reply.text:
        return reply
    return replace(reply, text=f"{reply.text}\nSIGNAL: CONTINUE\n")


def failure(result):
    """Check that a review failed with no point raised, and return the kind of the failure."""
    assert (result.code, result.outcome, result.statuses) == (4, "incomplete", {}), result.err
    return result.events("turn_failed")[0]["kind"]


@dataclass
class Seats:
    """Runs reviews through a real backend whose model is the loopback server."""

    cli: Cli
    spec: Path
    server: ModelServer
    home: Path
    monkeypatch: pytest.MonkeyPatch

    def __post_init__(self):
        url = self.server.url
        for vendor in VENDORS.values():
            self.monkeypatch.setenv(vendor.key_variable, KEY)
            self.monkeypatch.setenv(vendor.url_variable, url + vendor.path)
        self.monkeypatch.setenv("OLLAMA_HOST", url)

    def configure(self, text):
        """Replace the person's config file with this text."""
        write(self.home / "config.toml", text)

    def prepare(self, backend, model=None):
        """Get ready for a review by this backend, and return the flags that name it."""
        if backend == "ollama":
            self.server.is_ollama = True
        if backend in _CLI_NAMES:
            self._allow_clis()
        if backend == "acp":
            return ["--reviewer", f"acp:{model_agent_command(self.server.url)}"]
        model = model or MODELS.get(backend, "some-model")
        if backend == "opencode":
            self._allow_opencode(model.partition("/")[2])
        flags = ["--reviewer", f"{backend}:{model}"]
        if backend == "compat":
            flags += ["--base-url", f"{self.server.url}/v1"]
        return flags

    def review(self, backend, *replies, flags=(), model=None):
        """Run a headless review in which the server gives these replies in order."""
        if backend == "acp":
            replies = map(_with_signal, replies)
        self.server.queue(*replies)
        return self.cli(self.spec, *self.prepare(backend, model), "--json", *flags)

    @property
    def opencode_config(self):
        """Return the path of the person's own config for OpenCode."""
        return self.home.parent / ".config/opencode/opencode.json"

    def configure_opencode(self, **settings):
        """Write OpenCode's config, by default with the loopback server as its one provider."""
        config = {
            # OpenCode adds this line to any config that lacks it.
            "$schema": "https://opencode.ai/config.json",
            "provider": {"loopback": opencode_provider(self.server.url)},
            **settings,
        }
        write(self.opencode_config, json.dumps(config))

    def _allow_opencode(self, model):
        self._allow_clis()
        self.monkeypatch.setenv("OPENCODE_DISABLE_MODELS_FETCH", "1")
        # As it is for anybody who has run it before.
        mark_as_installed(self.opencode_config.parent)
        if not self.opencode_config.exists():
            self.configure_opencode(
                provider={"loopback": opencode_provider(self.server.url, model)}
            )

    def _allow_clis(self):
        """Put the real CLIs on the PATH, but only where they can reach no other machine."""
        if not CLI_PATH:
            pytest.skip(
                "the real agent CLIs are not installed; .ci/agent-clis installs and isolates them"
            )
        interfaces = [name for _, name in socket.if_nameindex() if _is_up(name)]
        assert interfaces == ["lo"], "not in a loopback-only network"
        if CLI_PATH in os.environ["PATH"]:
            return
        self.monkeypatch.setenv("PATH", f"{os.environ['PATH']}:{CLI_PATH}")
        for name in _NO_TRAFFIC_VARIABLES:
            self.monkeypatch.setenv(name, "1")
        write(self.home.parent / ".codex/config.toml", _CODEX_SETTINGS.format(url=self.server.url))
        write(
            self.home.parent / ".gemini/settings.json",
            json.dumps({"privacy": {"usageStatisticsEnabled": False}}),
        )


def _is_up(interface):
    """Return whether a network interface can carry anything, for which it needs a route.

    A new namespace may list tunnel devices that are down.
    """
    return interface == "lo" or interface in Path("/proc/self/net/route").read_text()
