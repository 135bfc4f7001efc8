"""Defines what every backend is given, and what it gives back."""

from collections.abc import AsyncGenerator, Callable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import ConfigDict, NonNegativeFloat, PositiveInt

from drafthouse_tui.models import FailureKind, Frozen, Usage
from drafthouse_tui.protocol.moves import ReplyFormat

# Opening a review needs `AgentSpec`, but none of what a call is made from.
if TYPE_CHECKING:
    from drafthouse_tui.agents.tools.toolbox import Toolbox
    from drafthouse_tui.protocol.json_form import Schema
    from drafthouse_tui.protocol.prompts import Prompt, TurnInput
    from drafthouse_tui.protocol.tools import Tool

IDLE_SECONDS = 600.0


class Price(Frozen):
    """Holds a model's prices from the config, in US dollars for a million tokens."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    input: NonNegativeFloat
    output: NonNegativeFloat
    cached_input: NonNegativeFloat | None = None
    cache_write: NonNegativeFloat | None = None
    context_window: PositiveInt | None = None


class AgentSpec(Frozen):
    """Describes one agent fully enough to reach it again on resume.

    It is stored in `review.json`, so it never contains a key.
    """

    backend: str
    label: str
    """Its name in the record and on screen."""
    config_name: str | None = None
    """Its `[agents.NAME]` table, unless flags changed it. A resume reads the table again."""
    based_on: str | None = None
    """That table, if flags did change it. A resume reads its effort, limits and source again."""
    model: str = ""
    effort: str | None = None
    max_tokens: int | None = None
    """The most that one request may give out, its thinking included."""
    context_window: int | None = None
    """The size of context to ask an Ollama for."""
    source: bool | str | None = None
    """Whether it may read the review's code, or else the folder of code that it alone may read."""
    base_url: str | None = None
    key_variable: str | None = None
    command: tuple[str, ...] = ()
    prefix: tuple[str, ...] = ()
    """Put before the agent's command, to run it somewhere else."""
    directory: str | None = None
    """Where a `command` agent runs."""
    reply_format: ReplyFormat = ReplyFormat.MARKDOWN
    idle_timeout: float = IDLE_SECONDS
    timeout: float | None = None
    price: Price | None = None
    """Overrides the price list."""


class SpecReuse(Enum):
    """Says when another request is expected to start with the same spec."""

    NONE = auto()
    NEXT_TURN = auto()
    AT_ONCE = auto()
    """Another member of a panel is sent it at the same time."""


@dataclass(frozen=True)
class Reuse:
    """Says which parts of a prompt will be sent again. Caching any other only costs more."""

    spec: SpecReuse = SpecReuse.NONE
    background: bool = False


@dataclass(frozen=True)
class ToolCall:
    """Holds one call of a tool, by a model behind an API."""

    id: str
    name: str
    arguments: object
    """A JSON object, unless the model got it wrong."""


@dataclass(frozen=True)
class ToolResult:
    """Holds what a model is told of one of its calls."""

    call: ToolCall
    text: str


@dataclass(frozen=True)
class Exchange:
    """Holds one earlier step of a call: a message that called tools, and their results."""

    message: Any
    results: tuple[ToolResult, ...]


class ToolUse(Enum):
    """Says whether a model behind an API may go on calling its tools."""

    OPEN = auto()
    LAST = auto()
    """It has been asked to reply now."""
    FORBIDDEN = auto()
    """It did not, and so is made to."""


