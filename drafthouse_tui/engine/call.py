"""One call to an agent: what is sent, what comes back, and what it costs."""

import asyncio
import time
from contextlib import aclosing
from dataclasses import dataclass, field

from drafthouse_tui.agents import prices
from drafthouse_tui.agents.base import AgentFailure, AgentSpec, End, Request, Reset, Text, Thinking
from drafthouse_tui.agents.router import Router
from drafthouse_tui.agents.tools.toolbox import Toolbox
from drafthouse_tui.debate.events import Usage
from drafthouse_tui.debate.vocabulary import CallPurpose, FailureKind
from drafthouse_tui.engine.notices import CallStarted, Listener
from drafthouse_tui.engine.tab import Tab
from drafthouse_tui.protocol.prompts import Prompt
from drafthouse_tui.spec.text import well_formed


@dataclass
class Call:
    purpose: CallPurpose
    prompt: Prompt
    chunks: list[str] = field(default_factory=list)
    toolbox: Toolbox | None = None
    usage: Usage = field(default_factory=Usage)
    seconds: float = 0
    failure: AgentFailure | None = None
    on_record: bool = False

    @property
    def reply(self) -> str:
        """The moves made by tools, if any, and then the text."""
        return well_formed((self.toolbox.reply if self.toolbox else "") + "".join(self.chunks))

    async def make(self, router: Router, agent: AgentSpec, request: Request, tell: Listener) -> None:
        """However it ends, even by cancellation, the call is left ready to be put on record."""
        started, tab = time.monotonic(), Tab(agent, prices.rough_tokens(self.prompt.text))
        try:
            # On a thread, because the first use loads the price list.
            window = tab.context_window = await asyncio.to_thread(prices.context_window, agent)
            tell(
                CallStarted(
                    request.brief.turn, agent.label, self.purpose, tab.prompt_tokens / window if window else None
                )
            )
            async with aclosing(router.stream(agent, request)) as events:
                async for event in events:
                    if isinstance(event, Text | Thinking):
                        tab.hear(event.text)
                    if isinstance(event, Text):
                        self.chunks.append(event.text)
                    elif isinstance(event, Reset):
                        self.chunks.clear()
                        tab.abandon_attempt(self._tool_calls)
                    elif isinstance(event, Usage):
                        tab.report(event)
                        event = tab.total(replied=False)
                    if not isinstance(event, End):
                        tell(event)
        except AgentFailure as failure:
            self.failure = failure
        except asyncio.CancelledError:
            self.failure = AgentFailure(FailureKind.INTERRUPTED, "It was interrupted before the reply was finished.")
            raise
        finally:
            self.seconds = time.monotonic() - started
            if self.failure:
                tab.abandon_attempt(self._tool_calls)
            self.usage = tab.total(replied=self.failure is None)

    @property
    def _tool_calls(self) -> int:
        return self.toolbox.calls if self.toolbox else 0
