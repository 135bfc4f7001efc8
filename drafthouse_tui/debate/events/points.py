"""Holds the events that belong to the thread of one point."""

from typing import Literal

from pydantic import Field

from drafthouse_tui.debate.events.base import BaseEvent, CitingEvent
from drafthouse_tui.debate.vocabulary import (
    Advice,
    Decision,
    Headway,
    Priority,
    Scope,
    SpeechAct,
    Support,
    Verdict,
)
from drafthouse_tui.models import Frozen
from drafthouse_tui.spec.editing.edits import AppliedEdit
from drafthouse_tui.spec.evidence import EvidenceVerdict


class Evidence(Frozen):
    """Holds a section that a fix cites, and whether that section really changed."""

    location: str
    verdict: EvidenceVerdict


class PointEvent(BaseEvent):
    """Something happened to the point with this ID."""

    id: str


class Raised(CitingEvent, PointEvent):
    """A reviewer or a person raised a point, or an agent's question for the person became one."""

    event: Literal["issue_raised"] = "issue_raised"
    title: str
    body: str = ""
    location: str = ""
    priority: Priority = Priority.MEDIUM
    scope: Scope | None = None
    depends: tuple[str, ...] = ()
    quotes: tuple[str, ...] = ()
    """The quotes as they stand in the spec. Those that were not found are as they were given."""
    grounded: bool = True
    """Whether every quote was found in the spec."""
    offsets: tuple[int | None, ...] = ()
    """Where each quote starts, in characters, in the spec of this event's commit."""
    heading_offset: int | None = None
    """Where the heading of `location` starts, in that same text."""
    from_question: str | None = None
    carried_from: str = ""
    """The earlier point that it continues, such as "R1-02 of review payments-4637a7"."""

    @property
    def speech_act(self) -> SpeechAct:
        """Return QUERY, since a point asks for an answer."""
        return SpeechAct.QUERY


class FixAttempt(CitingEvent, PointEvent):
    """The implementer claimed to have changed the spec for a point, and the claim was judged."""

    rationale: str = ""
    evidence: tuple[Evidence, ...] = ()
    fault: str | None = None
    """Why the fix is not proven."""
    edits: tuple[AppliedEdit, ...] = ()
    """The edits that were kept, and no others."""
    diff: str = ""
    relies_on: tuple[str, ...] = ()
    """For a fix with no edits, the points whose edits prove it."""
    undoes: str | None = None
    """The point whose fix this one takes back."""
    against_ruling: bool = False
    """Its edits were held back, because a person may have ruled that this fault is to stay."""
    decides: tuple[str, ...] = ()
    """The choices that it makes for the author."""

    @property
    def speech_act(self) -> SpeechAct:
        """Return RESPONSE, since a fix answers its point."""
        return SpeechAct.RESPONSE

    @property
    def is_held_back(self) -> bool:
        """Say whether its edits wait for the person, and not for a repair."""
        return self.against_ruling or (self.undoes is not None and not self.proven)

    @property
    def proven(self) -> bool:
        """Say whether it has no fault, and cites sections that all really changed."""
        if self.fault is not None or not self.evidence:
            return False
        return all(claim.verdict is EvidenceVerdict.CHANGED for claim in self.evidence)

    @property
    def counts_as_made(self) -> bool:
        """Say whether the reviewer is to be asked for a verdict on it."""
        return self.proven

    @property
    def notice(self) -> str | None:
        """Return what must be said wherever a result that rests on it is shown, if anything."""
        return None

    @property
    def is_unchecked(self) -> bool:
        """Say whether it cites a section whose earlier text was not there to compare with."""
        return any(claim.verdict is EvidenceVerdict.UNCHECKED for claim in self.evidence)


class Fixed(FixAttempt):
    """The implementer agreed with a point, and claimed to have fixed it."""

    event: Literal["issue_fixed"] = "issue_fixed"


