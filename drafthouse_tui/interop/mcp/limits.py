"""Checks what a client asks for against what the person allows, and seats the client."""

import os
from collections.abc import Mapping
from pathlib import Path

from drafthouse_tui.agents.base import AgentSpec
from drafthouse_tui.config.files import Config
from drafthouse_tui.config.manifest import Seat, Setup
from drafthouse_tui.debate.vocabulary import CLIENT_ACTOR, RULES_ACTOR, Role
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.reading import read_bytes
from drafthouse_tui.protocol.moves import ReplyFormat
from drafthouse_tui.store.catalog import find_review, is_own
from drafthouse_tui.store.spec_search import SPEC_SUFFIXES

_CLIENT = AgentSpec(
    backend=CLIENT_ACTOR, label=CLIENT_ACTOR, reply_format=ReplyFormat.TOOLS, idle_timeout=3600
)


def spec_path(name: str) -> Path:
    """Return the path that a client named, unless it leads to a file that is not a spec."""
    if "\0" not in name:
        # Path.expanduser raises for an unknown user.
        path = Path(os.path.expanduser(name))  # noqa: PTH111
        if path.resolve().suffix.lower() in SPEC_SUFFIXES:
            # This refuses a folder and a REF:PATH, which could bring in files of any kind.
            read_bytes(path, most=0)
            return path
    suffixes = ", ".join(SPEC_SUFFIXES)
    raise InputError(f"Only a spec can be reviewed from here: a file that ends in {suffixes}.")


def review_folder(name: str) -> Path:
    """Return the folder of the review that a client named. One from elsewhere is refused."""
    folder = find_review(name)
    if not is_own(folder):
        raise InputError("Name a review by its ID. list_reviews gives them.")
    return folder


def allowed_agents(config: Config) -> list[str]:
    """Return the agents that a client may name: the built-in rules, and those in the config."""
    return list(dict.fromkeys([RULES_ACTOR, *config.agents]))


def check_agents(names_by_role: Mapping[str, str], seat: str | None, config: Config) -> None:
    """Refuse an agent that the person has not configured, or one for the client's own seat."""
    if seat in names_by_role:
        raise InputError(f"You cannot both take the {seat}'s seat and name an agent for it.")
    allowed = allowed_agents(config)
    for name in names_by_role.values():
        if name not in allowed:
            raise InputError(
                f"'{name}' is not among the person's configured agents: {', '.join(allowed)}."
            )


def adjusted_setup(setup: Setup, seat: str | None, rounds: int | None) -> Setup:
    """Return the person's setup with the client in its seat, and with fewer rounds if it asks."""
    if rounds is not None:
        if rounds > setup.rounds:
            raise InputError(f"The person's setting allows {setup.rounds} rounds at most.")
        # JSON Schema counts 2.0 as an integer.
        setup = setup.model_copy(update={"rounds": int(rounds)})
    if seat == Role.IMPLEMENTER:
        return setup.model_copy(update={"implementer": _CLIENT, "author_revises": False})
    if seat == Role.REVIEWER:
        return _with_client_reviewing(setup)
    return setup


def _with_client_reviewing(setup: Setup) -> Setup:
    """Have the client review alone, and not also answer itself."""
    alone = Setup(reviewers=(_CLIENT,))
    changes = {
        "reviewers": alone.reviewers,
        "seats": (Seat(),),
        "seats_reason": alone.seats_reason,
        "pattern": alone.pattern,
        "supervisor": alone.supervisor,
        "implementer": setup.agent_for(Role.IMPLEMENTER),
    }
    return setup.model_copy(update=changes)
