"""Lets a model behind an API read the code: asks it, runs its tool calls, and asks again.

The loop is bounded by a number of requests, by how much is read, and by the budget. As it nears
any of them the model is told to reply, so that what it has read is not paid for in vain.
"""

from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from dataclasses import replace
from time import monotonic
from typing import TYPE_CHECKING

from drafthouse_tui.agents import prices
from drafthouse_tui.agents.base import (
    AgentFailure,
    AgentSpec,
    AskedAgain,
    End,
    Exchange,
    Request,
    Reset,
    StreamEvent,
    Text,
    ToolCall,
    ToolResult,
    ToolsCalled,
    ToolUse,
)
from drafthouse_tui.agents.registry import Kind, declaration_of
from drafthouse_tui.models import FailureKind, Usage
from drafthouse_tui.protocol.prompts import Prompt
from drafthouse_tui.protocol.steps import joined_steps

if TYPE_CHECKING:
    from drafthouse_tui.agents.tools.toolbox import Toolbox

MOST_STEPS = 20
"""How many times in one call the model's tool calls are run."""
MOST_CALLS_A_STEP = 12
_MOST_TOKENS_READ = 60_000
_MOST_TOKENS_READ_IN_UNKNOWN_CONTEXT = 12_000
# One more step of reading and then the reply, each of which costs more than the step before.
_STEPS_THE_BUDGET_MUST_COVER = 3

_REPLY_NOW = "(That is all the code that you can read in this turn. Write your reply now.)"
_TOO_MANY = f"Not run: make at most {MOST_CALLS_A_STEP} calls at a time."
_CUT = "(The rest is left out.)"

Send = Callable[[Request, float], AsyncGenerator[StreamEvent, None]]
"""Makes one request, with its retries. It is also given the seconds that the call has used."""


