"""Holds the events for what is said beside the points: questions, notes and assumptions."""

from typing import Literal

from drafthouse_tui.debate.events.base import BaseEvent, CitingEvent
from drafthouse_tui.debate.vocabulary import Decision, Reception, SpeechAct
from drafthouse_tui.models import FailureKind


class QuestionEvent(BaseEvent):
    """Something happened to a question that a person put to the reviewer."""

    question: str
    """The question's ID, such as `Q1`."""


class Asked(QuestionEvent):
    """A person asked the reviewer a question, perhaps about a passage or a point."""

    event: Literal["question_asked"] = "question_asked"
    text: str
    location: str = ""
    quote: str = ""
    offset: int | None = None
    about: str | None = None
    """The ID of the point that it is about."""
    follows: str | None = None
    """The ID of the question before it in the same conversation."""

    @property
    def speech_act(self) -> SpeechAct:
        """Return QUERY, since an answer is asked for."""
        return SpeechAct.QUERY


class Answered(CitingEvent, QuestionEvent):
    """The reviewer answered a person's question."""

    event: Literal["question_answered"] = "question_answered"
    outcome: Reception
    text: str = ""
    proposal: str = ""
    """A ruling on the question's point, which the person may adopt. It moves nothing."""
    decision: Decision = Decision.FIX
    """What the proposal would decide."""

    @property
    def speech_act(self) -> SpeechAct:
        """Return RESPONSE, whether or not the reviewer agrees."""
        return SpeechAct.RESPONSE


class Unanswered(QuestionEvent):
    """The call that was to answer a person's question failed."""

    event: Literal["question_failed"] = "question_failed"
    kind: FailureKind
    message: str


class Steered(BaseEvent):
    """A person left a note for the next turn."""

    event: Literal["steering_note"] = "steering_note"
    text: str


class Assumption(BaseEvent):
    """An agent said what it takes to be true, where the spec does not say."""

    event: Literal["assumption"] = "assumption"
    text: str
    about: tuple[str, ...] = ()
    """The points that it names."""


class SettledDecision(BaseEvent):
    """An agent recorded a decision as settled, so that later turns do not argue it again."""

    event: Literal["settled_decision"] = "settled_decision"
    text: str
    from_issue: str | None = None


class Noted(BaseEvent):
    """A reviewer wrote freely on its first reading. Nothing in the text is a point."""

    event: Literal["reading_notes"] = "reading_notes"
    text: str


class Memo(BaseEvent):
    """An agent wrote something down to remember in later turns."""

    event: Literal["memo"] = "memo"
    text: str


AnyQuestionEvent = Asked | Answered | Unanswered
AnyNoteEvent = Steered | Assumption | SettledDecision | Noted | Memo
