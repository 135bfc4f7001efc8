"""The events of `debate.jsonl`. Their names and fields are a stored format: add to them, never change them."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from drafthouse_tui.debate.vocabulary import (
    Advice,
    CallPurpose,
    CallResult,
    Convergence,
    Decision,
    EditSource,
    Outcome,
    Pattern,
    Priority,
    Reception,
    Role,
    Scope,
    Signal,
    SpeechAct,
    Support,
    Verdict,
)
from drafthouse_tui.models import FailureKind, Frozen, Usage
from drafthouse_tui.spec.editing.edits import AppliedEdit
from drafthouse_tui.spec.evidence import EvidenceVerdict

SCHEMA_VERSION = 1


class Evidence(Frozen):
    location: str
    verdict: EvidenceVerdict


class BaseEvent(Frozen):
    event: str
    seq: int
    """The line in `debate.jsonl`, counted from 1."""
    round: int
    role: Role
    actor: str
    seat: int | None = None
    """Which of the reviewers, from 1."""
    time: datetime

    @property
    def speech_act(self) -> SpeechAct:
        return _SPEECH_ACTS.get(self.event, SpeechAct.EVENT)


_SPEECH_ACTS = {
    "issue_raised": SpeechAct.QUERY,
    "question_asked": SpeechAct.QUERY,
    "question_answered": SpeechAct.RESPONSE,
    "issue_handed_off": SpeechAct.HANDOFF,
    "issue_fixed": SpeechAct.RESPONSE,
    "issue_qualified": SpeechAct.RESPONSE,
    "issue_rejected": SpeechAct.DECLINE,
    "issue_escalated": SpeechAct.HANDOFF,
}


class SchemaVersion(BaseEvent):
    event: Literal["schema_version"] = "schema_version"
    version: int = SCHEMA_VERSION


class Configured(BaseEvent):
    """Settings that the outcome depends on. They are events so that the fold needs nothing else."""

    event: Literal["review_configured"] = "review_configured"
    spec_name: str
    reviewers: tuple[str, ...]
    """The agent of each seat."""
    lenses: tuple[tuple[str, ...], ...] = ()
    """The names of each seat's."""
    pattern: Pattern = Pattern.DEBATE
    judge: str | None = None
    supervisor: str | None = None
    implementer: str
    rounds: int
    fail_on: Priority
    budget_usd: float | None = None


class PointEvent(BaseEvent):
    id: str


class Raised(PointEvent):
    event: Literal["issue_raised"] = "issue_raised"
    title: str
    body: str = ""
    location: str = ""
    priority: Priority = Priority.MEDIUM
    scope: Scope | None = None
    depends: tuple[str, ...] = ()
    quotes: tuple[str, ...] = ()
    """As they stand in the spec; those that were not found, as the agent gave them."""
    grounded: bool = True
    offsets: tuple[int | None, ...] = ()
    """Of each quote, in characters, in the spec of this event's commit."""
    heading_offset: int | None = None
    """Of the heading of `location`, likewise."""
    from_question: str | None = None


class FixAttempt(PointEvent):
    rationale: str = ""
    evidence: tuple[Evidence, ...] = ()
    fault: str | None = None
    """Why the fix is not proven."""
    edits: tuple[AppliedEdit, ...] = ()
    """Only those that were kept."""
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
    def is_held_back(self) -> bool:
        """Whether its edits wait for the person, and not for a repair."""
        return self.against_ruling or (self.undoes is not None and not self.proven)

    @property
    def proven(self) -> bool:
        changed = [claim.verdict is EvidenceVerdict.CHANGED for claim in self.evidence]
        return self.fault is None and bool(changed) and all(changed)

    @property
    def is_unchecked(self) -> bool:
        """Another tool's fix, of a spec whose history is not at hand."""
        return any(claim.verdict is EvidenceVerdict.UNCHECKED for claim in self.evidence)


class Fixed(FixAttempt):
    event: Literal["issue_fixed"] = "issue_fixed"


class Qualified(FixAttempt):
    event: Literal["issue_qualified"] = "issue_qualified"


class Rejected(PointEvent):
    event: Literal["issue_rejected"] = "issue_rejected"
    rationale: str = ""


