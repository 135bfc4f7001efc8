"""Reads Codex's own config and variables. Codex loads both for itself."""

import os
from pathlib import Path

from drafthouse_tui.agents.clis.routes.files import read_dotenv, read_toml, table_in, unreadable
from drafthouse_tui.agents.clis.routes.layers import Layer, Layers, remembered, shell
from drafthouse_tui.agents.clis.routes.route import Json

SYSTEM_FOLDER = Path("/etc/codex")
_TEXT_SETTINGS = ("model", "model_provider", "openai_base_url", "chatgpt_base_url")


def own_folder() -> Path:
    """Return the folder of the person's own config."""
    return Path(os.environ.get("CODEX_HOME") or "~/.codex").expanduser()


def read_config() -> Json:
    """Return the person's config, over the system's and under an administrator's.

    A project's config is not among them, since Codex takes no provider from there.
    """
    config: Json = {}
    weakest_first = (
        SYSTEM_FOLDER / "config.toml",
        own_folder() / "config.toml",
        SYSTEM_FOLDER / "managed_config.toml",
    )
    for path in weakest_first:
        config = _merged(config, _checked(read_toml(path), path))
    return config


def _checked(config: Json, path: Path) -> Json:
    if "profile" in config:
        cause = "Codex no longer takes a profile from there: move its settings to the top"
        raise unreadable(path, cause)
    for name in _TEXT_SETTINGS:
        if not isinstance(config.get(name, ""), str):
            raise unreadable(path, f"{name} must be text")
    table_in(config, path, "mcp_servers")
    for provider in table_in(config, path, "model_providers"):
        table_in(config, path, "model_providers", provider, "http_headers")
        table_in(config, path, "model_providers", provider, "env_http_headers")
        table_in(config, path, "model_providers", provider, "query_params")
    return config


def _merged(weaker: Json, stronger: Json) -> Json:
    merged = weaker | stronger
    for name, value in stronger.items():
        if isinstance(value, dict) and isinstance(weaker.get(name), dict):
            merged[name] = _merged(weaker[name], value)
    return merged


def own_layers() -> Layers:
    """Return Codex's variables. Its `.env` overrides the shell, but cannot set those of its own."""
    path = own_folder() / ".env"
    variables = {
        name: value
        for name, value in read_dotenv(path, expands=True).items()
        if not name.upper().startswith("CODEX_")
    }
    return remembered(Layers([Layer(path, variables, is_fixed=True), shell()]))
