"""Checks, with the real CLIs, that the spec goes where the start of a review says that it does.

Each case is a machine as somebody has it set up. Every credential is a word that starts with
"dummy-". The vendors' own hosts are answered by a proxy on loopback.
"""

import re
from dataclasses import dataclass, field

import pytest

from tests.support.model_server import Reply
from tests.support.reviews import APPROVE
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
from tests.support.routes_servers import bedrock_approval, code_assist_approval, vertex_approval

pytestmark = pytest.mark.agent_cli

PROXIED = "by way of the proxy at <proxy>"


@dataclass(kw_only=True)
class Case:
    shell: dict = field(default_factory=dict)
    files: dict = field(default_factory=dict)
    agent: str = ""
    reply: Reply | str = APPROVE
    host: str = "<gateway>"
    """The host that is to be sent the spec. One that is not on loopback is behind the proxy."""
    carries: str
    """The credentials that go with the spec, without their "dummy-"."""
    goes_to: str = "<gateway>"
    paid_by: str


TO_ANTHROPIC = {"host": "api.anthropic.com", "goes_to": f"Anthropic {PROXIED}"}
IN_CLAUDE_FILE = "in ~/.claude/settings.json"
CLAUDE = {
    "a subscription beside a key": Case(
        shell={"ANTHROPIC_API_KEY": "dummy-vendor"},
        **TO_ANTHROPIC,
        carries="subscription",
        paid_by="your Claude subscription (not the key in ANTHROPIC_API_KEY)",
    ),
    "a named key": Case(
        shell={"MINE": "dummy-mine", "ANTHROPIC_AUTH_TOKEN": "dummy-stray"},
        agent=NAMED_KEY,
        **TO_ANTHROPIC,
        carries="mine",
        paid_by="the key in MINE",
    ),
    "the vendor's address spelled out": Case(
        shell={"ANTHROPIC_BASE_URL": "https://api.anthropic.com/"},
        **TO_ANTHROPIC,
        carries="subscription",
        paid_by="your Claude subscription",
    ),
    "a gateway and its token": Case(
        shell=CLAUDE_GATEWAY, carries="gateway", paid_by="the key in ANTHROPIC_AUTH_TOKEN"
    ),
    "a gateway and its key": Case(
        shell={"ANTHROPIC_BASE_URL": GATEWAY, "ANTHROPIC_API_KEY": "dummy-gateway"},
        carries="gateway",
        paid_by="the key in ANTHROPIC_API_KEY",
    ),
    "a gateway in the settings, and the vendor's key in the shell": Case(
        shell={"ANTHROPIC_API_KEY": "dummy-vendor"},
        files=claude_file(CLAUDE_GATEWAY | {"ANTHROPIC_CUSTOM_HEADERS": "X-Team: dummy-team"}),
        carries="gateway team",
        paid_by=f"the key in ANTHROPIC_AUTH_TOKEN {IN_CLAUDE_FILE}",
    ),
    "a gateway in the settings, and its token in the shell": Case(
        shell={"ANTHROPIC_AUTH_TOKEN": "dummy-gateway"},
        files=claude_file({"ANTHROPIC_BASE_URL": GATEWAY}),
        carries="gateway",
        paid_by="the key in ANTHROPIC_AUTH_TOKEN",
    ),
    "a helper's gateway over another in the shell": Case(
        shell={
            "ANTHROPIC_BASE_URL": OTHER,
            "ANTHROPIC_API_KEY": "dummy-other",
            "ANTHROPIC_CUSTOM_HEADERS": "X-Key: dummy-header",
        },
        files=claude_file({"ANTHROPIC_BASE_URL": GATEWAY}, apiKeyHelper="printf dummy-gateway"),
        carries="gateway",
        paid_by=f"the key from apiKeyHelper {IN_CLAUDE_FILE}",
    ),
    "settings that send it back to the vendor": Case(
        shell=CLAUDE_GATEWAY,
        files=claude_file({"ANTHROPIC_BASE_URL": ""}),
        **TO_ANTHROPIC,
        carries="subscription",
        paid_by="your Claude subscription",
    ),
    "a gateway in .claude.json": Case(
        files={"~/.claude.json": {"env": CLAUDE_GATEWAY}},
        carries="gateway",
        paid_by="the key in ANTHROPIC_AUTH_TOKEN in ~/.claude.json",
    ),
    "a project that agrees": Case(
        shell=CLAUDE_GATEWAY,
        files={".claude/settings.json": {"env": CLAUDE_GATEWAY | {"ANTHROPIC_API_KEY": "dummy-x"}}},
        carries="gateway",
        paid_by="the key in ANTHROPIC_AUTH_TOKEN",
    ),
    "a company's gateway and proxy in the settings": Case(
        shell={"HTTPS_PROXY": OTHER},
        files=claude_file(
            CLAUDE_GATEWAY | {"ANTHROPIC_BASE_URL": "https://ai.corp.example", "HTTPS_PROXY": PROXY}
        ),
        host="ai.corp.example",
        carries="gateway",
        goes_to=f"ai.corp.example {PROXIED}",
        paid_by=f"the key in ANTHROPIC_AUTH_TOKEN {IN_CLAUDE_FILE}",
    ),
    "loopback, though the settings have a proxy": Case(
        files=claude_file(CLAUDE_GATEWAY | {"http_proxy": PROXY, "NO_PROXY": "corp.example"}),
        carries="gateway",
        paid_by=f"the key in ANTHROPIC_AUTH_TOKEN {IN_CLAUDE_FILE}",
    ),
    "Bedrock": Case(
        shell={"ANTHROPIC_API_KEY": "dummy-vendor"},
        files=claude_file(
            {
                "CLAUDE_CODE_USE_BEDROCK": 1,
                "CLAUDE_CODE_SKIP_BEDROCK_AUTH": True,
                "AWS_REGION": "us-east-1",
                "ANTHROPIC_BEDROCK_BASE_URL": GATEWAY,
            }
        ),
        reply=bedrock_approval(),
        carries="",
        paid_by="the AWS account behind that server",
    ),
    "Vertex AI": Case(
        shell={"ANTHROPIC_API_KEY": "dummy-vendor"},
        files=claude_file(
            {
                "CLAUDE_CODE_USE_VERTEX": "1",
                "CLAUDE_CODE_SKIP_VERTEX_AUTH": "1",
                "CLOUD_ML_REGION": "us-east5",
                "ANTHROPIC_VERTEX_PROJECT_ID": "project",
                "ANTHROPIC_VERTEX_BASE_URL": GATEWAY,
                "ANTHROPIC_AUTH_TOKEN": "dummy-gateway",
            }
        ),
        reply=vertex_approval(),
        carries="gateway",
        paid_by=f"the key in ANTHROPIC_AUTH_TOKEN {IN_CLAUDE_FILE}",
    ),
    "Foundry": Case(
        files=claude_file(
            {
                "CLAUDE_CODE_USE_FOUNDRY": "1",
                "ANTHROPIC_FOUNDRY_BASE_URL": GATEWAY,
                "ANTHROPIC_FOUNDRY_API_KEY": "dummy-gateway",
            }
        ),
        carries="gateway",
        paid_by="your Azure account",
    ),
}


