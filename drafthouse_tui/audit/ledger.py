"""What the engine tells its listeners. Most of it is also a line of `ledger.jsonl`: add to these, never change them."""

from contextlib import suppress
from datetime import datetime
from enum import StrEnum
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter, ValidationError

from drafthouse_tui.debate.jsonl import escape_controls
from drafthouse_tui.debate.vocabulary import CallPurpose, CallResult, Role
from drafthouse_tui.models import Frozen, Usage

LEDGER_FILE = "ledger.jsonl"


class Stage(StrEnum):
    START = "start"
    SPLIT = "split"
    ROUTING = "routing"
    ACTIVATION = "activation"
    AGGREGATION = "aggregation"
    TERMINATION = "termination"
    END = "end"


class Line(Frozen):
    kind: str
    n: int = 0
    """Its line, from 1. Nothing that is only in the operational log has one."""
    previous: str = ""
    """The SHA-256 of the line before."""
    time: datetime | None = None


class Decided(Line):
    kind: Literal["decision"] = "decision"
    stage: Stage
    reason: str
    by: str = "drafthouse"
    cause: int | None = None
    """The earlier line that led to it."""


class Dispatched(Line):
    kind: Literal["dispatch"] = "dispatch"
    cause: int
    round: int
    role: Role
    seat: int | None
    actor: str
    backend: str
    model: str
    purpose: CallPurpose
    prompt_sha256: str


class Returned(Line):
    kind: Literal["result"] = "result"
    cause: int | None
    result: CallResult
    failure: str | None = None
    prompt_file: str
    reply_file: str
    reply_sha256: str
    usage: Usage
    seconds: float


class Acted(Line):
    kind: Literal["action"] = "action"
    by: str
    event: str
    seq: int
    point: str | None = None
    decision: str | None = None
    text: str = ""


class Sealed(Line):
    """The last line of each commit."""

    kind: Literal["seal"] = "seal"
    files: dict[str, str]
    """The SHA-256 of each other file that the commit wrote."""
    trailers: dict[str, str]


StoredLine = Annotated[
    Decided | Dispatched | Returned | Acted | Sealed, Field(discriminator="kind")
]
_LINE: TypeAdapter[Line] = TypeAdapter(StoredLine)


def dump_line(line: Line) -> str:
    return escape_controls(line.model_dump_json())


def load_line(text: str | bytes) -> Line | None:
    try:
        return _LINE.validate_json(text)
    except ValidationError as error:
        with suppress(ValidationError):
            # A kind from a later version is still a link of the chain.
            return (
                Line.model_validate_json(text)
                if error.errors()[0]["type"] == "union_tag_invalid"
                else None
            )
        return None
