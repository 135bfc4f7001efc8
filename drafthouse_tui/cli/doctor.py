"""`drafthouse doctor`: what is ready, and what to do about the rest. It calls no model."""

import os
import platform
import shutil
from argparse import Namespace
from pathlib import Path

from drafthouse_tui import __version__
from drafthouse_tui.agents import prices
from drafthouse_tui.agents.discovery import Found, NotReady, find_agents
from drafthouse_tui.config.files import (
    PROJECT_FILE,
    Config,
    load_config,
    load_project_config,
    repository_of,
)
from drafthouse_tui.engine.start.estimate import account_words
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.home import config_path, home
from drafthouse_tui.text import one_line


def doctor(_: Namespace) -> int:
    print(f"drafthouse {__version__}, Python {platform.python_version()}\n")
    git = shutil.which("git")
    _row(git is not None, "git", git or "Not found on the PATH. Install it.")
    nearest = next(folder for folder in (home(), *home().parents) if folder.exists())
    writable = nearest.is_dir() and os.access(nearest, os.W_OK)
    _row(
        writable,
        "home",
        str(home()) + ("" if writable else " cannot be written. Set DRAFTHOUSE_HOME."),
    )
    config = _check_configs()
    print("\nAgents")
    for agent in sorted(find_agents(config.catalog), key=lambda agent: isinstance(agent, NotReady)):
        _row(
            isinstance(agent, Found),
            agent.name,
            _about(agent) if isinstance(agent, Found) else agent.problem,
        )
    print("\nKeys and logins were found, not tried: no model was called.")
    return 0


def _check_configs() -> Config:
    config = Config()
    try:
        config = load_config()
        config.catalog.resolve(
            [
                *config.reviewers,
                *filter(None, [config.implementer, config.supervisor, config.judge]),
            ]
        )
        default = (
            f"The reviewer is {' and '.join(config.reviewers)}."
            if config.reviewer
            else "No reviewer is chosen."
        )
        _row(
            True,
            "config",
            f"{config_path()}{'' if config_path().exists() else ' (none yet)'}. {default}",
        )
    except InputError as error:
        _row(False, "config", str(error))
    repository = repository_of(Path(PROJECT_FILE))
    if repository and (path := repository / PROJECT_FILE).exists():
        try:
            _, refused = load_project_config(path)
            _row(
                not refused,
                "project",
                str(path) + (f" cannot set {', '.join(refused)}." if refused else ""),
            )
        except InputError as error:
            _row(False, "project", str(error))
    return config


def _about(agent: Found) -> str:
    model = (
        f"{agent.spec.model}: " if agent.spec.model and agent.spec.model not in agent.name else ""
    )
    return (
        model
        + account_words(agent.account)
        + ("" if prices.has_price(agent.spec) else " Its price is unknown.")
    )


def _row(ready: bool, name: str, words: str) -> None:
    print(f"{'✓' if ready else '✗'} {one_line(name):12} {one_line(words)}")
