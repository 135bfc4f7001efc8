"""Holds the symbols and short phrases that stand for statuses, roles, decisions and specs."""

from pathlib import PurePath
from typing import TYPE_CHECKING

from drafthouse_tui.debate.vocabulary import Decision, FlagCause, Outcome, Reception, Role, Status

if TYPE_CHECKING:
    # `list` names specs from cached rows, and would be slow to start if it loaded the events.
    from drafthouse_tui.debate.events import Repeated, Resembles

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
OUTCOME_NAMES = {
    Outcome.INCOMPLETE: "incomplete",
    Outcome.NEEDS_HUMAN: "needs your decision",
    Outcome.UNRESOLVED: "unresolved",
    Outcome.CLEAN: "clean",
}
ARRIVING = "◌"
"""Marks a move that is still streaming, and so is not on record."""
FLAG_REASONS = {
    FlagCause.ESCALATED: "an agent asked for your decision",
    FlagCause.PERSON: "you flagged it",
    FlagCause.CONTESTED_TWICE: "the reviewer has contested it twice",
    FlagCause.UNPROVEN_TWICE: "two fixes could not be proven",
    FlagCause.UNDOES_A_FIX: "its fix would take back an earlier fix",
    FlagCause.REVERTED: "you reverted its fix",
    FlagCause.FIX_GONE: "your change took away its fix",
    FlagCause.FIX_TAKEN_BACK: "a later fix took its fix back",
    FlagCause.AGAINST_A_RULING: "the agents may be going against an earlier ruling",
}
RECEPTIONS = {
    Reception.AGREE: "agrees",
    Reception.QUALIFY: "agrees in part",
    Reception.DECLINE: "disagrees",
    Reception.ANSWER: "answers",
}
RULING_VERBS = {
    Decision.FIX: "ruled: fix",
    Decision.DISMISS: "dismissed",
    Decision.DEFER: "deferred",
}

_SPEAKERS = {Role.PERSON: "you", Role.ENGINE: "drafthouse"}
# Many projects keep each design in a folder of its own, under one of these names.
_COMMON_FILE_STEMS = frozenset(
    {
        "architecture",
        "design",
        "doc",
        "draft",
        "index",
        "kep",
        "main",
        "overview",
        "plan",
        "prd",
        "proposal",
        "readme",
        "requirements",
        "rfc",
        "spec",
        "specification",
        "tasks",
    }
)


def status_word(status: Status) -> str:
    """Return a status as people read it. Programs and agents get its value instead.

    The value "accepted" means that the reviewer accepted the defence, but of a point it sounds
    like the opposite.
    """
    return "withdrawn" if status is Status.ACCEPTED else str(status)


def spec_label(name: str, path: str, reference: str = "") -> str:
    """Return a spec's name as people see it: with its folder, if many specs have that name.

    `path` is that of the person's file or folder, or empty if there is none. The git ref that the
    spec is read from, if any, comes first.
    """
    folder = _folder_name(path)
    stem = name.partition(".")[0].strip("_/").casefold()
    is_common = stem in _COMMON_FILE_STEMS or name.casefold() in ("docs/", "specs/")
    label = f"{folder}/{name}" if folder and is_common else name
    return f"{reference}:{label}" if reference else label


def _folder_name(path: str) -> str:
    """Return the name of the folder that a file is in, even if its path goes through ".."."""
    folder = PurePath()
    for part in PurePath(path).parent.parts:
        folder = folder.parent if part == ".." else folder / part
    return folder.name


def speaker(role: Role) -> str:
    """Return what the screen calls whoever has this role. It addresses the person as "you"."""
    return _SPEAKERS.get(role, role)


def earlier_point_name(link: "Repeated | Resembles") -> str:
    """Return the ID of the point that was ruled on before, with its review if that is another."""
    if link.review:
        return f"{link.point} of review {link.review}"
    return link.point
