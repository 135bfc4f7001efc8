"""Makes the settings that confine OpenCode. None of them is written to the person's files."""

import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from drafthouse_tui.agents.workspace import SERVER_NAME
from drafthouse_tui.errors import InputError

Json = dict[str, Any]

# OpenCode reads this after the person's own files, so it beats them.
CONFIG_VARIABLE = "OPENCODE_CONFIG_CONTENT"

_VARIABLES: dict[str, str | None] = {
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


def isolate(folder: Path) -> dict[str, str | None]:
    """Prepare an empty folder for OpenCode to run in, and return the variables to run it with.

    Even with --pure, it imports the plugins of its config folder and of every folder above the one
    that it runs in. It looks in neither when the two are the same. The person's config files are
    still read.
    """
    mark_as_installed(folder)
    return {
        **_VARIABLES,
        "PWD": str(folder),
        "OPENCODE_CONFIG_DIR": str(folder),
        "OPENCODE_CONFIG": _extra_config_file(),
        CONFIG_VARIABLE: json.dumps(_given_config()),
    }


def mark_as_installed(config_folder: Path) -> None:
    """Keep OpenCode from downloading the package that it wants in each of its config folders."""
    (config_folder / "node_modules").mkdir(parents=True, exist_ok=True)
    lock = {"packages": {"": {"dependencies": {"@opencode-ai/plugin": "*"}}}}
    (config_folder / "package-lock.json").write_text(json.dumps(lock))


def _extra_config_file() -> str | None:
    """Return the config file that the person's variables name, since we take over one of them."""
    files = []
    if named := os.environ.get("OPENCODE_CONFIG"):
        files.append(Path(named))
    if folder := os.environ.get("OPENCODE_CONFIG_DIR"):
        candidates = [Path(folder, name) for name in ("opencode.json", "opencode.jsonc")]
        files += [file for file in candidates if file.exists()]
    paths = list(dict.fromkeys(str(file.absolute()) for file in files))
    if len(paths) > 1:
        raise InputError(
            f"OPENCODE_CONFIG and OPENCODE_CONFIG_DIR name {' and '.join(paths)}, and DraftHouse "
            "can give OpenCode only one of them. Merge them, or unset a variable."
        )
    return paths[0] if paths else None


def _given_config() -> Json:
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
    return json.dumps(_given_config() | _FIXED | ours)


def require_in_force(config: Json) -> None:
    """Raise `InputError` if the running config would send the spec anywhere but to its model.

    An administrator's or an organisation's config is read after ours, and can undo it.
    """
    is_in_force = {
        "share": config.get("share") == "disabled",
        "agent.title": config.get("agent", {}).get("title", {}).get("disable"),
        "compaction": not config.get("compaction", {}).get("auto"),
        "experimental.openTelemetry": not config.get("experimental", {}).get("openTelemetry"),
    }
    if undone := [name for name, holds in is_in_force.items() if not holds]:
        raise InputError(
            f"OpenCode's managed or organisation config turns on {' and '.join(undone)}, which "
            "could send the spec elsewhere. Use another agent, or accept that with "
            "'acp:opencode acp'."
        )
