"""Describes as plain data each action of the person's that another process can carry out."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from drafthouse_tui.debate.vocabulary import Decision, Priority
from drafthouse_tui.engine.actions import applying, person, revisions
from drafthouse_tui.engine.actions.person import Passage
from drafthouse_tui.engine.actions.revisions import Side
from drafthouse_tui.errors import InputError
from drafthouse_tui.spec.document import Span
from drafthouse_tui.store.history import Step
from drafthouse_tui.store.record import Record


@dataclass(frozen=True)
class Action(ABC):
    """Holds one thing that the person does, which makes at most one commit.

    Two versions of DraftHouse may exchange these, so keep the names of the classes and the fields.
    """

    sets_going: ClassVar[bool] = False
    """Whether it gives the agents work, and so starts an idle loop."""

    @abstractmethod
    def carry_out(self, record: Record) -> Step | None:
        """Commit it, or return None if it changes nothing. This belongs on the git thread."""


@dataclass(frozen=True)
class Rule(Action):
    """Gives one ruling on each of some points."""

    sets_going = True
    point_ids: tuple[str, ...]
    decision: Decision
    text: str

    def carry_out(self, record: Record) -> Step:
        """Commit the rulings."""
        return person.rule(record, self.point_ids, self.decision, self.text)


@dataclass(frozen=True)
class TakeBack(Action):
    """Takes back the last ruling or confirmation."""

    def carry_out(self, record: Record) -> Step:
        """Commit that it no longer stands."""
        return person.take_back(record)


@dataclass(frozen=True)
class Confirm(Action):
    """Agrees to the choices that a point's fixes made."""

    point_id: str
    seen: tuple[str, ...] | None

    def carry_out(self, record: Record) -> Step:
        """Commit the confirmation."""
        return person.confirm(record, self.point_id, self.seen)


@dataclass(frozen=True)
class Flag(Action):
    """Flags a point for the person's decision."""

    point_id: str

    def carry_out(self, record: Record) -> Step | None:
        """Commit the flag, unless the point is flagged or finished."""
        return person.flag(record, self.point_id)


@dataclass(frozen=True)
class Comment(Action):
    """Adds the person's words to a point's thread."""

    point_id: str
    text: str

    def carry_out(self, record: Record) -> Step:
        """Commit the comment."""
        return person.comment(record, self.point_id, self.text)


@dataclass(frozen=True)
class Reprioritise(Action):
    """Gives a point another priority."""

    point_id: str
    priority: Priority

    def carry_out(self, record: Record) -> Step | None:
        """Commit the priority, unless the point has it already."""
        return person.reprioritise(record, self.point_id, self.priority)


@dataclass(frozen=True)
class Reopen(Action):
    """Sends a finished point back to the implementer."""

    sets_going = True
    point_id: str
    reason: str

    def carry_out(self, record: Record) -> Step:
        """Commit that the point is open again."""
        return person.reopen(record, self.point_id, self.reason)


@dataclass(frozen=True)
class HandOff(Action):
    """Notes that a point was sent to someone else."""

    point_id: str
    destination: str
    response: str

    def carry_out(self, record: Record) -> Step:
        """Commit where it went."""
        return person.hand_off(record, self.point_id, self.destination, self.response)


@dataclass(frozen=True)
class Steer(Action):
    """Leaves a note for the next turn."""

    note: str

    def carry_out(self, record: Record) -> Step:
        """Commit the note."""
        return person.steer(record, self.note)


@dataclass(frozen=True)
class AddRound(Action):
    """Allows one more round."""

    sets_going = True

    def carry_out(self, record: Record) -> Step | None:
        """Commit the higher cap, unless the cap does not hold the review back."""
        return person.add_round(record)


@dataclass(frozen=True)
class Selection:
    """Names a `Passage` by the commit that the person was looking at."""

    commit: str
    start: int
    end: int

    def passage_in(self, record: Record) -> Passage:
        """Return the passage among a record's steps."""
        for step in record.steps:
            if step.commit == self.commit:
                return Passage(step, Span(self.start, self.end))
        raise InputError("The version that you selected from is gone. Select the passage again.")


@dataclass(frozen=True)
class RaisePoint(Action):
    """Raises the person's own point."""

    sets_going = True
    selection: Selection | None
    text: str
    priority: Priority

    def carry_out(self, record: Record) -> Step:
        """Commit the point."""
        passage = self.selection.passage_in(record) if self.selection else None
        return person.raise_point(record, passage, self.text, self.priority)


@dataclass(frozen=True)
class RaiseQuestion(Action):
    """Turns a question into a point."""

    sets_going = True
    question_id: str
    title: str
    priority: Priority

    def carry_out(self, record: Record) -> Step:
        """Commit the point."""
        return person.raise_question(record, self.question_id, self.title, self.priority)


@dataclass(frozen=True)
class Edit(Action):
    """Takes in the text from the person's editor."""

    started_from: str
    edited: str
    favour: Side | None

    def carry_out(self, record: Record) -> Step | None:
        """Commit the edit, unless it changes nothing."""
        return revisions.edit(record, self.started_from, self.edited, self.favour)


@dataclass(frozen=True)
class Merge(Action):
    """Takes in the changes to the person's own file."""

    favour: Side | None

    def carry_out(self, record: Record) -> Step:
        """Commit the merge."""
        return revisions.merge_original(record, self.favour)


@dataclass(frozen=True)
class Apply(Action):
    """Writes the review's changes to the person's own file, with nobody to look at them first."""

    without: tuple[str, ...]
    seen_version: int

    def carry_out(self, record: Record) -> Step | None:
        """Write and commit them, unless the file has them already."""
        return applying.apply_as_seen(record, self.without, self.seen_version).step


@dataclass(frozen=True)
class Revert(Action):
    """Takes a point's latest fix out of the working copy."""

    point_id: str

    def carry_out(self, record: Record) -> Step:
        """Commit the text without it."""
        return revisions.revert(record, self.point_id)


@dataclass(frozen=True)
class Overrule(Action):
    """Takes all of a point's fixes out of the working copy."""

    point_id: str

    def carry_out(self, record: Record) -> Step:
        """Commit the text without them."""
        return revisions.overrule(record, self.point_id)
