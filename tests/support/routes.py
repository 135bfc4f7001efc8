"""Sets up the agent CLIs as people have them: with logins, gateways, clouds and proxies."""

import base64
import json
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from tests.support.agents import VENDORS, Seats, write
from tests.support.reviews import APPROVE
from tests.support.routes_servers import Proxy, Witness

_FAR_FUTURE_MS = 4102444800000

GATEWAY = "http://<gateway>"
OTHER = "http://<other>"
PROXY = "http://<proxy>"
CLAUDE_GATEWAY = {"ANTHROPIC_BASE_URL": GATEWAY, "ANTHROPIC_AUTH_TOKEN": "dummy-gateway"}
GEMINI_GATEWAY = {"GOOGLE_GEMINI_BASE_URL": GATEWAY, "GEMINI_API_KEY": "dummy-gateway"}
OPENAI_GATEWAY = {"OPENAI_BASE_URL": f"{GATEWAY}/v1", "OPENAI_API_KEY": "dummy-gateway"}
AT_GATEWAY = f'base_url = "{GATEWAY}/v1"\n'
"""A line of Codex's config."""
NAMED_KEY = 'key_variable = "MINE"'


def claude_login(token="dummy-subscription"):
    """Return the file in which Claude Code keeps a subscription's login."""
    login = {
        "accessToken": token,
        "expiresAt": _FAR_FUTURE_MS,
        "scopes": ["user:inference"],
        "subscriptionType": "max",
    }
    return {"~/.claude/.credentials.json": {"claudeAiOauth": login}}


def claude_file(env=None, **settings):
    """Return the person's own settings file for Claude Code."""
    return {"~/.claude/settings.json": {"env": env or {}, **settings}}


def chatgpt_login():
    """Return the file in which Codex keeps a ChatGPT plan's login."""
    claims = {"https://api.openai.com/auth": {"chatgpt_account_id": "account"}}
    encoded = base64.urlsafe_b64encode(json.dumps(claims).encode()).decode().rstrip("=")
    tokens = {
        "id_token": f"e30.{encoded}.x",
        "access_token": "dummy-subscription",
        "refresh_token": "dummy-refresh",
        "account_id": "account",
    }
    login = {"tokens": tokens, "last_refresh": datetime.now(UTC).isoformat()}
    return {"~/.codex/auth.json": login}


def gemini_settings(method):
    """Return Gemini CLI's settings file, with this way to sign in selected."""
    settings = {
        "security": {"auth": {"selectedType": method}},
        "privacy": {"usageStatisticsEnabled": False},
    }
    return {"~/.gemini/settings.json": settings}


def google_login():
    """Return the files in which Gemini CLI keeps a Google account's login."""
    login = {"access_token": "dummy-subscription", "expiry_date": _FAR_FUTURE_MS}
    return gemini_settings("oauth-personal") | {"~/.gemini/oauth_creds.json": login}


def codex_config(text=""):
    """Return Codex's config, with these lines. It compresses nothing, so that it can be read."""
    quiet = """\
analytics.enabled = false
otel.metrics_exporter = "none"
features.enable_request_compression = false
"""
    return {"~/.codex/config.toml": quiet + text}


def codex_provider(lines):
    """Return Codex's config, which chooses a provider called `ours` that has these lines."""
    return codex_config(f'model_provider = "ours"\n[model_providers.ours]\nname = "Ours"\n{lines}')


LOGINS = {"claude": claude_login, "codex": chatgpt_login, "gemini-cli": google_login}


@dataclass
class Network:
    """Runs a CLI's review on a machine that has two gateways, and a proxy before the vendors.

    In any text, <gateway>, <other> and <proxy> stand for the host and port of that server.
    """

    seats: Seats
    gateway: Witness
    other: Witness
    proxy: Proxy

    @property
    def servers(self):
        return {"gateway": self.gateway, "other": self.other, "proxy": self.proxy}

    def filled(self, text):
        """Return a text with the servers' real hosts in it."""
        for name, server in self.servers.items():
            text = text.replace(f"<{name}>", server.host)
        return text

    def set_up(self, backend, shell=None, files=None, agent=""):
        """Give the machine only these keys and files, and an agent called `it` with these lines.

        A path is from the folder that the review starts in, unless it starts with ~. A variable
        or a file that is None is left out.
        """
        self.seats.prepare(backend)
        environment = self.seats.monkeypatch
        for vendor in VENDORS.values():
            environment.delenv(vendor.key_variable, raising=False)
            environment.delenv(vendor.url_variable, raising=False)
        variables = {
            "HTTPS_PROXY": self.proxy.url,
            "NODE_EXTRA_CA_CERTS": str(self.proxy.authority),
            "SSL_CERT_FILE": str(self.proxy.authority),
            # No cloud's SDK is to look for credentials.
            "AWS_EC2_METADATA_DISABLED": "true",
            "METADATA_SERVER_DETECTION": "none",
        }
        for name, value in (variables | (shell or {})).items():
            if value is None:
                environment.delenv(name, raising=False)
            else:
                environment.setenv(name, self.filled(value))
        self.write_files(codex_config() | (files or {}))
        # Markdown spares the start of a server for the tools.
        self.seats.configure(
            f'[agents.it]\nbackend = "{backend}"\nreply_format = "markdown"\n{agent}'
        )

    def write_files(self, files):
        """Write each file, as JSON unless its content is text."""
        for name, content in files.items():
            if content is not None:
                text = content if isinstance(content, str) else json.dumps(content)
                write(Path(name).expanduser(), self.filled(text))

    def review(self, *replies):
        """Run the review, with every server ready to give these replies, or else an approval."""
        for server in self.servers.values():
            server.queue(*(replies or [APPROVE]))
        return self.seats.cli(self.seats.spec, "--reviewer", "it", "--json")
