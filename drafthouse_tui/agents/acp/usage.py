"""Adds up what an agent says that it has used. Each part of that is optional in the protocol."""

import math
from contextlib import suppress

from acp import schema
from pydantic import ValidationError

from drafthouse_tui.models import Usage


class Meter:
    """Keeps the usage of one session."""

    def __init__(self, prompt_tokens: int) -> None:
        self._of_prompts = Usage()
        self._of_session: Usage | None = None
        self._cost_usd: float | None = None
        self._context_tokens = 0
        self._context_window: int | None = None
        self._prompt_tokens = prompt_tokens
        self._has_called_tools = False

    @property
    def usage(self) -> Usage:
        """Return all that has been reported so far."""
        counts = self._of_session or self._of_prompts
        # Some agents count every request that a prompt led to, and some only the last. A cost is
        # always for the whole session.
        may_be_short = self._has_called_tools and not (self._of_session or self._cost_usd)
        return counts.model_copy(
            update={
                "cost_usd": self._cost_usd,
                "context_tokens": self._context_tokens or self._prompt_tokens,
                "context_window": self._context_window,
                "estimated": may_be_short and counts.input_tokens > 0,
            }
        )

    def take(self, update: object) -> None:
        """Take one update of the session."""
        if isinstance(update, schema.ToolCallStart):
            self._has_called_tools = True
        if not isinstance(update, schema.UsageUpdate):
            return
        self._context_tokens = max(self._context_tokens, update.used)
        self._context_window = update.size or None
        if update.cumulative_usage:
            self._of_session = _tokens_of(update.cumulative_usage)
        cost = update.cost
        # An agent reports 0 for a model whose price it does not know.
        if cost and cost.currency.upper() == "USD" and 0 < cost.amount < math.inf:
            self._cost_usd = cost.amount

    def add_prompt(self, counts: object) -> None:
        """Add the counts that came with the answer to a prompt, if there were any."""
        with suppress(ValidationError):
            self._of_prompts += _tokens_of(schema.Usage.model_validate(counts))


def _tokens_of(counts: schema.Usage | schema.CumulativeUsage) -> Usage:
    """Read counts in which cached tokens and thoughts may or may not be part of the two sums.

    What the total has beyond those sums shows which.
    """
    sent = counts.input_tokens or 0
    received = counts.output_tokens or 0
    read = counts.cached_read_tokens or 0
    written = counts.cached_write_tokens or 0
    thoughts = counts.thought_tokens or 0
    beyond = counts.total_tokens - sent - received
    if beyond in (read + written, read + written + thoughts):
        sent += read + written
        beyond -= read + written
    if beyond == thoughts or thoughts > received:
        received += thoughts
    return Usage(
        input_tokens=sent, cached_tokens=read, cache_write_tokens=written, output_tokens=received
    )
