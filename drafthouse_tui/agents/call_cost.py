"""Adds up what one call has cost, over all of its attempts."""

from drafthouse_tui.agents import prices
from drafthouse_tui.agents.base import AgentSpec
from drafthouse_tui.agents.registry import Kind, declaration_of
from drafthouse_tui.models import Usage


class CallCost:
    """Holds what the server counted, and an estimate for attempts that ended before it counted."""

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
        """Note streamed text, in case the server never gets to count it."""
        self._bytes_since_report += len(text.encode(errors="replace"))

    def report(self, usage: Usage) -> None:
        """Take the server's count, which covers every attempt so far."""
        if usage.input_tokens > self._reported.input_tokens:
            self._input_counted = True
        self._reported = usage
        self._bytes_since_report = 0

    def next_request(self, tokens: int) -> None:
        """Note that an API's request has ended in tool calls, and that one of this size follows."""
        self.prompt_tokens = tokens
        self._input_counted = False
        self._bytes_since_report = 0

    def abandon_attempt(self, tool_calls_so_far: int) -> None:
        """Add an estimate for the part of a broken attempt that the server did not count.

        Most servers count only at the end, but bill for a stream that never gets there.
        """
        # A CLI's tool call ended a request that it has yet to report. Any text began another.
        requests = 0
        if not declaration_of(self._agent.backend).is_api:
            requests = tool_calls_so_far - self._earlier_tool_calls
        if self._bytes_since_report:
            requests += 1
        sent = 0 if self._input_counted else requests * self.prompt_tokens
        received = self._bytes_since_report // prices.BYTES_PER_TOKEN
        if (sent or received) and prices.has_price(self._agent) and not prices.is_free(self._agent):
            self._estimated += Usage(input_tokens=sent, output_tokens=received, estimated=True)
        self._input_counted = False
        self._bytes_since_report = 0
        self._earlier_tool_calls = tool_calls_so_far

    def total(self, *, replied: bool) -> Usage:
        """Return the call's usage so far, with its cost. `replied` says that it has ended well."""
        agent = self._agent
        reported = self._reported
        usage = reported + self._estimated
        estimated = usage.estimated
        cost = prices.cost_of(agent, reported)
        nothing_reported = not reported.input_tokens and reported.cost_usd is None
        if replied and nothing_reported and not prices.is_free(agent):
            # A whole reply with no count has cost something, but nobody knows what.
            cost = None
        elif cost is None and prices.has_price(agent):
            # A CLI that reports its own cost does so only at a proper end.
            cost = prices.cost_of(prices.with_likely_model(agent), usage)
            estimated = usage.input_tokens > 0
        elif cost is not None and self._estimated.estimated:
            extra = prices.cost_of(prices.with_likely_model(agent), self._estimated)
            cost = None if extra is None else cost + extra
        return usage.model_copy(
            update={
                "cost_usd": cost,
                "estimated": estimated,
                "context_tokens": self._context_tokens(),
                "context_window": self.context_window or reported.context_window,
            }
        )

    def _context_tokens(self) -> int:
        """Return the size of the call's largest request."""
        if self._reported.context_tokens:
            return self._reported.context_tokens
        # A CLI's count adds up all of its requests, so the prompt is the best guess at their size.
        if declaration_of(self._agent.backend).kind is Kind.AGENT_CLI:
            return self.prompt_tokens
        return self._reported.input_tokens
