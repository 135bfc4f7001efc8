"""Runs `drafthouse doctor`, which says what is ready and what to do about the rest.

It calls no model.
"""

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
from drafthouse_tui.debate.vocabulary import NO_IMPLEMENTER
from drafthouse_tui.engine.start.estimate import account_words
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.home import config_path, home
from drafthouse_tui.text import one_line

_NAME_WIDTH = 12


def doctor(_: Namespace) -> int:
    """Print a row for each check and each agent. The exit code is 0 whatever is found."""
    print(f"drafthouse {__version__}, Python {platform.python_version()}")
    print("\nSet-up")
    _check_git()
    _check_home()
    config = _check_config()
    _check_project_config()
    print("\nAgents (you need only one; choose it with --reviewer NAME)")
    _check_agents(config)
    print("\nNo model was called, so a key or a login that was found may still be refused.")
    return 0


def _check_git() -> None:
    if path := shutil.which("git"):
        _print_ready("git", path)
    else:
        _print_problem("git", "Not found on the PATH. Install it: reviews are stored with git.")


def _check_home() -> None:
    folder = home()
    # The folder is made when it is first needed, so it may not be there yet.
    nearest = next(each for each in (folder, *folder.parents) if each.exists())
    if nearest.is_dir() and os.access(nearest, os.W_OK):
        _print_ready("home", f"Reviews are kept under {folder}")
    else:
        _print_problem("home", f"{folder} cannot be written. Set DRAFTHOUSE_HOME to one that can.")


def _check_config() -> Config:
    """Check the person's config file. Return it, or the defaults if it cannot be read."""
    config = Config()
    try:
        config = load_config()
        others = [name for name in (config.implementer, config.supervisor, config.judge) if name]
        others = [name for name in others if name != NO_IMPLEMENTER]
        config.catalog.resolve([*config.reviewers, *others])
    except InputError as error:
        _print_problem("config", str(error))
        return config
    place = str(config_path())
    if not config_path().exists():
        place += " does not exist, and is optional"
    if config.reviewer:
        default = f"The default reviewer is {' and '.join(config.reviewers)}."
    else:
        default = "No default reviewer is set."
    _print_ready("config", f"{place}. {default}")
    return config


def _check_project_config() -> None:
    """Check the config file of the repository that the current folder is in, if it has one."""
    repository = repository_of(Path(PROJECT_FILE))
    if repository is None:
        return
    path = repository / PROJECT_FILE
    if not path.exists():
        return
    try:
        _, refused = load_project_config(path)
    except InputError as error:
        _print_problem("project", str(error))
        return
    if refused:
        advice = "Such settings are ignored there, and belong in your own config."
        _print_problem("project", f"{path} cannot set {', '.join(refused)}. {advice}")
    else:
        _print_ready("project", str(path))


def _check_agents(config: Config) -> None:
    """List the agents that are ready, and then the others with what each lacks."""
    agents = find_agents(config.catalog)
    for found in agents:
        if isinstance(found, Found):
            _print_ready(found.name, _agent_words(found))
    for found in agents:
        if isinstance(found, NotReady):
            _print_problem(found.name, found.problem)


def _agent_words(found: Found) -> str:
    """Say which model an agent uses, where the spec would go, and who would pay."""
    words = account_words(found.account)
    model = found.agent.model
    if model and model not in found.name:
        words = f"With {model}, {words}"
    else:
        words = words[0].upper() + words[1:]
    if not prices.has_price(found.agent):
        words += " Its price is unknown."
    return words


def _print_ready(name: str, words: str) -> None:
    print(f"✓ {one_line(name):{_NAME_WIDTH}} {one_line(words)}")


def _print_problem(name: str, words: str) -> None:
    print(f"✗ {one_line(name):{_NAME_WIDTH}} {one_line(words)}")