class FixedOnTrust(Fixed):
    """A fix was claimed that cannot be checked, and the source of the review vouches for it.

    It is never stored, since a stored review has every version of its spec.
    """

    caveat: str = Field(exclude=True)
    """Why the fix was not checked, and on whose word it rests."""

    @property
    def notice(self) -> str:
        """Return the caveat, which must go with every result that rests on this fix."""
        return self.caveat

    @property
    def counts_as_made(self) -> bool:
        """Return True, although nothing proves the fix."""
        return True


class Qualified(FixAttempt):
    """The implementer agreed with a part of a point, and may have changed the spec for it."""

    event: Literal["issue_qualified"] = "issue_qualified"


class Revised(FixAttempt):
    """The author's draft changed the sections that a reviewer cites as the answer to a point.

    It has no edits of its own, and the reviewer's verdict follows it at once.
    """

    event: Literal["issue_revised"] = "issue_revised"


class Rejected(CitingEvent, PointEvent):
    """The implementer disagreed with a point, and left the spec as it was."""

    event: Literal["issue_rejected"] = "issue_rejected"
    rationale: str = ""

    @property
    def speech_act(self) -> SpeechAct:
        """Return DECLINE, since the point's request is refused."""
        return SpeechAct.DECLINE


class Escalated(CitingEvent, PointEvent):
    """An agent or a person flagged a point for the person to decide."""

    event: Literal["issue_escalated"] = "issue_escalated"
    rationale: str = ""
    options: tuple[str, ...] = ()
    """What the person could decide. The first is recommended."""
    ask: str = ""
    """A question for a fact or a number that only the author knows."""
    fix_gone: bool = False
    """A person's edit or revert took away the text that had closed it."""
    decides: tuple[str, ...] = ()

    @property
    def speech_act(self) -> SpeechAct:
        """Return HANDOFF, since the point passes to the person."""
        return SpeechAct.HANDOFF


class Confirmation(CitingEvent, PointEvent):
    """The reviewer gave a verdict on the implementer's answer."""

    event: Literal["confirmation"] = "confirmation"
    verdict: Verdict
    reason: str = ""
    decides: tuple[str, ...] = ()
    """Choices that the reviewer finds the fix to have made for the author."""
    headway: Headway | None = None
    """Where it contests an author's draft, and no agent's answer, how far that draft got."""
    diff: str = ""
    """With `headway`, what the draft changed in the sections that bear on the point."""

    @property
    def speech_act(self) -> SpeechAct:
        """Return DECLINE if the answer is contested, and otherwise DONE."""
        return SpeechAct.DECLINE if self.verdict is Verdict.CONTESTED else SpeechAct.DONE


class Ruling(PointEvent):
    """A person decided that a point is to be fixed, dismissed or deferred."""

    event: Literal["ruling"] = "ruling"
    decision: Decision
    text: str = ""
    batch: int | None = None
    """The `seq` of the first ruling, if several were given at once."""


class ChoicesConfirmed(PointEvent):
    """A person agreed to what a fix decided for them, and to what it assumed."""

    event: Literal["choices_confirmed"] = "choices_confirmed"
    choices: tuple[str, ...]


class TakenBack(PointEvent):
    """A person took back their last ruling or confirmation, as if they had never given it."""

    event: Literal["ruling_taken_back"] = "ruling_taken_back"
    ruling_seq: int


class QuestionAdded(PointEvent):
    """An agent asked the person a question about a point that was flagged already."""

    event: Literal["question_added"] = "question_added"
    text: str


class FixDisturbed(PointEvent):
    """A later change touched the text that this point's fix rests on."""

    event: Literal["fix_disturbed"] = "fix_disturbed"
    by: str | None = None
    """The point whose fix made that change, or None for a person's."""
    gone: bool = False
    """The fix has been taken back. Otherwise its reviewer is to say whether it still holds."""
    diff: str = ""


class Comment(PointEvent):
    """A person commented on a point, without moving it."""

    event: Literal["comment"] = "comment"
    text: str


class Reprioritised(PointEvent):
    """A person gave a point another priority."""

    event: Literal["issue_reprioritised"] = "issue_reprioritised"
    priority: Priority


class Reopened(PointEvent):
    """A person sent a point back to the implementer."""

    event: Literal["issue_reopened"] = "issue_reopened"
    reason: str = ""


