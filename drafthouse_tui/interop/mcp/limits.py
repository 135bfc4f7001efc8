"""Checks what a client asks for against what the person allows, and seats the client."""

import os
import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from drafthouse_tui.agents.base import AgentSpec
from drafthouse_tui.config.files import Config, repository_of
from drafthouse_tui.config.flags import Flags
from drafthouse_tui.config.manifest import Seat, Setup
from drafthouse_tui.debate.vocabulary import CLIENT_ACTOR, RULES_ACTOR, Role
from drafthouse_tui.engine.start.requests import StartReview
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.original import Design, OriginalFolder
from drafthouse_tui.files.reading import read_bytes
from drafthouse_tui.files.repositories import real_path, repository_around
from drafthouse_tui.protocol.moves import ReplyFormat
from drafthouse_tui.store.catalog import find_review, is_own
from drafthouse_tui.store.spec_search import SPEC_SUFFIXES
from drafthouse_tui.text import count, well_formed

_A_SPEC = f"a file that ends in {', '.join(SPEC_SUFFIXES)}"
_CLIENT = AgentSpec(
    backend=CLIENT_ACTOR, label=CLIENT_ACTOR, reply_format=ReplyFormat.TOOLS, idle_timeout=3600
)


@dataclass(frozen=True)
class Terms:
    """Holds what the person set on the command line, for every review that the client starts."""

    reviewer: str | None = None
    """Reviews unless the client names another agent."""
    budget: float | Literal[False] | None = None


def design_request(spec: str | None, text: str | None, flags: Flags) -> StartReview:
    """Return the request to review the design that a client has named, or has sent."""
    if spec is not None and text is None:
        return StartReview(_spec_path(spec), flags)
    if spec is not None or text is None:
        raise InputError("Give either 'spec', which is a path, or the design itself as 'text'.")
    if not text.strip():
        raise InputError("'text' is empty, so there is nothing to review.")
    return StartReview(Path("-"), flags, piped=well_formed(text).encode(), encoding="utf-8")


def _spec_path(name: str) -> Path:
    """Return the path that a client named, unless it leads to a file that is not a spec."""
    if name and "\0" not in name:
        # Path.expanduser raises for an unknown user, and Path.is_dir for a name that is too long.
        path = Path(os.path.expanduser(name))  # noqa: PTH111
        if os.path.isdir(path):  # noqa: PTH112
            return path
        if _is_spec(path):
            # This refuses a REF:PATH, which could bring in files of any kind.
            read_bytes(path, most=0)
            return path
    raise InputError(f"Only a spec can be reviewed from here: a folder, or {_A_SPEC}.")


def check_documents(design: Design) -> None:
    """Refuse a folder through which a client could read files that are no part of a design.

    Beside its specs, a design in a repository may have files of other kinds, such as a contract.
    """
    original = design.original
    if not isinstance(original, OriginalFolder):
        return
    others = [name for name, file in original.files.items() if not _is_spec(Path(file.path))]
    if len(others) == len(original.files):
        raise InputError(f"That folder has no spec, which is {_A_SPEC}.")
    if others and repository_around(Path(original.path)) is None:
        raise InputError(
            f"That folder is in no git repository, and has {count(len(others), 'file')} that no "
            "spec's extension marks as a document. Name one spec, or ask the person to run: "
            f"drafthouse review {shlex.quote(original.path)}"
        )


def is_outside_the_project(design: Design) -> bool:
    """Tell whether the client works in a project, and has named a design that is in none."""
    first = next(iter(design.original.files.values()))
    if not first.path or repository_of(Path(first.path)):
        return False
    return repository_of(Path.cwd() / first.name) is not None


def _is_spec(path: Path) -> bool:
    return real_path(path).suffix.lower() in SPEC_SUFFIXES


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
