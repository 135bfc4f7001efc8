"""Holds the symbols and short phrases that stand for statuses, roles and decisions."""

from drafthouse_tui.debate.events import Repeated, Resembles
from drafthouse_tui.debate.vocabulary import Decision, FlagCause, Reception, Role, Status

GLYPHS = {
    Status.OPEN: "○",
    Status.CONTESTED: "✗",
    Status.ADDRESSED: "◐",
    Status.DISPUTED: "◑",
    Status.FLAGGED: "⚑",
    Status.RESOLVED: "✓",
    Status.ACCEPTED: "≈",
    Status.DISMISSED: "⊘",
    Status.DEFERRED: "»",
}
FLAG_REASONS = {
    FlagCause.ESCALATED: "an agent asked for your decision",
    FlagCause.PERSON: "you flagged it",
    FlagCause.CONTESTED_TWICE: "the reviewer has contested it twice",
    FlagCause.UNPROVEN_TWICE: "two fixes could not be proven",
    FlagCause.UNDOES_A_FIX: "its fix would take back an earlier fix",
    FlagCause.REVERTED: "you reverted its fix",
    FlagCause.FIX_GONE: "your change took away its fix",
    FlagCause.FIX_TAKEN_BACK: "a later fix took its fix back",
    FlagCause.AGAINST_A_RULING: "the agents may be going against an earlier ruling of yours",
}
RECEPTIONS = {
    Reception.AGREE: "agrees",
    Reception.QUALIFY: "agrees in part",
    Reception.DECLINE: "declines",
}
RULING_VERBS = {
    Decision.FIX: "ruled: fix",
    Decision.DISMISS: "dismissed",
    Decision.DEFER: "deferred",
}

_SPEAKERS = {Role.PERSON: "you", Role.ENGINE: "drafthouse"}


def speaker(role: Role) -> str:
    """Return what the screen calls whoever has this role. It addresses the person as "you"."""
    return _SPEAKERS.get(role, role)


def earlier_point_name(link: Repeated | Resembles) -> str:
    """Return the ID of the point that was ruled on before, with its review if that is another."""
    if link.review:
        return f"{link.point} of review {link.review}"
    return link.point
