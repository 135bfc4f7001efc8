"""Adds up what OpenCode has used, with an estimate for the request that is under way."""

from collections.abc import Sequence

from drafthouse_tui.agents.acp.opencode.steps import Step
from drafthouse_tui.agents.base import Price
from drafthouse_tui.agents.prices import BYTES_PER_TOKEN, cost_at
from drafthouse_tui.models import Usage


class StepMeter:
    """Keeps the usage of one session.

    A request that is stopped half way is billed but never counted. Only OpenCode knows its model's
    price, so without an estimate here one such request would leave a budget unable to hold.
    """

    def __init__(self, price: Price, prompt_tokens: int) -> None:
        self.counted = Usage(context_window=price.context_window)
        """The usage of the requests that have ended."""
        self._price = price
        self._prompt_tokens = prompt_tokens
        self._uncounted_bytes = 0

    def take(self, steps: Sequence[Step]) -> bool:
        """Take the session's steps so far, and return whether any more has been counted."""
        total = Usage(context_window=self._price.context_window)
        for step in steps:
            counts = _usage_of(step)
            if step.info.finish and not (counts.input_tokens or step.info.error):
                counts = self._estimate(sum(_size_of(part.text) for part in step.parts))
            total = _sum(total, counts)
        if total == self.counted:
            return False
        self.counted = total
        self._uncounted_bytes = 0
        return True

    def with_words(self, text: str) -> Usage:
        """Note more of the request under way, and return the usage with an estimate for it."""
        self._uncounted_bytes += _size_of(text)
        return _sum(self.counted, self._estimate(self._uncounted_bytes))

    def _estimate(self, bytes_received: int) -> Usage:
        received = bytes_received // BYTES_PER_TOKEN
        usage = Usage(input_tokens=self._prompt_tokens, output_tokens=received, estimated=True)
        return usage.model_copy(update={"cost_usd": cost_at(self._price, usage)})


def _size_of(text: str) -> int:
    return len(text.encode(errors="replace"))


def _sum(first: Usage, second: Usage) -> Usage:
    """Add two usages. A cost of 0 means that OpenCode knows no price, and so is unknown."""
    cost = (first.cost_usd or 0) + (second.cost_usd or 0)
    return (first + second).model_copy(update={"cost_usd": cost or None})


def _usage_of(step: Step) -> Usage:
    tokens = step.info.tokens
    sent = tokens.input + tokens.cache.read + tokens.cache.write
    return Usage(
        input_tokens=sent,
        cached_tokens=tokens.cache.read,
        cache_write_tokens=tokens.cache.write,
        output_tokens=tokens.output + tokens.reasoning,
        context_tokens=sent,
        cost_usd=step.info.cost,
    )
