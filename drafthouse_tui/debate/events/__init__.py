"""Holds the events of `debate.jsonl`. Use them as `ev.Raised`, after importing this as `ev`.

Their names and fields are a stored format: add to them, and never change them.

To add an event:

1. Write its class in the module where it belongs, and add it to the names below and to a union at
   the end of that module. `tests/debate/test_events.py` fails until it is in one. For a point, the
   union says who may cause it: an event in `PersonAction` is refused from anyone else.
2. Run mypy. It points at each `assert_never` where the event has yet to be handled.
3. Give it words in `views/event_words.py`, name it in the manual, and run `make schemas`. A test
   fails until each is done.
"""

from typing import Annotated

from pydantic import Field

from drafthouse_tui.debate.events.base import BaseEvent, CitingEvent
from drafthouse_tui.debate.events.notes import (
    Answered,
    AnyNoteEvent,
    AnyQuestionEvent,
    Asked,
    Assumption,
    Memo,
    Noted,
    QuestionEvent,
    SettledDecision,
    Steered,
    Unanswered,
)
from drafthouse_tui.debate.events.points import (
    AgentAnswer,
    AnyPointEvent,
    AuthorReplied,
    ChoicesConfirmed,
    ClaimChecked,
    Comment,
    Confirmation,
    Curated,
    Curation,
    Escalated,
    Evidence,
    FixAttempt,
    FixDisturbed,
    Fixed,
    FixedOnTrust,
    HandedOff,
    PersonAction,
    PointEvent,
    PointFinding,
    Posted,
    Qualified,
    QuestionAdded,
    Raised,
    Recommended,
    Rejected,
    Reopened,
    Repeated,
    Reprioritised,
    Resembles,
    Reverted,
    Revised,
    Reworded,
    Ruling,
    TakenBack,
)
from drafthouse_tui.debate.events.review import (
    AnyReviewEvent,
    Applied,
    ApplyUndone,
    Configured,
    Edited,
    Forked,
    Linked,
    Precedent,
    SchemaVersion,
    SetAside,
    Unreadable,
)
from drafthouse_tui.debate.events.turns import (
    AnyTurnEvent,
    CallEnded,
    Judged,
    RoundSignal,
    Routed,
    Stopped,
    TurnBrokenOff,
    TurnCompleted,
    TurnFailed,
)

Change = FixAttempt | Reverted | Edited
"""An event that can change the text of the spec."""

_Stored = AnyPointEvent | AnyQuestionEvent | AnyNoteEvent | AnyTurnEvent | AnyReviewEvent | SetAside

StoredEvent = Annotated[_Stored, Field(discriminator="event")]
"""One line of `debate.jsonl`, for pydantic to read or describe."""

AnyEvent = _Stored | Unreadable
"""Every kind of event. Match on this, ending with `assert_never`, and mypy finds one left out."""

__all__ = [
    "AgentAnswer",
    "Answered",
    "AnyEvent",
    "AnyNoteEvent",
    "AnyPointEvent",
    "AnyQuestionEvent",
    "AnyReviewEvent",
    "AnyTurnEvent",
    "Applied",
    "ApplyUndone",
    "Asked",
    "Assumption",
    "AuthorReplied",
    "BaseEvent",
    "CallEnded",
    "Change",
    "ChoicesConfirmed",
    "CitingEvent",
    "ClaimChecked",
    "Comment",
    "Configured",
    "Confirmation",
    "Curated",
    "Curation",
    "Edited",
    "Escalated",
    "Evidence",
    "FixAttempt",
    "FixDisturbed",
    "Fixed",
    "FixedOnTrust",
    "Forked",
    "HandedOff",
    "Judged",
    "Linked",
    "Memo",
    "Noted",
    "PersonAction",
    "PointEvent",
    "PointFinding",
    "Posted",
    "Precedent",
    "Qualified",
    "QuestionAdded",
    "QuestionEvent",
    "Raised",
    "Recommended",
    "Rejected",
    "Reopened",
    "Repeated",
    "Reprioritised",
    "Resembles",
    "Reverted",
    "Revised",
    "Reworded",
    "RoundSignal",
    "Routed",
    "Ruling",
    "SchemaVersion",
    "SetAside",
    "SettledDecision",
    "Steered",
    "Stopped",
    "StoredEvent",
    "TakenBack",
    "TurnBrokenOff",
    "TurnCompleted",
    "TurnFailed",
    "Unanswered",
    "Unreadable",
]
