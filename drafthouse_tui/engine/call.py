"""One call to an agent: what is sent, what comes back, and what it costs."""

import asyncio
import time
from contextlib import aclosing
from dataclasses import dataclass, field

from drafthouse_tui.agents import prices
from drafthouse_tui.agents.base import AgentFailure, AgentSpec, End, Request, Reset, Text
from drafthouse_tui.agents.registry import AGENT_CLIS
from drafthouse_tui.agents.router import Router
from drafthouse_tui.agents.tools.toolbox import Toolbox
from drafthouse_tui.debate.events import Usage
from drafthouse_tui.debate.vocabulary import CallPurpose, FailureKind
from drafthouse_tui.engine.notices import CallStarted, Listener
from drafthouse_tui.protocol.prompts import Prompt
from drafthouse_tui.spec.text import well_formed


@dataclass
class Call:
    purpose: CallPurpose
    prompt: Prompt
    chunks: list[str] = field(default_factory=list)
    toolbox: Toolbox | None = None
    usage: Usage = field(default_factory=Usage)
    context_window: int | None = None
    seconds: float = 0
    failure: AgentFailure | None = None
    on_record: bool = False

    @property
    def reply(self) -> str:
        """The moves made by tools, if any, and then the text."""
        return well_formed((self.toolbox.reply if self.toolbox else "") + "".join(self.chunks))

    async def make(self, router: Router, agent: AgentSpec, request: Request, tell: Listener) -> None:
        """However it ends, even by cancellation, the call is left ready to be put on record."""
        started = time.monotonic()
        try:
            # On a thread, because the first use loads the price list.
            self.context_window = await asyncio.to_thread(prices.context_window, agent)
            share = prices.rough_tokens(self.prompt.text) / self.context_window if self.context_window else None
            tell(CallStarted(request.brief.turn, agent.label, self.purpose, share))
            async with aclosing(router.stream(agent, request)) as events:
                async for event in events:
                    if isinstance(event, Text):
                        self.chunks.append(event.text)
                    elif isinstance(event, Reset):
                        self.chunks.clear()
                    elif isinstance(event, Usage):
                        self.usage = event
                        event = self._priced(agent)
                    if not isinstance(event, End):
                        tell(event)
        except AgentFailure as failure:
            self.failure = failure
        except asyncio.CancelledError:
            self.failure = AgentFailure(FailureKind.INTERRUPTED, "It was interrupted before the reply was finished.")
            raise
        finally:
            self.seconds = time.monotonic() - started
            self.usage = self._priced(agent)

    def _priced(self, agent: AgentSpec) -> Usage:
        usage = self.usage
        # A call that was turned away cost nothing. One that replied and gave no count cost an unknown amount.
        uncounted = not usage.input_tokens and usage.cost_usd is None and bool(self.reply) and not prices.is_free(agent)
        cost = None if uncounted else prices.cost_of(agent, usage)
        if cost is None and not (usage.input_tokens or self.reply) and prices.has_price(agent):
            cost = 0.0
        # A CLI's count adds up all the requests of its turn, so the prompt alone is the best guess at their size.
        several = agent.backend in AGENT_CLIS
        context = usage.context_tokens or (prices.rough_tokens(self.prompt.text) if several else usage.input_tokens)
        return usage.model_copy(
            update={
                "cost_usd": cost,
                "context_tokens": context,
                "context_window": self.context_window or usage.context_window,
            }
        )
