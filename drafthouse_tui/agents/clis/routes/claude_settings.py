"""Reads Claude Code's settings files, and picks out of them what a route is made of."""

import json
import os
import re
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from drafthouse_tui.agents.clis.routes.files import project_folders, read_json, table_in, unreadable
from drafthouse_tui.agents.clis.routes.layers import Layer, Layers, remembered, shell
from drafthouse_tui.agents.clis.routes.route import Json
from drafthouse_tui.errors import InputError

KEY_HELPER = "apiKeyHelper"
MANAGED_FOLDER = Path(
    "/Library/Application Support/ClaudeCode" if sys.platform == "darwin" else "/etc/claude-code"
)

# The settings that reach a server and choose a model. Hooks, plugins and tools are not among them.
_TEXT_SETTINGS = (
    KEY_HELPER,
    "awsAuthRefresh",
    "awsCredentialExport",
    "gcpAuthRefresh",
    "customHeadersHelper",
    "proxyAuthHelper",
    "model",
    "effortLevel",
)
_MODEL_NAMES = "modelOverrides"
# A cloud's SDK or a helper may need any variable, so only those that steer Claude Code itself are
# sifted. Of those, these belong to a route.
_STEERING = ("CLAUDE_", "OTEL_", "MCP_")
_OF_A_ROUTE = re.compile(
    r"CLAUDE_CODE_(USE_(BEDROCK|MANTLE|VERTEX|FOUNDRY|GATEWAY|ANTHROPIC_)|SKIP_|DISABLE_|CLIENT_"
    r"|CERT_|PROXY_|OAUTH_|API_KEY_|CUSTOM_|EXTRA_BODY|ATTRIBUTION_|EFFORT_|MAX_\w+_TOKENS)"
)


def user_file() -> Path:
    """Return the path of the person's own settings."""
    folder = os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude"
    return Path(folder) / "settings.json"


def own_layers() -> Layers:
    """Return all that Claude Code goes by, outside any project."""
    drop_ins = sorted(MANAGED_FOLDER.glob("managed-settings.d/*.json"), reverse=True)
    managed = [*drop_ins, MANAGED_FOLDER / "managed-settings.json"]
    state_file = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home()) / ".claude.json"
    layers = [
        *(replace(_layer(path), is_fixed=True) for path in managed),
        _layer(user_file()),
        # Of this file, only the variables count.
        Layer(state_file, _variables(read_json(state_file), state_file)),
        shell(),
    ]
    return remembered(Layers(layers))


def project_layers() -> list[Layer]:
    """Return what the project here sets, the strongest first. It is never given to Claude Code."""
    layers = []
    for folder in project_folders():
        for name in ("settings.local.json", "settings.json"):
            # Claude Code too ignores a file that it cannot read.
            with suppress(InputError):
                layers.append(_layer(folder / ".claude" / name))
    return layers


def carried_variables(layers: Layers) -> dict[str, str]:
    """Return the variables of the settings files that a review takes over."""
    carried: dict[str, str] = {}
    for layer in reversed(layers.strongest_first):
        if layer.file:
            carried |= layer.variables
    return {
        name: value
        for name, value in carried.items()
        if not name.startswith(_STEERING) or _OF_A_ROUTE.match(name)
    }


def carried_settings(layers: Layers) -> Json:
    """Return the other settings that a review takes over."""
    carried: Json = {}
    for layer in reversed(layers.strongest_first):
        carried |= layer.settings
    return carried


def _layer(path: Path) -> Layer:
    everything = read_json(path)
    settings = {name: everything[name] for name in _TEXT_SETTINGS if everything.get(name)}
    if model_names := table_in(everything, path, _MODEL_NAMES):
        settings[_MODEL_NAMES] = model_names
    # For one value of the wrong type, Claude Code would drop all the settings that it is given.
    for name in _TEXT_SETTINGS:
        if not isinstance(settings.get(name, ""), str):
            raise unreadable(path, f"{name} must be text")
    if not all(isinstance(name, str) for name in model_names.values()):
        raise unreadable(path, f"each value of {_MODEL_NAMES} must be text")
    return Layer(path, _variables(everything, path), settings)


def _variables(settings: Json, path: Path) -> dict[str, str]:
    """Return a file's `env`, in which people also write numbers and truth values."""
    variables = {}
    for name, value in table_in(settings, path, "env").items():
        if value is None:
            continue
        text = value if isinstance(value, str) else json.dumps(value)
        if "=" in name or "\0" in name + text:
            raise unreadable(path, f"{name!r} in env cannot be a variable")
        variables[name] = text
    return variables
