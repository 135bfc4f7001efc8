"""Writes the settings that confine OpenCode. They go in its environment, and never on disk."""

import json
import os
from collections.abc import Iterable
from typing import Any

from drafthouse_tui.agents.workspace import SERVER_NAME
from drafthouse_tui.errors import InputError

Json = dict[str, Any]

# OpenCode reads this after the person's own files, so it has the last word.
CONFIG_VARIABLE = "OPENCODE_CONFIG_CONTENT"

VARIABLES: dict[str, str | None] = {
    "OPENCODE_DISABLE_PROJECT_CONFIG": "1",
    "OPENCODE_DISABLE_AUTOUPDATE": "1",
    "OPENCODE_DISABLE_CLAUDE_CODE": "1",
    "OPENCODE_DISABLE_EXTERNAL_SKILLS": "1",
    "OPENCODE_DISABLE_LSP_DOWNLOAD": "1",
    "OPENCODE_AUTO_SHARE": None,
    "OPENCODE_PERMISSION": None,
    # Either would put our tools behind one that runs code.
    "OPENCODE_EXPERIMENTAL": None,
    "OPENCODE_EXPERIMENTAL_CODE_MODE": None,
    "OTEL_EXPORTER_OTLP_ENDPOINT": None,
}

_FIXED: Json = {
    "share": "disabled",
    "autoupdate": False,
    "snapshot": False,
    "lsp": False,
    "formatter": False,
    # It would replace the spec by a summary, perhaps by another provider's model.
    "compaction": {"auto": False, "prune": False},
    # Its traces hold the prompt.
    "experimental": {"openTelemetry": False},
}


def given_config() -> Json:
    """Return the config that the person has put in the environment, which ours must keep."""
    text = os.environ.get(CONFIG_VARIABLE, "").strip().removeprefix("\ufeff")
    try:
        config = json.loads(text or "{}")
    except ValueError:
        config = None
    if not isinstance(config, dict):
        raise InputError(
            f"{CONFIG_VARIABLE} must be a plain JSON object, with no comments or trailing commas, "
            "for DraftHouse to add its settings. Mend it, or move it to a file in OPENCODE_CONFIG."
        )
    return config


def confining_config(
    *, model: str, agent: str, system_prompt: str, tools: Iterable[str], servers: Iterable[str]
) -> str:
    """Return the config for one run, as text.

    `agent` must be a name that no config of the person's uses. An agent's own rules come last and
    so beat all others, but two agents of one name are merged. `servers` are the person's own MCP
    servers, which are not to be started.
    """
    permission = {"*": "deny"} | {f"{SERVER_NAME}_{tool}": "allow" for tool in tools}
    ours = {
        "model": model,
        "enabled_providers": [model.partition("/")[0]],
        "default_agent": agent,
        "agent": {
            agent: {"mode": "primary", "prompt": system_prompt, "permission": permission},
            # It would send the spec a second time, perhaps to another provider.
            "title": {"disable": True},
        },
        "mcp": {name: {"enabled": False} for name in servers},
    }
    return json.dumps(given_config() | _FIXED | ours)
