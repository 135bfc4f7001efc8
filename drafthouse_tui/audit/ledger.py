"""Defines the lines in which the engine says what it does, and why.

Most are also stored in `ledger.jsonl`, so add to these classes, but never change them.
"""

from datetime import datetime
from enum import StrEnum
from functools import cache
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter, ValidationError

from drafthouse_tui.debate.jsonl import escape_controls
from drafthouse_tui.debate.vocabulary import CallPurpose, CallResult, Role
from drafthouse_tui.models import Frozen, Usage

LEDGER_FILE = "ledger.jsonl"


class Stage(StrEnum):
    """Names the part of the engine's loop that made a decision."""

    START = "start"
    SPLIT = "split"
    """Sharing the review out among the reviewers."""
    ROUTING = "routing"
    """Choosing whose turn it is."""
    ACTIVATION = "activation"
    """Deciding whether that turn may begin."""
    AGGREGATION = "aggregation"
    """Putting the replies of several reviewers together."""
    TERMINATION = "termination"
    """Deciding whether the debate is over."""
    END = "end"


class Line(Frozen):
    """Holds what every line has. Each names the hash of the one before, so they form a chain."""

    kind: str
    n: int = 0
    """Its number in the ledger, from 1. It is 0 for a line that is only in the operational log."""
    previous: str = ""
    """The SHA-256 of the line before."""
    time: datetime | None = None


class Decided(Line):
    """Records a choice that the engine, a judge or a supervisor made, with the reason."""

    kind: Literal["decision"] = "decision"
    stage: Stage
    reason: str
    by: str = "drafthouse"
    cause: int | None = None
    """The earlier line that led to it."""


class Dispatched(Line):
    """Records that a prompt is about to be sent to an agent."""

    kind: Literal["dispatch"] = "dispatch"
    cause: int
    """The line of the decision to make the call."""
    round: int
    role: Role
    seat: int | None
    actor: str
    backend: str
    model: str
    purpose: CallPurpose
    prompt_sha256: str


class Returned(Line):
    """Records how a call ended, and where its prompt and reply are stored."""

    kind: Literal["result"] = "result"
    cause: int | None
    """The line of the call's dispatch."""
    result: CallResult
    failure: str | None = None
    prompt_file: str
    reply_file: str
    reply_sha256: str
    usage: Usage
    seconds: float


class Acted(Line):
    """Records something that a person did, and the number of its event."""

    kind: Literal["action"] = "action"
    by: str
    event: str
    seq: int
    point: str | None = None
    decision: str | None = None
    text: str = ""


class Sealed(Line):
    """Ends the lines of a commit, and vouches for everything else in that commit."""

    kind: Literal["seal"] = "seal"
    files: dict[str, str]
    """The SHA-256 of each other file that the commit wrote."""
    trailers: dict[str, str]


StoredLine = Annotated[
    Decided | Dispatched | Returned | Acted | Sealed, Field(discriminator="kind")
]


def dump_line(line: Line) -> str:
    """Return a line as JSON, with no newline."""
    return escape_controls(line.model_dump_json())


def load_line(text: str | bytes) -> Line | None:
    """Parse one line of a ledger. Return None if it is damaged."""
    try:
        return _line_parser().validate_json(text)
    except ValidationError as error:
        if error.errors()[0]["type"] != "union_tag_invalid":
            return None
    # A kind from a later version is still a link of the chain.
    try:
        return Line.model_validate_json(text)
    except ValidationError:
        return None


@cache
def _line_parser() -> TypeAdapter[Line]:
    """Build the parser at its first use, because that is slow and most launches need none."""
    return TypeAdapter(StoredLine)
