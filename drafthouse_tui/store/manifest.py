"""`review.json`: where the spec came from, and who reviews it."""

import json
from datetime import datetime

from pydantic import ValidationError

from drafthouse_tui.agents.base import AgentSpec
from drafthouse_tui.debate.events import Frozen
from drafthouse_tui.debate.vocabulary import Priority, Role
from drafthouse_tui.errors import InputError, StorageError
from drafthouse_tui.spec.decode import LineEnds

FORMAT_VERSION = 1


class Original(Frozen):
    path: str
    sha256: str
    encoding: str
    bom: bool
    line_ends: LineEnds
    copy_file: str | None = None
    """Holds its text, once that is no longer the text of the first commit."""


class Setup(Frozen):
    reviewers: tuple[AgentSpec, ...]
    implementer: AgentSpec | None = None
    """None follows the first reviewer, also when a resume names another."""
    rounds: int = 3
    fail_on: Priority = Priority.MEDIUM
    budget_usd: float | None = None
    brief: str = ""
    context: tuple[tuple[str, str], ...] = ()
    """Related documents: their names, and their texts as they were when given."""
    source: str | None = None
    """The folder of code that agent CLIs may read."""

    @property
    def seats(self) -> dict[Role, AgentSpec]:
        return {role: self.agent_for(role) for role in (Role.REVIEWER, Role.IMPLEMENTER)}

    @property
    def key_variables(self) -> list[str]:
        return [agent.key_variable for agent in self.seats.values() if agent.key_variable]

    def agent_for(self, role: Role) -> AgentSpec:
        return self.implementer if role is Role.IMPLEMENTER and self.implementer else self.reviewers[0]


class Manifest(Frozen):
    format_version: int = FORMAT_VERSION
    created: datetime
    spec_file: str
    original: Original
    setup: Setup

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
