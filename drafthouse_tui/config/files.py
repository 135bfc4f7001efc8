"""The two settings files: the person's own, and one in the spec's repository, which may be a stranger's."""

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
from drafthouse_tui.files.home import config_path, home
from drafthouse_tui.files.reading import read_text, read_toml, write_private
from drafthouse_tui.models import Frozen

PROJECT_FILE = ".drafthouse.toml"


class ProjectConfig(Frozen):
    """The settings that either file may have."""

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
        if command_line is not None and ("\0" in command_line or not shlex.split(command_line)):
            raise ValueError("it must be a program and its arguments")
        return command_line

    @property
    def reviewers(self) -> list[str]:
        return [self.reviewer] if isinstance(self.reviewer, str) else self.reviewer or []

    @property
    def catalog(self) -> AgentCatalog:
        return AgentCatalog(self.agents, self.prices, self.idle_timeout, self.timeout)


_C = TypeVar("_C", bound=ProjectConfig)


def load_config() -> Config:
    return _validated(Config, read_toml(config_path()), config_path())


def load_project_config(path: Path) -> tuple[ProjectConfig, list[str]]:
    """Also the keys that were left out, because only the person's own file may set them."""
    data = read_toml(path)
    refused = [
        key for key in data if key in Config.model_fields and key not in ProjectConfig.model_fields
    ]
    return _validated(
        ProjectConfig, {key: data[key] for key in data if key not in refused}, path
    ), refused


def repository_of(path: Path) -> Path | None:
    """A home folder that is kept in git does not count: it is no project, and is full of private files."""
    root = next((folder for folder in path.resolve().parents if (folder / ".git").exists()), None)
    return None if root is None or Path.home().resolve().is_relative_to(root) else root


def remember_reviewer(name: str) -> None:
    """At the top of the file, where it is in no table. The rest stays as the person wrote it."""
    path = config_path().resolve()
    try:
        home().mkdir(mode=0o700, parents=True, exist_ok=True)
        write_private(path, f"reviewer = {json.dumps(name, ensure_ascii=False)}\n{read_text(path)}")
    except OSError as error:
        raise InputError(
            f"Cannot save the choice in {path}: {error.strerror}. Use --reviewer instead."
        ) from error


def _validated(kind: type[_C], data: dict[str, Any], path: Path) -> _C:
    try:
        return kind.model_validate(data, strict=True)
    except ValidationError as error:
        # Values are never repeated: one may be a key that was put in the wrong place.
        problems = dict.fromkeys(map(_problem, error.errors()))
        raise InputError(f"{path}: {' '.join(problems)} See docs/config.md.") from None


def _problem(error: ErrorDetails) -> str:
    place = [str(part) for part in error["loc"]]
    name = ".".join(place)
    if error["type"] == "extra_forbidden":
        table: type[Frozen] = (
            AgentSettings if place[0] == "agents" else Price if place[0] == "prices" else Config
        )
        if re.search(r"key(?!map|s$|bind)|token|secret", place[-1]):
            return f"'{name}' is no setting. Keep a key in the environment, and name its variable with key_variable."
        meant = get_close_matches(place[-1], list(table.model_fields), 1)
        return f"'{name}' is no setting. " + (
            f"Did you mean '{meant[0]}'?"
            if meant
            else f"These are: {', '.join(table.model_fields)}."
        )
    if place[-1] == "key_variable":
        return f"'{name}' must be the name of an environment variable, in capitals, and not the key itself."
    if place[0] == "reviewer":
        return "'reviewer' must be an agent's name, or a list of them."
    if place[0] == "source":
        return "'source' must be a folder's path, or false."
    return f"'{name}': {error['msg']}."
