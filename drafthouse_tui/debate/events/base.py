"""Holds the fields that every event has."""

from datetime import datetime

from drafthouse_tui.debate.citations import Citation
from drafthouse_tui.debate.vocabulary import Role, SpeechAct
from drafthouse_tui.models import Frozen


class BaseEvent(Frozen):
    """Says that something happened in a review, who did it, and when."""

    event: str
    """The name under which this kind of event is stored."""
    seq: int
    """The event's line in `debate.jsonl`, counted from 1."""
    round: int
    role: Role
    actor: str
    seat: int | None = None
    """Which of the reviewers made it, counted from 1."""
    time: datetime

    @property
    def speech_act(self) -> SpeechAct:
        """Return what the event does in the conversation, as `debate.md` labels it."""
        return SpeechAct.EVENT


class CitingEvent(BaseEvent):
    """An agent said something in which it may have cited the code."""

    citations: tuple[Citation, ...] = ()
    """It is empty for an agent that could read no code."""
