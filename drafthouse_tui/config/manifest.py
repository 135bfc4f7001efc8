"""`review.json`: where the spec came from, and who reviews it."""

import json
from datetime import datetime
from pathlib import PurePath

from pydantic import Field, ValidationError

from drafthouse_tui.agents.base import AgentSpec
from drafthouse_tui.debate.vocabulary import (
    CLIENT_ACTOR,
    DEMO_ACTOR,
    RULES_ACTOR,
    Pattern,
    Priority,
    Role,
)
from drafthouse_tui.errors import InputError, StorageError
from drafthouse_tui.files.original import Original
from drafthouse_tui.models import Frozen

FORMAT_VERSION = 1


class Lens(Frozen):
    name: str
    text: str
    """As it was when given."""


class Seat(Frozen):
    reviewer: int = 0
    """An index into `Setup.reviewers`."""
    lenses: tuple[Lens, ...] = ()


class Setup(Frozen):
    reviewers: tuple[AgentSpec, ...]
    seats: tuple[Seat, ...] = (Seat(),)
    seats_reason: str = "There is one reviewer."
    pattern: Pattern = Pattern.DEBATE
    implementer: AgentSpec | None = None
    """None follows the first reviewer, also when a resume names another."""
    supervisor: AgentSpec | None = None
    """None follows the first reviewer that has a model."""
    judge: AgentSpec | None = None
    rounds: int = 3
    fail_on: Priority = Priority.MEDIUM
    budget_usd: float | None = None
    brief: str = ""
    context: tuple[tuple[str, str], ...] = ()
    """Related documents: their names, and their texts as they were when given."""
    source: str | None = None
    """The folder of code that agent CLIs may read."""
    fresh: bool = False
    """It inherits nothing, and no later review looks past it."""
    focus: tuple[str, ...] = ()
    thorough: bool = False
    """Each reviewer's free reading is a call of its own."""

    def reads_apart(self, seat: int | None) -> bool:
        """Whether this seat's free reading is a call of its own. Only a model that DraftHouse calls can have one."""
        backend = self.agent_for(Role.REVIEWER, seat).backend
        return self.thorough and backend not in (RULES_ACTOR, CLIENT_ACTOR, DEMO_ACTOR)

    @property
    def agents(self) -> list[AgentSpec]:
        """Every one that may be called."""
        return list(
            dict.fromkeys(
                filter(None, [*self.reviewers, self.implementer, self.supervisor, self.judge])
            )
        )

    @property
    def key_variables(self) -> list[str]:
        return [agent.key_variable for agent in self.agents if agent.key_variable]

    def agent_for(self, role: Role, seat: int | None = None) -> AgentSpec:
        if seat is not None:
            return self.reviewers[self.seats[seat - 1].reviewer]
        if role is Role.IMPLEMENTER:
            return self.implementer or self.reviewers[0]
        own = {Role.SUPERVISOR: self.supervisor, Role.JUDGE: self.judge}.get(role)
        return own or next(
            (agent for agent in self.reviewers if agent.backend not in (RULES_ACTOR, CLIENT_ACTOR)),
            self.reviewers[0],
        )


class Manifest(Frozen):
    format_version: int = FORMAT_VERSION
    created: datetime
    spec_file: str = Field(pattern=r"^spec\.[A-Za-z0-9]{1,12}$")
    original: Original
    setup: Setup

    @property
    def spec_name(self) -> str:
        return PurePath(self.original.path).name or "stdin"

    def dump(self) -> str:
        # Through `json`, whose ASCII escapes also carry a path that is not valid UTF-8.
        return json.dumps(self.model_dump(), indent=2, default=datetime.isoformat) + "\n"


def load_manifest(text: str, review_id: str) -> Manifest:
    try:
        data = json.loads(text)
        if data["format_version"] > FORMAT_VERSION:
            raise InputError(
                f"Review {review_id} is in format {data['format_version']}, and this DraftHouse reads up to "
                f"{FORMAT_VERSION}. Upgrade DraftHouse to open it."
            )
        return Manifest.model_validate(data)
    except (ValueError, TypeError, KeyError, ValidationError) as error:
        raise StorageError(
            f"The review.json of {review_id} is damaged. Restore it from an earlier commit in the review's folder."
        ) from error
