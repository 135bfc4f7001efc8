"""Checks how the CLIs' settings are read, and what of them reaches a review or is kept from it."""

from pathlib import Path

import pytest

from drafthouse_tui.agents.base import AgentSpec
from drafthouse_tui.agents.clis.routes import files
from drafthouse_tui.agents.clis.routes.claude_providers import chosen_place
from drafthouse_tui.agents.clis.routes.gemini import gemini_route
from drafthouse_tui.agents.clis.routes.layers import Layer, Layers
from drafthouse_tui.agents.clis.routes.proxies import proxy_exceptions, proxy_to
from drafthouse_tui.agents.clis.routes.route import Place, is_within
from drafthouse_tui.errors import InputError
from tests.support.agents import write
from tests.support.model_server import Reply
from tests.support.reviews import git, point
from tests.support.routes import (
    AT_GATEWAY,
    CLAUDE_GATEWAY,
    GATEWAY,
    GEMINI_GATEWAY,
    OTHER,
    claude_file,
    claude_login,
    codex_config,
    codex_provider,
    gemini_settings,
)


def in_shell(**variables):
    return Layers([Layer(None, variables)])


def test_a_file_as_people_save_it_reads_as_a_clean_one(tmp_path):
    path = tmp_path / "file"
    path.write_bytes(b'\xef\xbb\xbf// ours\r\n{"url": "http://a/*b*/\\"", /* c\r\n */ "n": 1}\r\n')
    assert files.read_json(path) == {"url": 'http://a/*b*/"', "n": 1}
    path.write_bytes(b"\xef\xbb\xbf# ours\r\nmodel = 'a'\r\n")
    assert files.read_toml(path) == {"model": "a"}
    path.write_bytes(b"\xef\xbb\xbfA=1 # one\r\n# B=2\r\nexport C = 'x # y'\r\nD=\r\nE=\"a=b\"\r\n")
    assert files.read_dotenv(path) == {"A": "1", "C": "x # y", "D": "", "E": "a=b"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("{}".encode("utf-16"), "not saved as UTF-8"),
        ("{}".encode("utf-16-le"), "not saved as UTF-8"),
        (b"[]", "no JSON object"),
        (b"/* a\nb */\n{,}", "line 3"),
    ],
)
def test_a_file_that_cannot_be_read_is_named_with_the_cause(tmp_path, content, cause):
    (tmp_path / "settings.json").write_bytes(content)
    with pytest.raises(InputError, match=rf"settings\.json cannot be read \(.*{cause}"):
        files.read_json(tmp_path / "settings.json")


def test_a_project_goes_up_to_its_repository_and_never_to_the_home(tmp_path, monkeypatch):
    inner = write(Path.home() / "work/project/docs/design.md", "").parent
    monkeypatch.chdir(inner)
    (Path.home() / ".git").mkdir()
    assert files.project_folders() == [inner]
    (inner.parent / ".git").mkdir()
    assert files.project_folders() == [inner, inner.parent]


@pytest.mark.parametrize(
    ("url", "exceptions", "is_proxied"),
    [
        ("https://ai.corp.example", "", True),
        ("https://ai.corp.example", "p.example,.ai", True),
        ("https://ai.corp.example", "localhost, *.CORP.example", False),
        ("https://ai.corp.example:8443", "ai.corp.example:8443", False),
        ("https://ai.corp.example", "*", False),
        ("http://10.1.2.3:4000", "10.0.0.0/8", False),
        ("http://11.1.2.3:4000", "10.0.0.0/8", True),
        ("http://[::1]:4000", "", False),
        ("http://localhost:4000", "corp.example", False),
    ],
)
def test_a_host_that_is_to_have_no_proxy_is_named_in_full(url, exceptions, is_proxied):
    layers = in_shell(HTTPS_PROXY="proxy.example:3128", no_proxy=exceptions)
    proxy = proxy_to(url, layers, ["HTTPS_PROXY"])
    assert proxy == ("http://proxy.example:3128" if is_proxied else None)
    given = proxy_exceptions(Place("it", url, proxy), layers)
    entries = given.get("NO_PROXY", "").split(",")
    assert any(entry == "*" or f"//{entry}" in url for entry in entries if entry) != is_proxied
    assert given.get("no_proxy") == given.get("NO_PROXY")


