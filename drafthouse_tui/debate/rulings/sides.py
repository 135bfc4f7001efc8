"""Works out which rulings are worth offering on a point. Any ruling is accepted all the same."""

from dataclasses import dataclass
from enum import Enum, auto

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.points import RESTING_ON_A_FIX
from drafthouse_tui.debate.state import Point
from drafthouse_tui.debate.vocabulary import Decision, Role, Status, Verdict


@dataclass(frozen=True)
class Sides:
    """Says which rulings with no words make sense. A dismissal or a deferral always does."""

    reviewer: bool
    """A fix can be offered as siding with the reviewer."""
    implementer: bool
    """A dismissal can be offered as siding with the implementer."""
    plain_fix: bool
    """A fix needs no words to say how. It is true wherever `reviewer` is."""


class _Dispute(Enum):
    """Says where the two agents stand with each other on a point."""

    UNANSWERED = auto()
    DEFENDED = auto()
    """The implementer has rejected all or a part of the point, and has not given way."""
    FIX_CONTESTED = auto()
    NONE = auto()


def sensible_rulings(point: Point) -> Sides:
    """Return which rulings to offer on a point, judging by the moves that were made on it."""
    dispute = _dispute_over(point)
    is_defended = dispute is _Dispute.DEFENDED
    # Between two sides, "fix it" is an answer. To "which way?" or "how many?" it is none.
    is_asked = bool(point.question or point.options)
    needs_an_answer = bool(point.asks_for) or (is_asked and not is_defended)
    is_in_hand = point.ruled_fix and point.status is Status.OPEN
    is_fixed = point.status in RESTING_ON_A_FIX and not is_defended
    plain_fix = not (needs_an_answer or is_in_hand or is_fixed)
    is_reviewers_point = point.raised.role is Role.REVIEWER
    return Sides(
        reviewer=plain_fix and is_reviewers_point and dispute is not _Dispute.NONE,
        implementer=is_defended,
        plain_fix=plain_fix,
    )


def _dispute_over(point: Point) -> _Dispute:
    dispute = _Dispute.UNANSWERED
    for event in point.accepted_events:
        match event:
            case ev.Rejected() | ev.Qualified():
                dispute = _Dispute.DEFENDED
            case ev.Confirmation(verdict=Verdict.CONTESTED):
                if dispute is not _Dispute.DEFENDED:
                    dispute = _Dispute.FIX_CONTESTED
            case ev.Fixed() | ev.Confirmation() | ev.Ruling(decision=Decision.FIX):
                dispute = _Dispute.NONE
            case ev.Escalated() if event.role is not Role.PERSON:
                if dispute is not _Dispute.DEFENDED:
                    dispute = _Dispute.NONE
    return dispute
