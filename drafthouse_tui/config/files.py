"""Reads the two settings files: the person's own, and one in the spec's repository.

The second may be a stranger's, so it can set far less.
"""

import json
import re
import shlex
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Literal, TypeVar

from pydantic import ConfigDict, Field, PositiveFloat, ValidationError, field_validator
from pydantic_core import ErrorDetails

from drafthouse_tui.agents.base import IDLE_SECONDS, Price
from drafthouse_tui.agents.catalog import AgentCatalog, AgentSettings
from drafthouse_tui.debate.vocabulary import RULES_ACTOR
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.durable import write_private
from drafthouse_tui.files.home import config_path, home
from drafthouse_tui.files.reading import read_text, read_toml
from drafthouse_tui.files.repositories import enclosing_repository
from drafthouse_tui.models import Frozen

PROJECT_FILE = ".drafthouse.toml"

# A setting's name that suggests a secret. "keys", "keymap" and "max_tokens" do not.
_NAMES_A_SECRET = r"key(?!map|s$|bind)|(?<!max_)token(?!s)|secret"


class ProjectConfig(Frozen):
    """Holds the settings that either file may have. None is one that the file leaves out."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    rounds: int | None = Field(default=None, ge=0, le=999_999)
    fail_on: Literal["high", "medium", "low"] | None = None
    budget: PositiveFloat | None = None
    brief: str | None = None
    context: list[str] | None = None
    source: str | Literal[False] | None = None

    @field_validator("fail_on", mode="before")
    @classmethod
    def _any_case(cls, value: object) -> object:
        return value.lower() if isinstance(value, str) else value


class Config(ProjectConfig):
    """Holds the person's own file as it is written, before `planning` makes a `Setup` of it."""

    reviewer: str | list[str] | None = None
    pattern: Literal["debate", "panel", "sequence", "supervisor"] | None = None
    lens: list[str] | None = None
    supervisor: str | None = None
    judge: str | None = None
    implementer: str | None = None
    idle_timeout: PositiveFloat = IDLE_SECONDS
    timeout: PositiveFloat | None = None
    theme: str | None = None
    notify: bool = True
    hook: str | None = None
    handoff: str | None = None
    keys: dict[str, str] = Field(default_factory=dict)
    agents: dict[str, AgentSettings] = Field(default_factory=dict)
    prices: dict[str, Price] = Field(default_factory=dict)

    @field_validator("agents")
    @classmethod
    def _rules_stay_free(cls, agents: dict[str, AgentSettings]) -> dict[str, AgentSettings]:
        if RULES_ACTOR in agents:
            raise ValueError(
                f"'{RULES_ACTOR}' always means the built-in agent, so choose another name"
            )
        return agents

    @field_validator("hook", "handoff")
    @classmethod
    def _is_a_command(cls, command_line: str | None) -> str | None:
        if command_line is None:
            return None
        if "\0" in command_line or not shlex.split(command_line):
            raise ValueError("it must be a program and its arguments")
        return command_line

    @property
    def reviewers(self) -> list[str]:
        """Return the reviewers' names, whether the file gives one or a list."""
        if isinstance(self.reviewer, str):
            return [self.reviewer]
        return self.reviewer or []

    @property
    def catalog(self) -> AgentCatalog:
        """Return the catalog that resolves agents' names by this config."""
        return AgentCatalog(self.agents, self.prices, self.idle_timeout, self.timeout)


_C = TypeVar("_C", bound=ProjectConfig)


def load_config() -> Config:
    """Read the person's own config. A missing file gives the defaults."""
    path = config_path()
    data = read_toml(path)
    if not data:
        # With nothing to check, a launch is spared the building of the validator.
        return Config.model_construct()
    return _validated(Config, data, str(path))


def load_project_config(path: Path) -> tuple[ProjectConfig, list[str]]:
    """Read a repository's file from disk, as `project_config` does."""
    return project_config(read_toml(path), str(path))


def project_config(data: dict[str, Any], name: str) -> tuple[ProjectConfig, list[str]]:
    """Check a repository's file. Also return the keys that only the person's own file may set.

    Those are left out of the settings.
    """
    personal = Config.model_fields.keys() - ProjectConfig.model_fields.keys()
    left_out = [key for key in data if key in personal]
    kept = {key: value for key, value in data.items() if key not in personal}
    return _validated(ProjectConfig, kept, name), left_out


def repository_of(path: Path) -> Path | None:
    """Return the root of the project that a file is in, or None if it is in no git repository.

    A home folder that is kept in git does not count: it is no project, and is full of private
    files.
    """
    root = enclosing_repository(path)
    if root is None or Path.home().resolve().is_relative_to(root):
        return None
    return root


def remember_reviewer(name: str) -> None:
    """Save a default reviewer in the person's config.

    It goes at the top of the file, where it is in no table. The rest stays as the person wrote it.
    """
    path = config_path().resolve()
    setting = f"reviewer = {json.dumps(name, ensure_ascii=False)}\n"
    try:
        home().mkdir(mode=0o700, parents=True, exist_ok=True)
        write_private(path, setting + read_text(path))
    except OSError as error:
        raise InputError(
            f"Cannot save the choice in {path}: {error.strerror}. Use --reviewer instead."
        ) from error


def _validated(kind: type[_C], data: dict[str, Any], name: str) -> _C:
    try:
        return kind.model_validate(data, strict=True)
    except ValidationError as error:
        # Values are never repeated: one may be a key that was put in the wrong place.
        problems = dict.fromkeys(_problem(details) for details in error.errors())
        raise InputError(f"{name}: {' '.join(problems)} Correct that file.") from None


def _problem(error: ErrorDetails) -> str:
    """Put one of pydantic's complaints into a sentence for the person."""
    place = [str(part) for part in error["loc"]]
    name = ".".join(place)
    if error["type"] == "extra_forbidden":
        return f"'{name}' is no setting. {_hint_for_unknown(place)}"
    if place[-1] == "key_variable":
        return (
            f"'{name}' must be the name of an environment variable, in capitals, "
            "and not the key itself."
        )
    if place[0] == "reviewer":
        return "'reviewer' must be an agent's name, or a list of them."
    if place[0] == "agents" and place[2:3] == ["source"]:
        return f"'agents.{place[1]}.source' must be true, false or a folder's path."
    if place[0] == "source":
        return "'source' must be a folder's path, or false."
    return f"'{name}': {error['msg']}."


def _hint_for_unknown(place: list[str]) -> str:
    """Say what the person may have meant by a setting that does not exist."""
    key = place[-1]
    if re.search(_NAMES_A_SECRET, key):
        return "Keep a key in the environment, and name its variable with key_variable."
    tables: dict[str, type[Frozen]] = {"agents": AgentSettings, "prices": Price}
    known = list(tables.get(place[0], Config).model_fields)
    if closest := get_close_matches(key, known, 1):
        return f"Did you mean '{closest[0]}'?"
    return f"These are: {', '.join(known)}."
