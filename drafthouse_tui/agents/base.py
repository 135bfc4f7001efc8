"""Defines what every backend is given, and what it gives back."""

from collections.abc import AsyncGenerator, Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import ConfigDict, NonNegativeFloat, PositiveInt

from drafthouse_tui.models import FailureKind, Frozen, Usage
from drafthouse_tui.protocol.moves import ReplyFormat

# Opening a review needs `AgentSpec`, but none of what a call is made from.
if TYPE_CHECKING:
    from drafthouse_tui.agents.tools.toolbox import Toolbox
    from drafthouse_tui.protocol.json_form import Schema
    from drafthouse_tui.protocol.prompts import Prompt, TurnInput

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
    shares_spec: bool = False
    """Whether the other seat is sent the same spec. If not, caching it only costs more."""
    schema: "Schema | None" = None
    """What the reply must match, in the JSON reply form."""
    toolbox: "Toolbox | None" = None
    """What the agent may call, to make its moves or to read the code."""
    on_life: Callable[[], None] = lambda: None
    """Restarts the idle timeout. It is for bytes that arrive and come to no event."""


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


@dataclass(frozen=True)
class End:
    """Says that the agent finished of its own accord. A stream without this was cut off."""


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
