"""Says what DraftHouse must know of a host, and holds what the hosts have in common."""

import json
from abc import ABC, abstractmethod
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

from drafthouse_tui.agents.clis.routes.files import shown
from drafthouse_tui.errors import InputError
from drafthouse_tui.interop.hosts.notes import Note

Json = dict[str, Any]

OUR_NAME = "drafthouse"
"""What the skill, the MCP server and our folder are called in every host."""
DESCRIPTION = "Reviews plans and design documents. It is written by 'drafthouse setup'."
HOOK_SECONDS = 24 * 60 * 60
"""How long a host waits for the hook, which may itself be waiting for a person."""


@dataclass(frozen=True)
class Entries:
    """Holds what a host is to run."""

    server: list[str]
    """The command that starts our MCP server."""
    hook: str | None
    """The shell command that reviews a plan, if the person wants that."""
    variables: list[str]
    """The names of the variables, among those that are set, which a reviewer may need."""


class Host(ABC):
    """Describes one coding agent: where it finds our entries, and how it talks to a hook."""

    NAME: str
    """What `setup` and `hook` call it."""
    TITLE: str

    @abstractmethod
    def our_folder(self) -> Path:
        """Return the folder, among the host's settings, that holds only our files."""

    @abstractmethod
    def our_files(self, entries: Entries) -> dict[str, str]:
        """Return the text of each file in our folder, by its path from there."""

    def shared_file(self) -> Path | None:
        """Return the person's own file, if the host takes some of our entries only from there."""
        return None

    def shared_text(self, text: str, entries: Entries | None) -> str:
        """Return the text of `shared_file` with these entries of ours, or with none."""
        return text

    @abstractmethod
    def own_agent(self) -> str:
        """Return the name under which this CLI can itself be the reviewer."""

    def key_variables(self) -> list[str]:
        """Return the variables that the host's own settings name as holding a key."""
        return []

    @abstractmethod
    def what_is_turned_off(self, entries: Entries) -> list[str]:
        """Return a warning for each of the person's settings that keeps an entry from running."""

    def next_steps(self, entries: Entries) -> list[str]:
        """Return what the person must still do once the entries are written."""
        return [f"Start a new session of {self.TITLE} to use it."]

    @abstractmethod
    def plan_in(self, event: Json) -> Path | Json:
        """Return the file of the plan that a hook's event is about.

        If there is nothing to review, return the answer to give instead.
        """

    @abstractmethod
    def answer(self, event: Json, note: Note, plan: Path | None) -> Json:
        """Return what hands the plan back. It must neither approve the plan nor make a loop."""


def hooks_are_off(path: Path, setting: str) -> str:
    """Return the warning about a setting that turns every hook off."""
    return f"No plan is reviewed unasked while {setting} in {shown(path)} turns all hooks off."


def skill_text() -> str:
    """Return the skill, which is the same for every host."""
    return files(__package__).joinpath("SKILL.md").read_text(encoding="utf-8")


def json_text(value: Json) -> str:
    """Return the text of a JSON file of ours."""
    return json.dumps(value, indent=2, ensure_ascii=False) + "\n"


def text_at(event: Json, *keys: str) -> str:
    """Return the text under these keys of a hook's event, or raise `InputError`."""
    value: object = event
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    if not isinstance(value, str) or not value:
        raise InputError(f"The hook was given no {'.'.join(keys)}.")
    return value