class Reverted(PointEvent):
    """A person took the edits of one fix back out of the spec."""

    event: Literal["fix_reverted"] = "fix_reverted"
    fix_seq: int
    edits: tuple[AppliedEdit, ...] = ()
    diff: str = ""


class HandedOff(PointEvent):
    """A person sent a point somewhere outside the review, such as to a tracker."""

    event: Literal["issue_handed_off"] = "issue_handed_off"
    destination: str
    response: str = ""
    """What a command printed, such as the address of a new ticket."""

    @property
    def speech_act(self) -> SpeechAct:
        """Return HANDOFF, since the point passes to someone else."""
        return SpeechAct.HANDOFF


class Curated(PointEvent):
    """A person chose whether the author is to be sent a comment. It moves nothing."""

    event: Literal["issue_curated"] = "issue_curated"
    kept: bool
    follow_up: str = ""
    """Names the follow-up that it is about. It is empty for the point's first comment."""


class Reworded(PointEvent):
    """A person wrote their own words for the author, in place of a drafted comment."""

    event: Literal["issue_reworded"] = "issue_reworded"
    text: str
    """Empty brings the drafted words back."""
    follow_up: str = ""
    """Names the follow-up that it is about. It is empty for the point's first comment."""


class Posted(PointEvent):
    """A person posted a point's comment, or a follow-up to it, on a pull request."""

    event: Literal["issue_posted"] = "issue_posted"
    url: str
    """The address of the review there."""
    submitted: bool
    """Otherwise that review was left pending, for the person to submit."""


class AuthorReplied(PointEvent):
    """The author of a pull request answered a point there. It moves nothing, and is no ruling."""

    event: Literal["author_replied"] = "author_replied"
    author: str
    text: str
    url: str

    @property
    def speech_act(self) -> SpeechAct:
        """Return RESPONSE, since it answers the point."""
        return SpeechAct.RESPONSE


class Recommended(PointEvent):
    """The judge advised the person on a flagged point.

    The advice moves nothing, and no agent is told of it.
    """

    event: Literal["recommendation"] = "recommendation"
    advice: Advice
    option: str = ""
    reasons: tuple[str, ...] = ()
    """One reason for each order in which the sides were put to the judge."""


class ClaimChecked(PointEvent):
    """The judge said whether the spec supports a claim that was made about a point."""

    event: Literal["claim_checked"] = "claim_checked"
    claim: str
    support: Support
    text: str = ""


class Repeated(PointEvent):
    """A new point was found to be one that a person has ruled on, so that ruling holds for it."""

    event: Literal["issue_repeated"] = "issue_repeated"
    review: str
    """The review in which the ruling was made, or empty for this one."""
    point: str
    decision: Decision
    text: str = ""
    file: str = ""
    """The rulings file that the ruling was read from, if it is not the person's own."""


class Resembles(PointEvent):
    """A new point was found to look like one that a person has ruled on.

    That is a guess, so it closes nothing.
    """

    event: Literal["issue_resembles"] = "issue_resembles"
    review: str
    """The review in which the ruling was made, or empty for this one."""
    point: str
    title: str
    decision: Decision
    text: str = ""
    likely_same: bool = False
    """It is so alike that the agents may not go against the ruling until the person has looked."""
    file: str = ""
    """The rulings file that the ruling was read from, if it is not the person's own."""


AgentAnswer = Fixed | Qualified | Rejected | Escalated | Confirmation
"""An answer to a point. A person can escalate too."""
Curation = Curated | Reworded | Posted
"""What a person does with the comment that the author is to get."""
PersonAction = (
    Ruling | ChoicesConfirmed | Comment | Reprioritised | Reopened | Reverted | HandedOff | Curation
)
"""What only a person may do to a point."""
PointFinding = (
    Revised
    | FixDisturbed
    | Repeated
    | Resembles
    | QuestionAdded
    | Recommended
    | ClaimChecked
    | AuthorReplied
)
"""What DraftHouse, the judge or an agent adds to a point, apart from an answer."""
AnyPointEvent = Raised | AgentAnswer | PersonAction | TakenBack | PointFinding