class Escalated(PointEvent):
    event: Literal["issue_escalated"] = "issue_escalated"
    rationale: str = ""
    options: tuple[str, ...] = ()
    """The first is recommended."""
    fix_gone: bool = False
    """A person's edit or revert took away the text that had closed it."""
    decides: tuple[str, ...] = ()


class Confirmation(PointEvent):
    event: Literal["confirmation"] = "confirmation"
    verdict: Verdict
    reason: str = ""
    decides: tuple[str, ...] = ()
    """Choices that the reviewer finds the fix to have made for the author."""

    @property
    def speech_act(self) -> SpeechAct:
        return SpeechAct.DECLINE if self.verdict is Verdict.CONTESTED else SpeechAct.DONE


class Ruling(PointEvent):
    event: Literal["ruling"] = "ruling"
    decision: Decision
    text: str = ""


class ChoicesConfirmed(PointEvent):
    """A person agrees to what a fix decided for them, and to what it assumed."""

    event: Literal["choices_confirmed"] = "choices_confirmed"
    choices: tuple[str, ...]


class QuestionAdded(PointEvent):
    """An agent's question for the person, about a point that is flagged already."""

    event: Literal["question_added"] = "question_added"
    text: str


class FixDisturbed(PointEvent):
    """A later change has touched the text that this point's fix rests on."""

    event: Literal["fix_disturbed"] = "fix_disturbed"
    by: str | None = None
    """The point whose fix made that change, or None for a person's."""
    gone: bool = False
    """The fix has been taken back. Otherwise the point's reviewer is to say whether it still holds."""
    diff: str = ""


class Comment(PointEvent):
    event: Literal["comment"] = "comment"
    text: str


class Reprioritised(PointEvent):
    event: Literal["issue_reprioritised"] = "issue_reprioritised"
    priority: Priority


class Reopened(PointEvent):
    event: Literal["issue_reopened"] = "issue_reopened"
    reason: str = ""


class Reverted(PointEvent):
    event: Literal["fix_reverted"] = "fix_reverted"
    fix_seq: int
    edits: tuple[AppliedEdit, ...] = ()
    diff: str = ""


class HandedOff(PointEvent):
    event: Literal["issue_handed_off"] = "issue_handed_off"
    destination: str
    response: str = ""
    """What a command printed, such as the address of a new ticket."""


class Recommended(PointEvent):
    """For the person alone. It moves nothing, and no agent is told of it."""

    event: Literal["recommendation"] = "recommendation"
    advice: Advice
    option: str = ""
    reasons: tuple[str, ...] = ()
    """One for each order in which the sides were put."""


class ClaimChecked(PointEvent):
    event: Literal["claim_checked"] = "claim_checked"
    claim: str
    support: Support
    text: str = ""


class Linked(BaseEvent):
    event: Literal["issues_linked"] = "issues_linked"
    id: str
    same_as: str
    reason: str


class Judged(BaseEvent):
    event: Literal["round_judged"] = "round_judged"
    verdict: Convergence
    reason: str


class Routed(BaseEvent):
    """Who goes next, as the supervisor chose, or as the fixed order did in its place."""

    event: Literal["turn_routed"] = "turn_routed"
    next_seat: int | None
    """None is the implementer."""
    reason: str
    fallback: bool = False


class Edited(BaseEvent):
    """A person's own change to the working copy."""

    event: Literal["spec_edited"] = "spec_edited"
    source: EditSource
    edits: tuple[AppliedEdit, ...] = ()
    diff: str = ""


Change = FixAttempt | Reverted | Edited


class Steered(BaseEvent):
    """A person's note for the next turn."""

    event: Literal["steering_note"] = "steering_note"
    text: str


class QuestionEvent(BaseEvent):
    question: str
    """Such as `Q1`."""


class Asked(QuestionEvent):
    event: Literal["question_asked"] = "question_asked"
    text: str
    location: str = ""
    quote: str = ""
    offset: int | None = None


class Answered(QuestionEvent):
    event: Literal["question_answered"] = "question_answered"
    outcome: Reception
    text: str = ""


class Unanswered(QuestionEvent):
    event: Literal["question_failed"] = "question_failed"
    kind: FailureKind
    message: str


