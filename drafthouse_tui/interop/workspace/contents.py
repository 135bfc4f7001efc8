"""Reads the texts of a design-review workspace: its replies, its costs, and how its run ended."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from drafthouse_tui.debate.vocabulary import Role
from drafthouse_tui.interop.workspace.turns import ForeignTurn, read_turn

FOREIGN_ACTOR = "design-review"
"""The actor name of both agents in a workspace."""

_REPLY_FILE = re.compile(
    r"(?P<stem>(?P<role>reviewer|implementor)-(?P<round>[1-9]\d{0,2}))\.(?:md|jsonl)"
)
_LAST_LOG_LINE = re.compile(
    r"""
    ^(?:\[[\d:]+\][ ]*)?   # the time
    REVIEW[ ](DONE|PAUSED|FAILED|ABORTED|CRASHED|INTERRUPTED)\b
    .*\s*\Z                # the rest of the line, with nothing after it
    """,
    re.MULTILINE | re.VERBOSE,
)
_LOG_TAIL = 2000
_COST = re.compile(r"(?:Reviewer|Implementor) done \(\$(\d{1,6}(?:\.\d+)?)\)")


class Ending(StrEnum):
    """Says how the tool's run ended, in the word that its log has."""

    DONE = "DONE"
    PAUSED = "PAUSED"
    FAILED = "FAILED"
    ABORTED = "ABORTED"
    CRASHED = "CRASHED"
    INTERRUPTED = "INTERRUPTED"
    UNKNOWN = "UNKNOWN"
    """There is no log, as in a clone, so nothing more will come."""


class Reply(NamedTuple):
    """Names one reply in `responses/`."""

    round: int
    role: Role
    stem: str
    """The name of its Markdown file and of its sidecar, without their endings."""


@dataclass(frozen=True)
class Workspace:
    """Holds the texts of a workspace, as they were read at one moment."""

    responses: Mapping[str, str]
    """The files of `responses/`, by name."""
    log: str | None

    @property
    def ending(self) -> Ending | None:
        """Return how the run ended, or None while it goes on."""
        if self.log is None:
            return Ending.UNKNOWN
        match = _LAST_LOG_LINE.search(self.log[-_LOG_TAIL:])
        return Ending(match[1]) if match else None

    @property
    def is_complete(self) -> bool:
        """Say whether the run is over, with no sign that it was cut short."""
        return self.ending in (Ending.DONE, Ending.UNKNOWN)

    @property
    def replies(self) -> list[Reply]:
        """Return the replies that have a file, in the order in which they were made."""
        found = set()
        for file_name in self.responses:
            if match := _REPLY_FILE.fullmatch(file_name):
                role = Role.REVIEWER if match["role"] == "reviewer" else Role.IMPLEMENTER
                found.add(Reply(int(match["round"]), role, match["stem"]))
        return sorted(found, key=lambda reply: (reply.round, reply.role is Role.IMPLEMENTER))

    def turns(self) -> list[ForeignTurn]:
        """Return a turn for each reply that is whole."""
        replies = self.replies
        turns = []
        for reply in replies:
            markdown = self.responses.get(f"{reply.stem}.md", "")
            sidecar = self.responses.get(f"{reply.stem}.jsonl")
            # The last reply is provisional until its sidecar appears, and cut short if the run
            # broke off.
            if sidecar is not None or reply != replies[-1] or self.is_complete:
                turns.append(read_turn(reply.role, reply.round, markdown, sidecar))
        return turns

    def cost_of_each(self, turn_count: int) -> list[float | None]:
        """Return the dollars that the log gives for each turn, or None where it gives none."""
        logged = [float(cost) for cost in _COST.findall(self.log or "")]
        costs: list[float | None] = list(logged[:turn_count])
        if 0 < turn_count < len(logged):
            # A call that left no reply was still paid for.
            costs[-1] = sum(logged[turn_count - 1 :])
        while len(costs) < turn_count:
            costs.append(None)
        return costs
