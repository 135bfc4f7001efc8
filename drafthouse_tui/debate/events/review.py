"""Holds the events that concern the review as a whole: its settings, its text and its record."""

from datetime import datetime
from typing import Literal

from drafthouse_tui.debate.events.base import BaseEvent
from drafthouse_tui.debate.vocabulary import FIRST_FORMAT, Decision, EditSource, Pattern, Priority
from drafthouse_tui.spec.editing.edits import AppliedEdit


class SchemaVersion(BaseEvent):
    """The record was begun in, or has moved on to, this version of the stored format."""

    event: Literal["schema_version"] = "schema_version"
    version: int = FIRST_FORMAT


class Configured(BaseEvent):
    """The settings that the outcome depends on were set or changed.

    They are an event so that the fold needs nothing else.
    """

    event: Literal["review_configured"] = "review_configured"
    spec_name: str
    reviewers: tuple[str, ...]
    """The agent of each seat."""
    lenses: tuple[tuple[str, ...], ...] = ()
    """The names of each seat's lenses."""
    pattern: Pattern = Pattern.DEBATE
    judge: str | None = None
    supervisor: str | None = None
    implementer: str
    author_revises: bool = False
    """There is no implementer, so open points wait for the author's next draft."""
    rounds: int
    fail_on: Priority
    budget_usd: float | None = None


class Linked(BaseEvent):
    """The points of two reviewers were found to look like the same finding."""

    event: Literal["issues_linked"] = "issues_linked"
    id: str
    same_as: str
    reason: str


class Edited(BaseEvent):
    """The working copy was changed other than by a fix, as a rule by a person."""

    event: Literal["spec_edited"] = "spec_edited"
    source: EditSource
    edits: tuple[AppliedEdit, ...] = ()
    diff: str = ""
    draft: int | None = None
    """For an author's draft, its number. The text that the review began with is draft 1."""
    reference: str = ""
    """The git ref that a draft was read from, if any."""


class Applied(BaseEvent):
    """A person wrote fixes from the working copy into their own file."""

    event: Literal["fixes_applied"] = "fixes_applied"
    points: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()
    backup: str
    """A folder under `backups/` in DraftHouse's home."""


class ApplyUndone(BaseEvent):
    """A person took the latest apply back out of their own file."""

    event: Literal["apply_undone"] = "apply_undone"


class Precedent(BaseEvent):
    """A ruling was taken over from an earlier review of the same design, or from a file."""

    event: Literal["ruling_inherited"] = "ruling_inherited"
    review: str
    point: str
    title: str
    body: str = ""
    location: str = ""
    quotes: tuple[str, ...] = ()
    decision: Decision
    text: str = ""
    priority: Priority | None = None
    section_hashes: tuple[str, ...] = ()
    """Hashes of the point's sections as they stood at the ruling. With none, it closes nothing."""
    ruled_at: datetime | None = None
    file: str = ""
    """The rulings file that it was read from, which anyone may have written. Else it is empty."""


class Forked(BaseEvent):
    """This review was branched from a step of another."""

    event: Literal["review_forked"] = "review_forked"
    parent: str
    commit: str


class SetAside(BaseEvent):
    """Something that an agent said, or failed to say, was recorded as a warning and no more."""

    event: Literal["move_set_aside"] = "move_set_aside"
    id: str | None = None
    reason: str
    text: str = ""
    ask_again: bool = False
    """A person changed the text under the move, so the agent is owed another go."""


class Unreadable(BaseEvent):
    """A line of the record was no known event. This stands in for it, and is never stored."""

    event: Literal["unreadable"] = "unreadable"
    problem: str


AnyReviewEvent = (
    SchemaVersion | Configured | Linked | Edited | Applied | ApplyUndone | Precedent | Forked
)