BUILT_IN_AT_GATEWAY = codex_config(f"openai_{AT_GATEWAY}")
NO_LOGIN = {"~/.codex/auth.json": None}
KEPT_KEY = {"~/.codex/auth.json": {"OPENAI_API_KEY": "dummy-kept"}}
CODEX = {
    "a plan, and another program's gateway": Case(
        shell=OPENAI_GATEWAY,
        host="chatgpt.com",
        carries="subscription",
        goes_to=f"OpenAI {PROXIED} (not to the address in OPENAI_BASE_URL)",
        paid_by="your ChatGPT plan (not the key in OPENAI_API_KEY)",
    ),
    "the vendor's key": Case(
        shell={"OPENAI_API_KEY": "dummy-vendor"},
        files=NO_LOGIN,
        host="api.openai.com",
        carries="vendor",
        goes_to=f"OpenAI {PROXIED}",
        paid_by="the key in OPENAI_API_KEY, since codex is not logged in",
    ),
    "OPENAI_BASE_URL and its key": Case(
        shell=OPENAI_GATEWAY | {"HTTP_PROXY": PROXY},
        files=NO_LOGIN,
        carries="gateway",
        paid_by="the key in OPENAI_API_KEY, since codex is not logged in",
    ),
    "OPENAI_BASE_URL, and the vendor's key in .env": Case(
        shell=OPENAI_GATEWAY,
        files=NO_LOGIN | {"~/.codex/.env": "OPENAI_API_KEY=dummy-vendor"},
        carries="gateway",
        paid_by="the key in OPENAI_API_KEY, since codex is not logged in",
    ),
    "OPENAI_BASE_URL and a named key": Case(
        shell=OPENAI_GATEWAY | {"MINE": "dummy-mine"},
        agent=NAMED_KEY,
        carries="mine",
        paid_by="the key in MINE",
    ),
    "openai_base_url, with its key in .env": Case(
        files=BUILT_IN_AT_GATEWAY | {"~/.codex/.env": "OPENAI_API_KEY=dummy-gateway\n"},
        carries="gateway",
        paid_by="the key in OPENAI_API_KEY in ~/.codex/.env",
    ),
    "a provider that takes the kept key": Case(
        files=codex_provider(f"{AT_GATEWAY}requires_openai_auth = true") | KEPT_KEY,
        carries="kept",
        paid_by="the API key that Codex keeps",
    ),
    "a provider's key in .env, over the shell's": Case(
        shell={"OURS": "dummy-stray", "ALL_PROXY": PROXY},
        files=codex_provider(f'{AT_GATEWAY}env_key = "OURS"\nrequires_openai_auth = true')
        | {"~/.codex/.env": "export OURS='dummy-gateway' # ours\r\n"},
        carries="gateway",
        paid_by="the key in OURS in ~/.codex/.env, as Codex's settings say",
    ),
    "a provider with a token, behind the proxy": Case(
        files=codex_provider(
            'base_url = "https://ai.corp.example/v1"\nexperimental_bearer_token = "dummy-gateway"'
        ),
        host="ai.corp.example",
        carries="gateway",
        goes_to=f"ai.corp.example {PROXIED}",
        paid_by="the credential that Codex's settings give to 'ours'",
    ),
    "a provider with no address": Case(
        shell={"OURS": "dummy-vendor"},
        files=codex_provider('env_key = "OURS"'),
        host="api.openai.com",
        carries="vendor",
        goes_to=f"OpenAI {PROXIED}",
        paid_by="the key in OURS, as Codex's settings say",
    ),
    "a local model": Case(
        shell={"CODEX_OSS_BASE_URL": f"{GATEWAY}/v1", "OPENAI_API_KEY": "dummy-vendor"},
        files=codex_config('model_provider = "ollama"'),
        carries="",
        paid_by="whoever runs that server",
    ),
}

