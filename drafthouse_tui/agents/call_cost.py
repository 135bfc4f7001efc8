"""What one call has cost: what the server counted, and an estimate for attempts that ended before it did."""

from drafthouse_tui.agents import prices
from drafthouse_tui.agents.base import AgentSpec
from drafthouse_tui.agents.registry import AGENT_CLIS
from drafthouse_tui.models import Usage


class CallCost:
    def __init__(self, agent: AgentSpec, prompt_tokens: int) -> None:
        self.prompt_tokens = prompt_tokens
        self.context_window: int | None = None
        self._agent = agent
        self._reported = Usage()
        self._estimated = Usage()
        self._input_counted = False
        self._bytes_since_report = 0
        self._earlier_tool_calls = 0

    def count_output(self, text: str) -> None:
        self._bytes_since_report += len(text.encode(errors="replace"))

    def report(self, usage: Usage) -> None:
        self._input_counted = (
            self._input_counted or usage.input_tokens > self._reported.input_tokens
        )
        self._reported = usage
        self._bytes_since_report = 0

    def abandon_attempt(self, tool_calls_so_far: int) -> None:
        """Most servers count only at the end, but bill for a stream that never gets there."""
        requests = tool_calls_so_far - self._earlier_tool_calls + bool(self._bytes_since_report)
        sent = 0 if self._input_counted else requests * self.prompt_tokens
        received = self._bytes_since_report // prices.BYTES_PER_TOKEN
        if (sent or received) and prices.has_price(self._agent) and not prices.is_free(self._agent):
            self._estimated += Usage(input_tokens=sent, output_tokens=received, estimated=True)
        self._input_counted = False
        self._bytes_since_report = 0
        self._earlier_tool_calls = tool_calls_so_far

    def total(self, *, replied: bool) -> Usage:
        agent = self._agent
        reported = self._reported
        usage = reported + self._estimated
        cost = prices.cost_of(agent, reported)
        if (
            replied
            and not reported.input_tokens
            and reported.cost_usd is None
            and not prices.is_free(agent)
        ):
            cost = None
        elif cost is None and prices.has_price(agent):
            # A CLI that reports its own cost does so only at a proper end.
            cost = prices.cost_of(prices.with_likely_model(agent), usage)
            usage = usage.model_copy(update={"estimated": bool(usage.input_tokens)})
        elif cost is not None and usage.estimated:
            extra = prices.cost_of(prices.with_likely_model(agent), self._estimated)
            cost = None if extra is None else cost + extra
        # A CLI's count adds up all the requests of its turn, so the prompt alone is the best guess at their size.
        context = reported.context_tokens or (
            self.prompt_tokens if agent.backend in AGENT_CLIS else reported.input_tokens
        )
        window = self.context_window or reported.context_window
        return usage.model_copy(
            update={"cost_usd": cost, "context_tokens": context, "context_window": window}
        )