@dataclass(frozen=True)
class Request:
    """Holds all that a backend is given for one call."""

    prompt: "Prompt"
    turn_input: "TurnInput"
    """What the prompt was made from, for a backend that needs no text."""
    workspace: Path
    """A folder that nobody else has written to, for the backend to make, use and remove."""
    cache_key: str
    """The same for every request of one review."""
    reuse: Reuse = Reuse()
    schema: "Schema | None" = None
    """What the reply must match, in the JSON reply form."""
    toolbox: "Toolbox | None" = None
    """What the agent may call, to make its moves or to read the code."""
    on_life: Callable[[], None] = lambda: None
    """Restarts the idle timeout. It is for bytes that arrive and come to no event."""
    dollars_left: Callable[[], float | None] = lambda: None
    """Gives what is left of the budget, less all calls under way, or None if there is none."""
    exchanges: tuple[Exchange, ...] = ()
    """What an API has asked of the tools so far in this call, and been told."""
    tool_use: ToolUse = ToolUse.OPEN

    @property
    def tools(self) -> Mapping[str, "Tool"]:
        """Return the tools of the call, by name."""
        return self.toolbox.tools if self.toolbox else {}

    @property
    def may_call_tools(self) -> bool:
        """Return whether the reply to this request may be a call of a tool."""
        return bool(self.tools) and self.tool_use is not ToolUse.FORBIDDEN


@dataclass(frozen=True)
class Text:
    """Carries the next part of the reply."""

    text: str


@dataclass(frozen=True)
class Thinking:
    """Carries the next part of the model's reasoning, which is shown but is not the reply."""

    text: str


@dataclass(frozen=True)
class Activity:
    """Says what the agent is doing, such as "reading src/pay.py".

    With no text, it is only a sign of life.
    """

    text: str = ""


@dataclass(frozen=True)
class Reset:
    """Says that the text so far is void, and that the reply starts again."""

    reason: str
    """Empty if nothing went wrong, so that the person need not be told."""


@dataclass(frozen=True)
class End:
    """Says that the agent finished of its own accord. A stream without this was cut off."""


@dataclass(frozen=True)
class ToolsCalled(End):
    """Ends a request to an API, but not the call: the model waits for the results of its tools."""

    message: Any
    """All that the model said, in the form in which its API wants it back."""
    calls: tuple[ToolCall, ...]


@dataclass(frozen=True)
class AskedAgain(End):
    """Says that an API has been given the results of its tools, in another request of the call."""

    tokens: int
    """About how large that request is."""


StreamEvent = Text | Thinking | Activity | Reset | Usage | End
"""A later `Usage` replaces an earlier one."""


class AgentFailure(Exception):
    """Ends a call whose reply cannot count. The message names the cause and the way out."""

    def __init__(
        self,
        kind: FailureKind,
        message: str,
        *,
        transient: bool = False,
        retry_after: float | None = None,
    ) -> None:
        """Describe the failure, and whether another attempt may mend it.

        The router tries a `transient` one again, after `retry_after` seconds if the server named a
        time.
        """
        super().__init__(message)
        self.kind = kind
        self.transient = transient
        self.retry_after = retry_after


@dataclass(frozen=True)
class Account:
    """Says where the spec goes and who pays, for the person to see before a review starts."""

    destination: str
    """Finishes "The spec goes to ..."."""
    payer: str
    """Finishes "paid by ..."."""


class Backend:
    """Reaches one kind of agent. Every backend, built in or not, is a subclass of this.

    One is made for each agent, and lasts until the review stops or pauses.
    """

    def __init__(self, spec: AgentSpec) -> None:
        """Keep the agent's description, and raise `InputError` if a call cannot possibly work.

        This must be quick: no network, and no import of an SDK.
        """
        self.spec = spec

    def account(self) -> Account:
        """Return where the spec goes and who pays.

        It may block for a moment, and raises `InputError` if there is no login.
        """
        return Account(
            destination=f"wherever the {self.spec.backend} backend sends it",
            payer="whoever that backend bills",
        )

    def stream(self, request: Request) -> AsyncGenerator[StreamEvent, None]:
        """Call the agent, and yield its reply as it arrives.

        Raise `AgentFailure` if the reply cannot count. Closing the stream must release all that the
        call uses.
        """
        raise NotImplementedError

    async def close(self) -> None:
        """Release what was kept from one call to the next."""