def reading_allowance(agent: AgentSpec, prompt: Prompt) -> int:
    """Return how many characters of code one call may read, which leaves room for the reply."""
    tokens = _MOST_TOKENS_READ
    if window := prices.context_window(agent):
        room = max(0, window - prices.rough_tokens(prompt.text))
        tokens = min(tokens, room // 2)
    elif declaration_of(agent.backend).kind is Kind.SELF_HOSTED:
        tokens = _MOST_TOKENS_READ_IN_UNKNOWN_CONTEXT
    return tokens * prices.BYTES_PER_TOKEN


class ToolLoop:
    """Makes the requests of one call, and shows them to its caller as one stream."""

    def __init__(self, agent: AgentSpec, request: Request, toolbox: "Toolbox", send: Send) -> None:
        self._agent = agent
        self._request = request
        self._toolbox = toolbox
        self._send = send
        self._started = monotonic()
        self._characters_left = reading_allowance(agent, request.prompt)
        self._texts: list[str] = []
        """What the model wrote in each step that has ended."""
        self._kept_text = ""
        """What counts of those."""
        self._earlier_usage: Usage | None = None
        self._step_text = ""
        self._step_usage: Usage | None = None
        self._step_end: End | None = None

    async def stream(self) -> AsyncGenerator[StreamEvent, None]:
        """Yield the reply. Each `Usage` covers every request so far."""
        while True:
            async with aclosing(self._step()) as events:
                async for event in events:
                    yield event
            end = self._step_end
            for event in self._settle_text(has_ended=not isinstance(end, ToolsCalled)):
                yield event
            if not isinstance(end, ToolsCalled):
                yield End()
                return
            await self._answer(end)
            yield AskedAgain(self._size_of_request())

    def _size_of_request(self) -> int:
        """Guess how many tokens the next request has."""
        request = self._request
        results = [result.text for exchange in request.exchanges for result in exchange.results]
        return prices.rough_tokens("".join([request.prompt.text, *self._texts, *results]))

    async def _step(self) -> AsyncGenerator[StreamEvent, None]:
        """Make one request, and pass on all but its end."""
        if self._step_usage:
            self._earlier_usage = self._total_with(self._step_usage)
        self._step_text = ""
        self._step_usage = None
        async with aclosing(self._send(self._request, monotonic() - self._started)) as events:
            async for event in events:
                if isinstance(event, End):
                    self._step_end = event
                elif isinstance(event, Usage):
                    self._step_usage = self._priced(event)
                    yield self._total_with(self._step_usage)
                elif isinstance(event, Reset):
                    # A retry starts only this request again, but a `Reset` voids all text.
                    self._step_text = ""
                    yield event
                    yield Text(self._kept_text)
                else:
                    if isinstance(event, Text):
                        self._step_text += event.text
                    yield event

    def _priced(self, usage: Usage) -> Usage:
        """Price a request by itself, since a sum would fall in the dearer tier of long prompts."""
        # With no count the cost is unknown, and not nothing.
        cost = prices.cost_of(self._agent, usage) if usage.input_tokens else usage.cost_usd
        return usage.model_copy(update={"cost_usd": cost, "context_tokens": usage.input_tokens})

    def _total_with(self, usage: Usage) -> Usage:
        return self._earlier_usage + usage if self._earlier_usage else usage

    def _settle_text(self, *, has_ended: bool) -> list[StreamEvent]:
        """Return the events that turn the text so far into the text that counts."""
        streamed = self._kept_text + self._step_text
        self._texts.append(self._step_text)
        self._kept_text = joined_steps(
            self._texts,
            self._request.turn_input.document.text,
            as_json=self._request.schema is not None,
            has_ended=has_ended,
        )
        if self._kept_text.startswith(streamed):
            return [Text(self._kept_text.removeprefix(streamed))]
        return [Reset(""), Text(self._kept_text)]

    async def _answer(self, called: ToolsCalled) -> None:
        """Run the tool calls, and make the next request of their results."""
        request = self._request
        if request.tool_use is ToolUse.FORBIDDEN:
            raise AgentFailure(
                FailureKind.CUT_OFF,
                "The model went on calling tools after it was told to reply. "
                "Use another model, or --source none.",
            )
        budget_is_low = self._check_budget()
        if request.tool_use is ToolUse.LAST:
            results = [ToolResult(call, _REPLY_NOW) for call in called.calls]
            tool_use = ToolUse.FORBIDDEN
        else:
            results = await self._results(called.calls)
            tool_use = ToolUse.OPEN
            is_last_step = len(request.exchanges) + 1 >= MOST_STEPS
            if is_last_step or budget_is_low or self._characters_left <= 0:
                # It is asked before it is forced, since forbidding tools loses a vendor's cache.
                results[-1] = replace(results[-1], text=f"{results[-1].text}\n{_REPLY_NOW}")
                tool_use = ToolUse.LAST
        exchanges = (*request.exchanges, Exchange(called.message, tuple(results)))
        self._request = replace(request, exchanges=exchanges, tool_use=tool_use)

    def _check_budget(self) -> bool:
        """Return whether the budget is nearly spent. Raise if it allows no further request."""
        dollars_left = self._request.dollars_left()
        if dollars_left is None or prices.is_free(self._agent):
            return False
        if self._step_usage is None or self._step_usage.cost_usd is None:
            message = "The budget cannot hold, because the server did not say what it used."
            raise AgentFailure(FailureKind.QUOTA, f"{message} Resume with --budget none.")
        if dollars_left <= 0:
            message = "The budget ran out while the agent was reading the code."
            raise AgentFailure(FailureKind.QUOTA, f"{message} Resume with a higher --budget.")
        return dollars_left < self._step_usage.cost_usd * _STEPS_THE_BUDGET_MUST_COVER

    async def _results(self, calls: tuple[ToolCall, ...]) -> list[ToolResult]:
        results = []
        for call in calls[:MOST_CALLS_A_STEP]:
            text = await self._run(call)
            results.append(ToolResult(call, self._within_allowance(text)))
        return results + [ToolResult(call, _TOO_MANY) for call in calls[MOST_CALLS_A_STEP:]]

    async def _run(self, call: ToolCall) -> str:
        """Return what the model is told of one call, which may be what was wrong with it."""
        from drafthouse_tui.agents.tools.toolbox import ToolError

        if not isinstance(call.arguments, dict):
            return "Error: the arguments must be one JSON object."
        # Models write null for an argument that they mean to leave out.
        arguments = {name: value for name, value in call.arguments.items() if value is not None}
        try:
            return await self._toolbox.call(call.name, arguments) or "(Nothing.)"
        except ToolError as error:
            return f"Error: {error}"

    def _within_allowance(self, text: str) -> str:
        room = max(0, self._characters_left)
        self._characters_left -= len(text)
        if len(text) <= room:
            return text
        whole_lines = text[:room].rpartition("\n")[0]
        return f"{whole_lines}\n{_CUT}".lstrip()