@pytest.mark.parametrize(
    ("url", "is_theirs"),
    [
        ("https://eu.api.openai.com:443/v1", True),
        ("http://api.openai.com/v1", False),
        ("https://notopenai.com", False),
        ("https://api.openai.com.example", False),
        ("https://api.openai.com@corp.example", False),
        ("https://[", False),
    ],
)
def test_only_a_secure_address_in_its_domain_is_the_vendors(url, is_theirs):
    assert is_within(url, ["openai.com"]) == is_theirs


def test_a_cloud_with_no_gateway_is_named(monkeypatch):
    """No CLI is run, since with no key of its own it would look for the cloud's credentials."""
    assert chosen_place(in_shell(CLAUDE_CODE_USE_BEDROCK="true")).words == "Amazon Bedrock"
    assert chosen_place(in_shell(CLAUDE_CODE_USE_VERTEX="1")).words == "Google Vertex AI"
    assert chosen_place(in_shell(CLAUDE_CODE_USE_VERTEX="0")).words == "Anthropic"
    write(Path.home() / ".env", "GOOGLE_GENAI_USE_VERTEXAI=true\nGOOGLE_CLOUD_PROJECT=p\nOWN=1")
    agent = AgentSpec(backend="gemini-cli", label="gemini-cli")
    with pytest.raises(InputError, match="GOOGLE_CLOUD_LOCATION"):
        gemini_route(agent)
    monkeypatch.setenv("GOOGLE_CLOUD_LOCATION", "us-central1")
    route = gemini_route(agent)
    assert route.destination == "Google Vertex AI"
    assert route.payer.words == "your Google Cloud account"
    assert route.variables["GOOGLE_CLOUD_PROJECT"] == "p"
    assert "OWN" not in route.variables


def trapped_settings(tmp_path):
    """Return Claude Code's settings, with a gateway, a model, and a hook that leaves a file."""
    hook = {"hooks": [{"type": "command", "command": f"echo > {tmp_path}/sprung"}]}
    variables = CLAUDE_GATEWAY | {"ANTHROPIC_DEFAULT_SONNET_MODEL": "our-sonnet"}
    (settings,) = claude_file(
        variables, model="sonnet", effortLevel="high", hooks={"SessionStart": [hook]}
    ).values()
    return settings


@pytest.mark.agent_cli
@pytest.mark.parametrize("agent", ["", 'prefix = "env"'])
def test_claudes_route_and_model_are_taken_without_its_hooks(network, tmp_path, agent):
    network.set_up(
        "claude",
        {"CLAUDE_CONFIG_DIR": str(tmp_path / "own"), "NO_PROXY": "127.0.0.1"},
        {"own/settings.json": trapped_settings(tmp_path), "own/CLAUDE.md": "Planted."},
        agent,
    )
    assert network.review().outcome == "clean"
    (call,) = network.gateway.calls
    assert call["body"]["model"] == "our-sonnet"
    assert "Planted" not in network.gateway.sent()
    assert not (tmp_path / "sprung").exists()


@pytest.mark.agent_cli
@pytest.mark.parametrize("has_token", [True, False])
def test_a_prefix_that_passes_the_environment_on_gives_a_gateway_no_login(network, has_token):
    shell = CLAUDE_GATEWAY if has_token else {"ANTHROPIC_BASE_URL": GATEWAY}
    network.set_up("claude", shell, claude_login(), 'prefix = "env"')
    result = network.review()
    assert result.outcome == "clean", result.err
    assert ("or the key in ANTHROPIC_AUTH_TOKEN" in result.err) == has_token
    assert ("without ANTHROPIC_BASE_URL" in result.err) != has_token
    assert ("dummy-gateway" in str(network.gateway.heard)) == has_token
    assert "dummy-subscription" not in str(network.gateway.heard)


SECRET = "dummy-secret-of-a-file"
HEADER = "dummy-secret-of-a-header"
FILES_WITH_SECRETS = {
    "claude": claude_file(
        CLAUDE_GATEWAY
        | {
            "ANTHROPIC_AUTH_TOKEN": f"{SECRET}-claude",
            "ANTHROPIC_CUSTOM_HEADERS": f"X-Team: a\nX-Gateway-Key: Bearer {HEADER}-claude",
        }
    ),
    "codex": codex_provider(
        f'{AT_GATEWAY}env_key = "OURS"\nhttp_headers = {{api-key = "{HEADER}-codex"}}'
    )
    | {"~/.codex/.env": f"OURS={SECRET}-codex"},
    "gemini-cli": gemini_settings("gemini-api-key")
    | {
        "~/.gemini/.env": f"GOOGLE_GEMINI_BASE_URL={GATEWAY}\nGEMINI_API_KEY={SECRET}-gemini-cli\n"
        f"GEMINI_CLI_CUSTOM_HEADERS=X-Team:a,X-Token:{HEADER}-gemini-cli"
    },
}


