"""Holds the closed sets of words that events, state and replies share."""

from enum import StrEnum
from functools import cached_property


class Role(StrEnum):
    """Says on whose behalf an event was made."""

    REVIEWER = "reviewer"
    IMPLEMENTER = "implementer"
    JUDGE = "judge"
    SUPERVISOR = "supervisor"
    PERSON = "person"
    ENGINE = "engine"


class Priority(StrEnum):
    """Says how urgent a point is. The `fail_on` setting says which priorities block."""

    HIGH = "HIGH"
    MEDIUM = "MEDIUM"
    LOW = "LOW"

    @property
    def rank(self) -> int:
        """Return a number to compare priorities by. A higher one is more urgent."""
        return _RANKS[self]


_RANKS = {Priority.LOW: 0, Priority.MEDIUM: 1, Priority.HIGH: 2}


class Scope(StrEnum):
    """Says whether a fault is in one place, or runs through the design."""

    ISOLATED = "ISOLATED"
    SYSTEMIC = "SYSTEMIC"


class Status(StrEnum):
    """Says where the debate on a point stands."""

    OPEN = "open"
    CONTESTED = "contested"
    ADDRESSED = "addressed"
    DISPUTED = "disputed"
    FLAGGED = "flagged"
    RESOLVED = "resolved"
    ACCEPTED = "accepted"
    DISMISSED = "dismissed"
    DEFERRED = "deferred"

    @property
    def waits_for(self) -> Role | None:
        """Return who has the next word on such a point, or None if it is finished."""
        return _WAITS_FOR.get(self)

    @cached_property
    def finished(self) -> bool:
        """Say whether such a point waits for nobody."""
        return self not in _WAITS_FOR


_WAITS_FOR = {
    Status.OPEN: Role.IMPLEMENTER,
    Status.CONTESTED: Role.IMPLEMENTER,
    Status.ADDRESSED: Role.REVIEWER,
    Status.DISPUTED: Role.REVIEWER,
    Status.FLAGGED: Role.PERSON,
}


class Verdict(StrEnum):
    """Says what the reviewer makes of the implementer's answer."""

    RESOLVED = "resolved"
    ACCEPTED = "accepted"
    CONTESTED = "contested"


class Decision(StrEnum):
    """Says what a person has ruled on a point."""

    FIX = "fix"
    DISMISS = "dismiss"
    DEFER = "defer"


class Signal(StrEnum):
    """Says how an agent signed off its turn."""

    CONTINUE = "CONTINUE"
    APPROVED = "APPROVED"
    DECISION_NEEDED = "DECISION_NEEDED"


class FlagCause(StrEnum):
    """Says why a point waits for the person."""

    ESCALATED = "escalated"
    PERSON = "person"
    CONTESTED_TWICE = "contested_twice"
    UNPROVEN_TWICE = "unproven_twice"
    UNDOES_A_FIX = "undoes_a_fix"
    REVERTED = "reverted"
    FIX_GONE = "fix_gone"
    FIX_TAKEN_BACK = "fix_taken_back"
    AGAINST_A_RULING = "against_a_ruling"


class Reception(StrEnum):
    """Says what an agent makes of a person's question."""

    AGREE = "agree"
    QUALIFY = "qualify"
    DECLINE = "decline"
    """What the person supposes does not hold."""
    ANSWER = "answer"
    """The question was an open one, so the answer has no verdict."""


class Pattern(StrEnum):
    """Says how the reviewers are seated, and in what order they go."""

    DEBATE = "debate"
    PANEL = "panel"
    SEQUENCE = "sequence"
    SUPERVISOR = "supervisor"


class Convergence(StrEnum):
    """Says whether the judge thinks that the debate has run its course."""

    CONVERGED = "converged"
    CONTINUE = "continue"
    NO_VERDICT = "no_verdict"


class Advice(StrEnum):
    """Says what the judge advises the person to do about a flagged point."""

    OPTION = "option"
    FIX = "fix"
    DISMISS = "dismiss"
    SPLIT = "split"
    NO_VERDICT = "no_verdict"


class Support(StrEnum):
    """Says whether the spec bears out a claim."""

    SUPPORTED = "supported"
    CONTRADICTED = "contradicted"
    UNSTATED = "unstated"
    NO_VERDICT = "no_verdict"


class Momentum(StrEnum):
    """Says in a word how the debate is going."""

    PROGRESSING = "progressing"
    CONVERGING = "converging"
    DEADLOCKED = "deadlocked"
    DONE = "done"


class EditSource(StrEnum):
    """Says where a change came from that was no agent's fix."""

    EDITOR = "editor"
    ORIGINAL = "original"
    GIT = "git"
    DRAFT = "draft"
    """The author's new draft, which the reviewer is to check."""


class Headway(StrEnum):
    """Says how far an author's draft has got with a point that it does not resolve."""

    PARTLY_ANSWERED = "partly_answered"
    CHANGED = "changed"
    """The point's text has changed, and the reviewer cites none of that as an answer."""
    UNTOUCHED = "untouched"


class Outcome(StrEnum):
    """Says how a review stands as a whole. The exit code follows from it."""

    INCOMPLETE = "incomplete"
    NEEDS_HUMAN = "needs_human"
    UNRESOLVED = "unresolved"
    CLEAN = "clean"


class CallPurpose(StrEnum):
    """Says why an agent was called."""

    TURN = "turn"
    REPAIR = "repair"
    READING = "reading"
    QUESTION = "question"
    ROUTING = "routing"
    CONVERGENCE = "convergence"
    ADVICE = "advice"
    CHECK = "check"


class CallResult(StrEnum):
    """Says what became of a call's reply."""

    USED = "used"
    HELD = "held"
    """Usable, and kept until the calls that go with it have ended."""
    FAULTY = "faulty"
    """Partly usable. It is kept while its repair is under way."""
    UNREADABLE = "unreadable"
    FAILED = "failed"


class SpeechAct(StrEnum):
    """Says what an event does in the conversation, as `debate.md` labels it."""

    QUERY = "QUERY"
    RESPONSE = "RESPONSE"
    DONE = "DONE"
    DECLINE = "DECLINE"
    HANDOFF = "HANDOFF"
    EVENT = "EVENT"


RULES_ACTOR = "rules"
"""The actor name of the built-in agent, which uses no model."""
DEMO_ACTOR = "demo"
"""The actor name of the script which plays both seats in `drafthouse demo`."""
CLIENT_ACTOR = "mcp-client"
"""The actor name of the person's own coding agent, when it takes a seat through MCP."""
ENGINE_ACTOR = "drafthouse"
"""The actor name on the events that DraftHouse itself makes."""
NO_IMPLEMENTER = "none"
"""What stands for the implementer where the author makes the changes."""

FIRST_FORMAT = 1
LATEST_FORMAT = 2
"""The stored format that adds several documents, git refs, and an author's drafts."""