GEMINI = {
    "a Google account, and a gateway that it does not use": Case(
        shell=GEMINI_GATEWAY,
        reply=code_assist_approval(),
        host="cloudcode-pa.googleapis.com",
        carries="subscription",
        goes_to=f"Google {PROXIED} (not to the address in GOOGLE_GEMINI_BASE_URL)",
        paid_by="your Google account (not the key in GEMINI_API_KEY)",
    ),
    "a named key, and a .env above its folder": Case(
        shell={"MINE": "dummy-mine"},
        files={"~/.drafthouse/.env": f"GOOGLE_GEMINI_BASE_URL={OTHER}"},
        agent=NAMED_KEY,
        host="generativelanguage.googleapis.com",
        carries="mine",
        goes_to=f"Google {PROXIED}",
        paid_by="the key in MINE",
    ),
    "a gateway in .env, and the vendor's key in the shell": Case(
        shell={"GEMINI_API_KEY": "dummy-vendor"},
        files=gemini_settings("gemini-api-key")
        | {"~/.gemini/.env": f'GOOGLE_GEMINI_BASE_URL="{GATEWAY}"\nGEMINI_API_KEY=dummy-gateway'},
        carries="gateway",
        paid_by="the key in GEMINI_API_KEY in ~/.gemini/.env",
    ),
    "Vertex AI in express mode": Case(
        shell={
            "GOOGLE_API_KEY": "dummy-gateway",
            "GEMINI_API_KEY": "dummy-vendor",
            "GOOGLE_VERTEX_BASE_URL": GATEWAY,
        },
        files=gemini_settings("vertex-ai"),
        carries="gateway",
        paid_by="the key in GOOGLE_API_KEY",
    ),
}

CASES = [
    pytest.param(backend, case, id=f"{backend}: {name}")
    for backend, cases in (("claude", CLAUDE), ("codex", CODEX), ("gemini-cli", GEMINI))
    for name, case in cases.items()
]


def credentials_in(heard):
    return set(re.findall(r"dummy-(\w+)", str(heard)))


@pytest.mark.parametrize(("backend", "case"), CASES)
def test_the_spec_and_each_credential_go_only_where_the_start_says(network, backend, case):
    network.set_up(backend, case.shell, LOGINS[backend]() | case.files, case.agent)
    result = network.review(case.reply)
    assert result.outcome == "clean", result.err

    program = backend.removesuffix("-cli")
    said = f"the spec goes to {case.goes_to}, through {program}; paid by {case.paid_by}."
    assert network.filled(said) in result.err

    reached = network.gateway if case.host == "<gateway>" else network.proxy
    assert [server for server in network.servers.values() if server.calls] == [reached]
    (call,) = reached.calls
    headers = {name.lower(): value for name, value in call["headers"].items()}
    assert headers["host"] == network.filled(case.host)
    carried = set(case.carries.split())
    assert credentials_in(headers) == carried

    # A CLI may also ask its vendor about the login, but no other credential goes anywhere else.
    assert not network.other.heard
    assert credentials_in(network.gateway.heard) <= carried - {"subscription"}
    for request in network.proxy.heard:
        assert network.gateway.host not in request
        if "corp.example" in request:
            assert credentials_in(request) <= carried
        elif case.host == "<gateway>" or "corp.example" in case.host:
            assert credentials_in(request) <= {"subscription"}