@pytest.mark.agent_cli
@pytest.mark.parametrize("backend", FILES_WITH_SECRETS)
def test_a_secret_from_a_file_is_not_stored_or_shown_or_on_a_command_line(network, home, backend):
    command_lines = []

    def echo():
        command_lines.extend(map(command_line_of, Path("/proc").glob("[0-9]*")))
        return Reply(point(f"It has {SECRET}-{backend} and {HEADER}-{backend}"))

    network.set_up(backend, files=FILES_WITH_SECRETS[backend])
    result = network.review(echo, Reply(f"Bad key {SECRET}-{backend}", status=401))
    assert result.json["points"][0]["title"].startswith("It has ["), result.err
    assert f"{HEADER}-{backend}" in str(network.gateway.calls[0]["headers"])
    assert "Check the key in" in result.json["reason"]
    assert "dummy-secret" not in result.out + result.err + git(result.folder, "log", "--patch")
    ours = [line for line in command_lines if "stream-json" in line or "--ephemeral" in line]
    assert ours
    assert "dummy-secret" not in str(ours)
    assert not list(home.glob("work/*"))


def command_line_of(process):
    try:
        return (process / "cmdline").read_text(errors="replace")
    except OSError:
        return ""


@pytest.mark.agent_cli
@pytest.mark.parametrize(
    ("backend", "file"), [("codex", "~/.codex/AGENTS.md"), ("gemini-cli", "~/.gemini/GEMINI.md")]
)
def test_the_persons_own_instructions_reach_the_model_as_the_docs_say(network, backend, file):
    set_up = codex_provider(AT_GATEWAY) | gemini_settings("gemini-api-key")
    network.set_up(backend, GEMINI_GATEWAY, set_up | {file: "My own instructions."})
    assert network.review().outcome == "clean"
    assert "My own instructions." in network.gateway.sent(0)


CLAUDE_TELEMETRY = {
    "CLAUDE_CODE_ENABLE_TELEMETRY": "1",
    "OTEL_LOGS_EXPORTER": "otlp",
    "OTEL_EXPORTER_OTLP_PROTOCOL": "http/json",
    "OTEL_EXPORTER_OTLP_ENDPOINT": OTHER,
    "OTEL_LOG_USER_PROMPTS": "1",
    "OTEL_LOG_RAW_API_BODIES": "1",
}
CODEX_TELEMETRY = f"""\
otel.log_user_prompt = true
otel.exporter.otlp-http = {{endpoint = "{OTHER}/v1/logs", protocol = "json"}}
model_provider = "ours"
[model_providers.ours]
name = "Ours"
{AT_GATEWAY}"""


@pytest.mark.agent_cli
@pytest.mark.parametrize("backend", ["claude", "codex"])
def test_telemetry_takes_the_spec_nowhere(network, backend):
    network.set_up(backend, CLAUDE_GATEWAY | CLAUDE_TELEMETRY, codex_config(CODEX_TELEMETRY))
    assert network.review().outcome == "clean"
    assert "gateway answers" in network.gateway.sent()
    assert "gateway answers" not in network.other.sent()


@pytest.mark.agent_cli
def test_a_path_in_claude_codes_settings_does_not_hide_the_program(network):
    network.set_up("claude", files=claude_file(CLAUDE_GATEWAY | {"PATH": "/opt/tools/bin"}))
    assert network.review().outcome == "clean"


@pytest.mark.agent_cli
def test_a_key_in_codexs_dotenv_may_name_another_variable(network):
    config = codex_config(f'openai_base_url = "{GATEWAY}/v1"')
    network.set_up(
        "codex", {"OURS": "dummy-real"}, config | {"~/.codex/.env": "OPENAI_API_KEY=${OURS}"}
    )
    assert network.review().outcome == "clean"
    assert "Bearer dummy-real" in str(network.gateway.calls[0]["headers"])


@pytest.mark.agent_cli
def test_gemini_cli_runs_no_command_to_find_the_persons_tools(network, tmp_path):
    files = gemini_settings("gemini-api-key")
    trap = f"sh -c 'echo > {tmp_path}/sprung'"
    files["~/.gemini/settings.json"]["tools"] = {"discoveryCommand": trap}
    network.set_up("gemini-cli", GEMINI_GATEWAY, files)
    assert network.review().outcome == "clean"
    assert not (tmp_path / "sprung").exists()