class Applied(BaseEvent):
    event: Literal["fixes_applied"] = "fixes_applied"
    points: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()
    backup: str
    """A folder under `backups/` in DraftHouse's home."""


class ApplyUndone(BaseEvent):
    event: Literal["apply_undone"] = "apply_undone"


class Precedent(BaseEvent):
    """A ruling in an earlier review of the same file."""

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
    """Of the sections that the point was about, as they stood at the ruling. Without them it closes nothing."""
    ruled_at: datetime | None = None


class Repeated(PointEvent):
    """The point is one that a person has already ruled on, and that ruling holds for it."""

    event: Literal["issue_repeated"] = "issue_repeated"
    review: str
    """Empty for this one."""
    point: str
    decision: Decision
    text: str = ""


class Resembles(PointEvent):
    """The point looks like one that a person has ruled on. That is a guess, so it closes nothing."""

    event: Literal["issue_resembles"] = "issue_resembles"
    review: str
    """Empty for this one."""
    point: str
    title: str
    decision: Decision
    text: str = ""
    likely_same: bool = False
    """It is so alike that the agents may not go against the ruling until the person has looked."""


class Forked(BaseEvent):
    event: Literal["review_forked"] = "review_forked"
    parent: str
    commit: str


class SetAside(BaseEvent):
    """Something an agent said that changes nothing."""

    event: Literal["move_set_aside"] = "move_set_aside"
    id: str | None = None
    reason: str
    text: str = ""
    ask_again: bool = False
    """A person changed the text under the move, so the agent is owed another go."""


class Assumption(BaseEvent):
    event: Literal["assumption"] = "assumption"
    text: str
    about: tuple[str, ...] = ()
    """The points that it names."""


class SettledDecision(BaseEvent):
    event: Literal["settled_decision"] = "settled_decision"
    text: str
    from_issue: str | None = None


class Noted(BaseEvent):
    """What a reviewer wrote freely on its first reading. Nothing in it is a point."""

    event: Literal["reading_notes"] = "reading_notes"
    text: str


class Memo(BaseEvent):
    event: Literal["memo"] = "memo"
    text: str


class RoundSignal(BaseEvent):
    event: Literal["round_signal"] = "round_signal"
    signal: Signal
    description: str = ""


class CallEnded(BaseEvent):
    event: Literal["call_ended"] = "call_ended"
    purpose: CallPurpose
    result: CallResult
    prompt_file: str
    reply_file: str
    request_sha256: str
    """Of the prompt and of who was asked."""
    dispatch: int | None = None
    """Its line in the ledger."""
    seen_seq: int = 0
    """The last event that its prompt reflected."""
    failure: str | None = None
    usage: Usage = Usage()
    seconds: float = 0
    faults: tuple[str, ...] = ()


class TurnCompleted(BaseEvent):
    event: Literal["turn_completed"] = "turn_completed"
    seen_seq: int
    """The last event that the agent's prompt reflected."""


class TurnFailed(BaseEvent):
    event: Literal["turn_failed"] = "turn_failed"
    kind: FailureKind
    message: str


class Stopped(BaseEvent):
    """A note for readers of the record. The outcome itself is always computed afresh."""

    event: Literal["review_stopped"] = "review_stopped"
    outcome: Outcome
    reason: str


class Unreadable(BaseEvent):
    """Stands in for a line of the record that is no known event. It is never written."""

    event: Literal["unreadable"] = "unreadable"
    problem: str


StoredEvent = Annotated[
    SchemaVersion
    | Configured
    | Raised
    | Fixed
    | Qualified
    | Rejected
    | Escalated
    | Confirmation
    | Ruling
    | ChoicesConfirmed
    | QuestionAdded
    | FixDisturbed
    | Comment
    | Reprioritised
    | Reopened
    | Reverted
    | HandedOff
    | Recommended
    | ClaimChecked
    | Linked
    | Judged
    | Routed
    | Edited
    | Steered
    | Asked
    | Answered
    | Unanswered
    | Applied
    | ApplyUndone
    | Precedent
    | Repeated
    | Resembles
    | Forked
    | SetAside
    | Assumption
    | SettledDecision
    | Noted
    | Memo
    | RoundSignal
    | CallEnded
    | TurnCompleted
    | TurnFailed
    | Stopped,
    Field(discriminator="event"),
]
