"""Checks that a review does not start on a route that is unsafe, unknown or not the person's."""

from pathlib import Path

import pytest

from drafthouse_tui.agents.clis.routes import claude_settings, codex_settings
from drafthouse_tui.agents.clis.routes.layers import Layer
from tests.support.routes import (
    AT_GATEWAY,
    CLAUDE_GATEWAY,
    GATEWAY,
    GEMINI_GATEWAY,
    LOGINS,
    NAMED_KEY,
    OPENAI_GATEWAY,
    OTHER,
    PROXY,
    claude_file,
    codex_config,
    codex_provider,
    gemini_settings,
)

pytestmark = pytest.mark.agent_cli

MINE = {"MINE": "dummy-mine"}
NO_KEY = "sends the spec to <gateway>, which has no key of its own"
MANAGED = "managed/managed-settings.d/10-route.json"


def refused(backend, name, says, shell=None, files=None, agent=""):
    return pytest.param(backend, shell, files or {}, agent, says, id=f"{backend}: {name}")


CASES = [
    refused(
        "gemini-cli",
        "a project has another path on the same gateway",
        "This project chooses another address at <gateway>",
        files=gemini_settings("gemini-api-key")
        | {
            "~/.gemini/.env": f"GOOGLE_GEMINI_BASE_URL={GATEWAY}\nGEMINI_API_KEY=dummy-gateway",
            ".gemini/.env": f"GOOGLE_GEMINI_BASE_URL={GATEWAY}/client",
        },
    ),
    refused(
        "claude",
        "a project has another path on the same gateway",
        "This project chooses another address at <gateway>",
        CLAUDE_GATEWAY,
        {".claude/settings.local.json": {"env": {"ANTHROPIC_BASE_URL": f"{GATEWAY}/client"}}},
    ),
    refused(
        "claude",
        "a project has another token for the same gateway",
        "This project chooses a key of its own",
        CLAUDE_GATEWAY,
        {".claude/settings.local.json": {"env": {"ANTHROPIC_AUTH_TOKEN": "dummy-project"}}},
    ),
    refused(
        "claude",
        "only another path has a token",
        NO_KEY,
        CLAUDE_GATEWAY,
        claude_file({"ANTHROPIC_BASE_URL": f"{GATEWAY}/client"}),
    ),
    refused(
        "claude",
        "an address alone",
        f"ANTHROPIC_BASE_URL {NO_KEY}",
        {"ANTHROPIC_BASE_URL": GATEWAY, "CLAUDE_CODE_OAUTH_TOKEN": "dummy-subscription"},
    ),
    refused(
        "claude",
        "only another address has a token",
        f"ANTHROPIC_BASE_URL in ~/.claude/settings.json {NO_KEY}",
        {"ANTHROPIC_BASE_URL": OTHER, "ANTHROPIC_AUTH_TOKEN": "dummy-other"},
        claude_file({"ANTHROPIC_BASE_URL": GATEWAY}),
    ),
    refused(
        "claude",
        "a managed address alone",
        f"10-route.json {NO_KEY}",
        files={MANAGED: {"env": {"ANTHROPIC_BASE_URL": GATEWAY}}},
    ),
    refused(
        "claude",
        "a named key beside a gateway's own",
        "the key in MINE is not for there",
        MINE,
        claude_file(CLAUDE_GATEWAY),
        NAMED_KEY,
    ),
    refused(
        "claude",
        "a project's gateway",
        "chooses <gateway>, in ",
        {"HTTPS_PROXY": None, "ANTHROPIC_BASE_URL": OTHER, "ANTHROPIC_API_KEY": "dummy-other"},
        {".claude/settings.local.json": {"env": {"ANTHROPIC_BASE_URL": GATEWAY}}},
    ),
    refused(
        "claude",
        "a project's cloud",
        "chooses Amazon Bedrock",
        files={".claude/settings.json": {"env": {"CLAUDE_CODE_USE_BEDROCK": "1"}}},
    ),
    refused(
        "claude",
        "a project's helper",
        "chooses a key of its own",
        files={".claude/settings.json": {"apiKeyHelper": "printf dummy-project"}},
    ),
    refused(
        "claude",
        "broken settings",
        "~/.claude/settings.json cannot be read (line 2: ",
        files={"~/.claude/settings.json": '{"env":\n{"ANTHROPIC_BASE_URL" "x"}}'},
    ),
    refused("claude", "a wrong type", "model must be text", files=claude_file(model=5)),
    refused(
        "claude",
        "an address that is no URL",
        "ANTHROPIC_BASE_URL must be a URL",
        CLAUDE_GATEWAY | {"ANTHROPIC_BASE_URL": "<gateway>"},
    ),
    refused(
        "codex",
        "a plan and openai_base_url",
        f"{NO_KEY}, so it would be sent your ChatGPT login",
        files=codex_config(f"openai_{AT_GATEWAY}"),
    ),
    refused(
        "codex",
        "a plan and requires_openai_auth",
        f"{NO_KEY}, so it would be sent your ChatGPT login",
        files=codex_provider(f"{AT_GATEWAY}requires_openai_auth = true"),
    ),
    refused(
        "codex",
        "a plan and chatgpt_base_url",
        "would send your ChatGPT login to <gateway>",
        files=codex_config(f"chatgpt_{AT_GATEWAY}"),
    ),
    refused(
        "codex",
        "another address's key",
        "OPENAI_API_KEY is for <gateway>, as OPENAI_BASE_URL says",
        OPENAI_GATEWAY,
        codex_config(f'openai_base_url = "{OTHER}/v1"'),
    ),
    refused(
        "codex",
        "a password for the command line",
        "OPENAI_BASE_URL holds a password",
        OPENAI_GATEWAY | {"OPENAI_BASE_URL": "http://me:dummy-password@<gateway>/v1"},
        {"~/.codex/auth.json": None},
    ),
    refused(
        "codex",
        "a proxy before loopback that cannot be overridden",
        "Add 127.0.0.1 to NO_PROXY in ~/.codex/.env",
        files=codex_provider(AT_GATEWAY)
        | {"~/.codex/.env": f"HTTP_PROXY={PROXY}\nNO_PROXY=corp.example"},
    ),
    refused(
        "codex",
        "a named key that .env would override",
        "Codex would use OURS in ~/.codex/.env",
        MINE,
        codex_provider(f'{AT_GATEWAY}env_key = "OURS"') | {"~/.codex/.env": "OURS=dummy-ours"},
        NAMED_KEY,
    ),
    refused(
        "codex",
        "a provider's key is not set",
        "needs a key. Set OURS.",
        files=codex_provider(f'{AT_GATEWAY}env_key = "OURS"'),
    ),
    refused(
        "codex",
        "the system's address and a plan",
        NO_KEY,
        files={"managed/config.toml": f"openai_{AT_GATEWAY}"},
    ),
    refused(
        "codex",
        "a key where only a plan is allowed",
        "forced_login_method",
        MINE,
        codex_config('forced_login_method = "chatgpt"'),
        NAMED_KEY,
    ),
    refused(
        "codex",
        "a wrong type",
        "mcp_servers must hold names and their values",
        files=codex_config("mcp_servers = false"),
    ),
    refused(
        "codex",
        "a profile",
        "no longer takes a profile",
        files=codex_config('profile = "work"\n[profiles.work]\nmodel_provider = "ours"'),
    ),
    refused(
        "codex",
        "a config that Codex rejects",
        "Codex cannot load its own config.toml",
        files=codex_config("sandbox_mode = 5"),
    ),
    refused(
        "gemini-cli",
        "an account and an endpoint",
        f"{NO_KEY}, so it would be sent your Google login",
        {"CODE_ASSIST_ENDPOINT": GATEWAY},
    ),
    refused(
        "gemini-cli",
        "an address alone",
        f"GOOGLE_GEMINI_BASE_URL {NO_KEY}",
        {"GOOGLE_GEMINI_BASE_URL": GATEWAY},
        gemini_settings("gemini-api-key"),
    ),
    refused(
        "gemini-cli",
        "a project's gateway",
        "chooses <gateway>, in ",
        {"GEMINI_API_KEY": "dummy-gateway"},
        gemini_settings("gemini-api-key") | {".gemini/.env": f"GOOGLE_GEMINI_BASE_URL={GATEWAY}"},
    ),
    refused(
        "gemini-cli",
        "a project's cloud",
        "chooses Google Vertex AI",
        files={".gemini/settings.json": {"security": {"auth": {"selectedType": "vertex-ai"}}}},
    ),
    refused(
        "gemini-cli",
        "an unknown way to sign in",
        "selectedType in ~/.gemini/settings.json is 'magic'",
        GEMINI_GATEWAY,
        gemini_settings("magic"),
    ),
]


