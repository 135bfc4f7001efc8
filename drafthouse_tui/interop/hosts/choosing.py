"""Settles who reviews a host's plans and with what budget, and what the host is to run."""

import os
import shlex
import sys
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Literal

from drafthouse_tui.agents import prices
from drafthouse_tui.agents.catalog import command_words
from drafthouse_tui.agents.registry import declaration_of, open_backend
from drafthouse_tui.config.files import Config
from drafthouse_tui.config.flags import Flags
from drafthouse_tui.config.manifest import Setup
from drafthouse_tui.config.panel_setup import any_has_model
from drafthouse_tui.config.planning import plan_review
from drafthouse_tui.debate.vocabulary import RULES_ACTOR
from drafthouse_tui.engine.start.estimate import estimate_review
from drafthouse_tui.errors import InputError
from drafthouse_tui.interop.hosts.base import Entries, Host
from drafthouse_tui.text import dollars

Budget = float | Literal[False]
"""Dollars, or False for no limit."""

_USUAL_BUDGET = 2.0
# The variables by which DraftHouse and the agents find their settings, servers and keys.
_NEEDED_PREFIXES = (
    "DRAFTHOUSE_HOME",
    "ANTHROPIC_",
    "CLAUDE_CONFIG_DIR",
    "CLAUDE_CODE_USE_",
    "CLAUDE_CODE_SKIP_",
    "CLAUDE_CODE_OAUTH_",
    "CLAUDE_CODE_CLIENT_",
    "OPENAI_",
    "CODEX_HOME",
    "CODEX_API_KEY",
    "GEMINI_API_",
    "GEMINI_CLI_HOME",
    "GOOGLE_",
    "CLOUD_ML_",
    "AWS_",
    "AZURE_",
    "OLLAMA_",
    "OPENCODE_",
    "XDG_CONFIG_HOME",
    "XDG_DATA_HOME",
    "SSL_CERT_",
    "NODE_EXTRA_CA_CERTS",
)


@dataclass(frozen=True)
class Choice:
    """Holds who reviews, and for how much."""

    reviewer: str | None
    """None leaves it to the config, which may name a whole panel."""
    budget: Budget
    key_variables: list[str]
    """The variables that the person has named as holding a key."""
    notes: list[str]
    """What was picked and why, where plans will go, and who pays."""


def choose(host: Host, reviewer: str | None, budget: Budget | None, config: Config) -> Choice:
    """Fill in what the flags leave out. Raise `InputError` if what they name cannot work."""
    reason = ""
    if reviewer is None and config.reviewers:
        reason = " (it follows your config)"
    elif reviewer is None:
        reviewer, reason = _own_reviewer(host, config)
    elif reviewer not in config.agents:
        reviewer = _with_full_paths(reviewer)
    flags = Flags(reviewer=[reviewer] if reviewer else ())
    # No project's settings count yet, and the top folder is in no project.
    setup = plan_review(Path("/"), flags, config).setup
    _refuse_relative_paths(setup)
    notes = [f"Reviewer: {' and '.join(_labels(setup))}{reason}."]
    if budget is None:
        budget = _usual_budget(setup, notes)
    limit = f"{dollars(budget)} for each review, or a project's own if lower" if budget else "none"
    notes.append(f"Budget: {limit}. To choose otherwise, give --reviewer and --budget.")

    estimate = estimate_review(setup.changed(budget_usd=budget or None), spec="")
    for agent, account in estimate.accounts.items():
        notes.append(f"{agent.label}: plans go to {account.destination}; paid by {account.payer}.")
        if setup.changed(source="/").source_for(agent):
            notes.append(f"{agent.label} may also read the code of the plan's project.")
    if not any_has_model(setup.reviewers):
        verb = "review" if estimate.accounts else "read"
        notes.append(f"No model will {verb} your plans: the rules make mechanical checks only.")
    key_variables = [agent.key_variable for agent in config.agents.values() if agent.key_variable]
    return Choice(reviewer, budget, [*key_variables, *host.key_variables()], notes)


def _with_full_paths(reviewer: str) -> str:
    """Return a reviewer's name so that, if it is a command, it means the same in every project."""
    backend, _, command = reviewer.strip().partition(":")
    if not declaration_of(backend).needs_command:
        return reviewer
    words = command_words(command, "command")
    in_full = _in_full(words)
    return reviewer if in_full == words else f"{backend}:{shlex.join(in_full)}"


def _refuse_relative_paths(setup: Setup) -> None:
    """Refuse a command in the config that would run a file of whichever project is open."""
    for agent in setup.agents:
        for words in (agent.command, agent.prefix):
            if _in_full(words) != words:
                raise InputError(
                    f"Your config runs '{shlex.join(words)}', which would be another file in each "
                    "project. Write its path in full there, and run setup again."
                )


def _in_full(command: tuple[str, ...]) -> tuple[str, ...]:
    """Return a command with the full path of each file that it names from the current folder."""
    words = []
    for index, word in enumerate(command):
        is_from_path = index == 0 and "/" not in word
        # Unlike pathlib, os.path raises no error for a word that is too long to name a file.
        is_file = word.startswith(("./", "../")) or os.path.isfile(word)  # noqa: PTH113
        is_relative = is_file and not is_from_path and not word.startswith("/")
        words.append(str(Path(word).absolute()) if is_relative else word)
    return tuple(words)


def _labels(setup: Setup) -> list[str]:
    return list(dict.fromkeys(agent.label for agent in setup.reviewers))


def _own_reviewer(host: Host, config: Config) -> tuple[str, str]:
    """Return the host's own CLI if that is ready, or else the rules, with the reason to give."""
    name = host.own_agent()
    try:
        (agent,) = config.catalog.resolve([name])
        open_backend(agent).account()
    except InputError as error:
        return RULES_ACTOR, f" (since {name} is not ready: {str(error).rstrip('.')})"
    return name, f" (a separate run of {host.TITLE})"


def _usual_budget(setup: Setup, notes: list[str]) -> Budget:
    if setup.budget_usd:
        return setup.budget_usd
    for agent in setup.agents:
        if declaration_of(agent.backend).sends_spec and not prices.has_price(agent):
            notes.append(f"The price of {agent.label} is unknown, so only the rounds limit it.")
            return False
    return _USUAL_BUDGET


def entries_for(host: Host, choice: Choice, *, with_hook: bool) -> Entries:
    """Return the commands for a host to run. They need nothing on its PATH."""
    # Without -P, a package in the project that the host has open could stand in for ours.
    drafthouse = [sys.executable, "-P", "-m", "drafthouse_tui"]
    flags = ["--reviewer", choice.reviewer] if choice.reviewer else []
    flags += ["--budget", _budget_text(choice.budget)]
    hook = shlex.join([*drafthouse, "hook", host.NAME, *flags])
    variables = [name for name in sorted(os.environ) if _is_needed(name, choice)]
    return Entries([*drafthouse, "mcp", *flags], hook if with_hook else None, variables)


def _budget_text(budget: Budget) -> str:
    if not budget:
        return "none"
    return format(Decimal(str(budget)).normalize(), "f")


def _is_needed(name: str, choice: Choice) -> bool:
    is_of_a_proxy = name.upper().endswith("_PROXY")
    return is_of_a_proxy or name.startswith(_NEEDED_PREFIXES) or name in choice.key_variables
