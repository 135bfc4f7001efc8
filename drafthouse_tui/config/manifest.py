"""Defines `review.json`: where the spec came from, and who reviews it."""

import json
from datetime import datetime
from typing import TypedDict, Unpack

from pydantic import Field, ValidationError

from drafthouse_tui.agents.base import AgentSpec
from drafthouse_tui.agents.registry import declaration_of
from drafthouse_tui.debate.vocabulary import FIRST_FORMAT, LATEST_FORMAT, Pattern, Priority, Role
from drafthouse_tui.errors import InputError, StorageError
from drafthouse_tui.files.original import Origin
from drafthouse_tui.models import Frozen
from drafthouse_tui.protocol.moves import ReplyFormat
from drafthouse_tui.spec.likeness import Fingerprint


class Lens(Frozen):
    """Tells a reviewer what to look for."""

    name: str
    text: str
    """As it was when given."""


class Seat(Frozen):
    """Describes one place among the reviewers: the agent that fills it, and its lenses."""

    reviewer: int = 0
    """An index into `Setup.reviewers`."""
    lenses: tuple[Lens, ...] = ()


class _SetupFields(TypedDict, total=False):
    """Repeats the fields of `Setup`, so that mypy checks each call of `Setup.changed`."""

    reviewers: tuple[AgentSpec, ...]
    seats: tuple[Seat, ...]
    seats_reason: str
    pattern: Pattern
    implementer: AgentSpec | None
    author_revises: bool
    supervisor: AgentSpec | None
    judge: AgentSpec | None
    rounds: int
    fail_on: Priority
    budget_usd: float | None
    brief: str
    context: tuple[tuple[str, str], ...]
    source: str | None
    source_by_flag: bool
    fresh: bool
    focus: tuple[str, ...]
    rest_was_reviewed: bool
    thorough: bool


class Setup(Frozen):
    """Holds every setting of one review, as worked out from the `Flags` and the `Config`.

    It is stored, so that a resume needs neither of those.
    """

    reviewers: tuple[AgentSpec, ...]
    seats: tuple[Seat, ...] = (Seat(),)
    seats_reason: str = "There is one reviewer."
    """Why the seats are as they are, for the ledger."""
    pattern: Pattern = Pattern.DEBATE
    implementer: AgentSpec | None = None
    """None follows the first reviewer, also when a resume names another."""
    author_revises: bool = False
    """There is no implementer. Open points wait for the author's next draft."""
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
    """The folder of code that the spec is about. `source_for` says who may read it."""
    source_by_flag: bool = False
    """--source named that folder, or none, and so speaks for every agent."""
    fresh: bool = False
    """It inherits nothing, and no later review looks past it."""
    focus: tuple[str, ...] = ()
    """The sections that --since found changed. Empty means all of them."""
    rest_was_reviewed: bool = False
    """A model has read every section outside `focus`, as it stands, in an earlier review."""
    thorough: bool = False
    """Each reviewer's free reading is a call of its own."""

    def changed(self, **fields: Unpack[_SetupFields]) -> "Setup":
        """Return a copy with these fields replaced."""
        return self.model_copy(update=fields)

    def reads_apart(self, seat: int | None) -> bool:
        """Return whether this seat's free reading is a call of its own.

        Only a model that DraftHouse calls can have one.
        """
        backend = self.agent_for(Role.REVIEWER, seat).backend
        return self.thorough and declaration_of(backend).calls_model

    def source_for(self, agent: AgentSpec) -> str | None:
        """Return the folder of code that this agent may read, or None.

        A coding agent reads the review's code unasked, as it does when the person runs it. Any
        other is sent code only by --source, or by its own table in the person's config.
        """
        takes_tools = declaration_of(agent.backend).takes_tools and not agent.prefix
        if not takes_tools or agent.source is False:
            return None
        if self.source_by_flag:
            return self.source
        if isinstance(agent.source, str):
            return agent.source
        if agent.source or agent.reply_format is ReplyFormat.TOOLS:
            return self.source
        return None

    @property
    def agents(self) -> list[AgentSpec]:
        """Return every agent that may be called, each once."""
        named = [*self.reviewers, self.implementer, self.supervisor, self.judge]
        return list(dict.fromkeys(agent for agent in named if agent))

    @property
    def key_variables(self) -> list[str]:
        """Return the variables that the config names for its agents' keys."""
        return [agent.key_variable for agent in self.agents if agent.key_variable]

    def agent_for(self, role: Role, seat: int | None = None) -> AgentSpec:
        """Return the agent of a seat, counted from 1, or else of a role.

        A judge or a supervisor that was not named is the first reviewer that can stand in, as is
        the reviewer of no particular seat.
        """
        if seat is not None:
            return self.reviewers[self.seats[seat - 1].reviewer]
        if role is Role.IMPLEMENTER:
            return self.implementer or self.reviewers[0]
        if role is Role.SUPERVISOR and self.supervisor:
            return self.supervisor
        if role is Role.JUDGE and self.judge:
            return self.judge
        for agent in self.reviewers:
            if declaration_of(agent.backend).can_stand_in:
                return agent
        return self.reviewers[0]


class Project(Frozen):
    """Describes the git repository that a design was in, so that another clone can know it."""

    root: str
    name: str
    """The design's path from `root`."""
    commits: tuple[str, ...]
    """The commit that was checked out, and an early one."""
    remotes: tuple[str, ...]
    """Each as a path or as "host/owner/name", and so with no credentials."""


class Manifest(Frozen):
    """Holds the contents of `review.json`."""

    format_version: int = FIRST_FORMAT
    """The oldest format that can hold the review, so that as many versions as possible open it."""
    created: datetime
    spec_file: str = Field(pattern=r"^(spec\.[A-Za-z0-9]{1,12}|documents\.txt)$")
    original: Origin
    setup: Setup
    project: Project | None = None
    first_draft: Fingerprint | None = None
    """It lets later reviews know the design as it was, however far this one takes it."""

    @property
    def spec_name(self) -> str:
        """Return the name of the person's file or folder, or "stdin" for a piped spec."""
        return self.original.name

    def in_latest_format(self) -> "Manifest":
        """Return the manifest of a review that an older DraftHouse would misread."""
        return self.model_copy(update={"format_version": LATEST_FORMAT})

    def dump(self) -> str:
        """Return the text of `review.json`."""
        # Through `json`, whose ASCII escapes also carry a path that is not valid UTF-8.
        return json.dumps(self.model_dump(), indent=2, default=datetime.isoformat) + "\n"


def load_manifest(text: str, review_id: str) -> Manifest:
    """Read the text of a `review.json`. One that is damaged, or too new, is refused."""
    try:
        data = json.loads(text)
        if data["format_version"] > LATEST_FORMAT:
            raise InputError(
                f"Review {review_id} is in format {data['format_version']}, and this DraftHouse "
                f"reads up to {LATEST_FORMAT}. Upgrade DraftHouse to open it."
            )
        return Manifest.model_validate(data)
    except (ValueError, TypeError, KeyError, ValidationError) as error:
        raise StorageError(
            f"The review.json of {review_id} is damaged. "
            "Restore it from an earlier commit in the review's folder."
        ) from error
