"""Reads the variables and the choice of login that Gemini CLI would go by."""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from drafthouse_tui.agents.clis.routes.files import (
    project_folders,
    read_dotenv,
    read_json,
    table_in,
)
from drafthouse_tui.agents.clis.routes.layers import Layer, Layers, remembered, shell
from drafthouse_tui.agents.clis.routes.proxies import PROXY_VARIABLES
from drafthouse_tui.errors import InputError

SELECTED_LOGIN = "selectedType"

_SYSTEM_FOLDER = (
    "/Library/Application Support/GeminiCli" if sys.platform == "darwin" else "/etc/gemini-cli"
)
# A .env file is often some other program's too. These are the parts of it that are Gemini CLI's.
_ITS_VARIABLES = (
    "GEMINI_",
    "GOOGLE_",
    "CODE_ASSIST_",
    "CLOUDSDK_",
    "NODE_EXTRA_CA_CERTS",
    "NO_PROXY",
    "no_proxy",
    *PROXY_VARIABLES,
)


def own_home() -> Path:
    """Return the folder that has the person's `.gemini` in it."""
    return Path(os.environ.get("GEMINI_CLI_HOME") or Path.home())


def own_layers() -> Layers:
    """Return all that Gemini CLI goes by, outside any project."""
    return remembered(_layers([own_home()], []))


def project_layers() -> Layers | None:
    """Return what it would go by if it were started here, or None if that cannot be read."""
    folders = project_folders()
    with suppress(InputError):
        settings = [_settings_layer(folder / ".gemini" / "settings.json") for folder in folders]
        return _layers([*folders, own_home()], settings)
    return None


def _layers(folders: Sequence[Path], project_settings: Sequence[Layer]) -> Layers:
    """Stack the settings files, the shell, and the first `.env` that these folders have."""
    system = Path(
        os.environ.get("GEMINI_CLI_SYSTEM_SETTINGS_PATH") or f"{_SYSTEM_FOLDER}/settings.json"
    )
    defaults = Path(
        os.environ.get("GEMINI_CLI_SYSTEM_DEFAULTS_PATH") or system.parent / "system-defaults.json"
    )
    candidates = [folder / name for folder in folders for name in (".gemini/.env", ".env")]
    dotenvs = [path for path in candidates if os.access(path, os.F_OK)]
    return Layers(
        [
            replace(_settings_layer(system), is_fixed=True),
            *project_settings,
            _settings_layer(own_home() / ".gemini" / "settings.json"),
            _settings_layer(defaults),
            shell(),
            *map(_dotenv_layer, dotenvs[:1]),
        ]
    )


def _settings_layer(path: Path) -> Layer:
    selected = table_in(read_json(path), path, "security", "auth").get(SELECTED_LOGIN)
    return Layer(path, {}, {SELECTED_LOGIN: selected} if selected else {})


def _dotenv_layer(path: Path) -> Layer:
    variables = read_dotenv(path)
    return Layer(
        path, {name: value for name, value in variables.items() if name.startswith(_ITS_VARIABLES)}
    )
