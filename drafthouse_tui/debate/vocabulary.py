"""The closed sets of words that events, state and replies share."""

from enum import StrEnum


class Role(StrEnum):
    REVIEWER = "reviewer"
    IMPLEMENTER = "implementer"
    JUDGE = "judge"
    SUPERVISOR = "supervisor"
    PERSON = "person"
    ENGINE = "engine"


class Priority(StrEnum):
    HIGH = "HIGH"
    MEDIUM = "MEDIUM"
    LOW = "LOW"

    @property
    def rank(self) -> int:
        """Higher is more urgent."""
        return _RANKS[self]


_RANKS = {Priority.LOW: 0, Priority.MEDIUM: 1, Priority.HIGH: 2}


class Scope(StrEnum):
    ISOLATED = "ISOLATED"
    SYSTEMIC = "SYSTEMIC"


class Status(StrEnum):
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
        return _WAITS_FOR.get(self)

    @property
    def finished(self) -> bool:
        return self not in _WAITS_FOR


_WAITS_FOR = {
    Status.OPEN: Role.IMPLEMENTER,
    Status.CONTESTED: Role.IMPLEMENTER,
    Status.ADDRESSED: Role.REVIEWER,
    Status.DISPUTED: Role.REVIEWER,
    Status.FLAGGED: Role.PERSON,
}


class Verdict(StrEnum):
    RESOLVED = "resolved"
    ACCEPTED = "accepted"
    CONTESTED = "contested"


class Decision(StrEnum):
    FIX = "fix"
    DISMISS = "dismiss"
    DEFER = "defer"


class Signal(StrEnum):
    CONTINUE = "CONTINUE"
    APPROVED = "APPROVED"
    DECISION_NEEDED = "DECISION_NEEDED"


class FlagCause(StrEnum):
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
    """What an agent makes of a person's question."""

    AGREE = "agree"
    QUALIFY = "qualify"
    DECLINE = "decline"


class Pattern(StrEnum):
    DEBATE = "debate"
    PANEL = "panel"
    SEQUENCE = "sequence"
    SUPERVISOR = "supervisor"


class Convergence(StrEnum):
    CONVERGED = "converged"
    CONTINUE = "continue"
    NO_VERDICT = "no_verdict"


class Advice(StrEnum):
    OPTION = "option"
    FIX = "fix"
    DISMISS = "dismiss"
    SPLIT = "split"
    NO_VERDICT = "no_verdict"


class Support(StrEnum):
    """What the spec makes of a claim."""

    SUPPORTED = "supported"
    CONTRADICTED = "contradicted"
    UNSTATED = "unstated"
    NO_VERDICT = "no_verdict"


class Momentum(StrEnum):
    PROGRESSING = "progressing"
    CONVERGING = "converging"
    DEADLOCKED = "deadlocked"
    DONE = "done"


class EditSource(StrEnum):
    EDITOR = "editor"
    ORIGINAL = "original"
    GIT = "git"


class Outcome(StrEnum):
    INCOMPLETE = "incomplete"
    NEEDS_HUMAN = "needs_human"
    UNRESOLVED = "unresolved"
    CLEAN = "clean"


class CallPurpose(StrEnum):
    TURN = "turn"
    REPAIR = "repair"
    READING = "reading"
    QUESTION = "question"
    ROUTING = "routing"
    CONVERGENCE = "convergence"
    ADVICE = "advice"
    CHECK = "check"


class CallResult(StrEnum):
    USED = "used"
    HELD = "held"
    """Usable, and kept until the calls that go with it have ended."""
    FAULTY = "faulty"
    """Partly usable. It is kept while its repair is under way."""
    UNREADABLE = "unreadable"
    FAILED = "failed"


class SpeechAct(StrEnum):
    QUERY = "QUERY"
    RESPONSE = "RESPONSE"
    DONE = "DONE"
    DECLINE = "DECLINE"
    HANDOFF = "HANDOFF"
    EVENT = "EVENT"


RULES_ACTOR = "rules"
"""The actor name of the built-in agent, which uses no model."""
DEMO_ACTOR = "demo"
"""That of the script which plays both seats in `drafthouse demo`."""
CLIENT_ACTOR = "mcp-client"
"""That of the person's own coding agent, when it takes a seat through `drafthouse mcp`."""
FOREIGN_ACTOR = "design-review"
"""That of both agents in a workspace of the design-review tool."""
ENGINE_ACTOR = "drafthouse"