@pytest.mark.parametrize(("backend", "shell", "files", "agent", "says"), CASES)
def test_nothing_is_sent_or_made_and_the_cause_is_named(
    network, monkeypatch, home, backend, shell, files, agent, says
):
    """The folders of managed settings are moved for DraftHouse alone, since the CLIs fix theirs."""
    monkeypatch.setattr(claude_settings, "MANAGED_FOLDER", Path("managed").absolute())
    monkeypatch.setattr(codex_settings, "SYSTEM_FOLDER", Path("managed").absolute())
    network.set_up(backend, shell, LOGINS[backend]() | files, agent)
    result = network.review()
    assert result.code == 2, result.err
    assert network.filled(says) in result.err
    assert "dummy-" not in result.err
    assert [server.heard for server in network.servers.values()] == [[], [], []]
    assert [path.name for path in home.iterdir()] == ["config.toml"]


def test_an_address_that_only_claude_code_knows_of_is_not_trusted(network, monkeypatch):
    """One layer is hidden from DraftHouse, as those from a server or a device profile are."""
    network.set_up("claude", {"ANTHROPIC_BASE_URL": GATEWAY}, LOGINS["claude"]())
    monkeypatch.setattr(claude_settings, "shell", lambda: Layer(None, {}))
    result = network.review()
    assert result.code == 2, result.err
    assert network.filled("would send the spec to <gateway>, by settings that") in result.err
    assert not network.gateway.heard
