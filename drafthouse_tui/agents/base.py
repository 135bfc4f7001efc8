"""What every backend is given, and what it gives back."""

from collections.abc import AsyncGenerator
from dataclasses import dataclass
from typing import Protocol

from drafthouse_tui.debate.events import Frozen, Usage
from drafthouse_tui.debate.vocabulary import FailureKind
from drafthouse_tui.protocol.json_form import Schema
from drafthouse_tui.protocol.moves import ReplyFormat
from drafthouse_tui.protocol.prompts import Brief, Prompt


class AgentSpec(Frozen):
    """Enough to reach an agent again on resume. It is stored in `review.json`, so it never holds a key."""

    backend: str
    label: str
    """Its name in the record and on screen."""
    model: str = ""
    base_url: str | None = None
    command: tuple[str, ...] = ()
    directory: str | None = None
    """Where the command runs."""
    reply_format: ReplyFormat = ReplyFormat.MARKDOWN


@dataclass(frozen=True)
class Request:
    prompt: Prompt
    brief: Brief
    """What the prompt was made from, for a backend that needs no text."""
    schema: Schema | None = None


@dataclass(frozen=True)
class Text:
    text: str


@dataclass(frozen=True)
class Thinking:
    text: str


@dataclass(frozen=True)
class End:
    """The agent finished its reply of its own accord. A stream that stops without this was cut off."""


StreamEvent = Text | Thinking | Usage | End
"""A later `Usage` replaces an earlier one."""


class AgentFailure(Exception):
    """The message names the cause and the way out."""

    def __init__(self, kind: FailureKind, message: str) -> None:
        super().__init__(message)
        self.kind = kind


class Backend(Protocol):
    def __init__(self, spec: AgentSpec) -> None:
        """Raise `InputError` if a call cannot possibly work. This must be quick: no network, no SDK import."""

    def stream(self, request: Request) -> AsyncGenerator[StreamEvent, None]:
        """Raise `AgentFailure` if the reply cannot count. Closing the stream releases all that it holds."""
