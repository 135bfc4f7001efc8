"""Puts token counts and costs into words."""

from drafthouse_tui.debate.state import State
from drafthouse_tui.models import Usage
from drafthouse_tui.text import dollars, short_count


def input_words(usage: Usage, unit: str = "") -> str:
    """Return how much a model was sent, such as "1.2k tokens in (60% cached)"."""
    words = f"{short_count(usage.input_tokens)}{unit} in"
    if usage.input_tokens and usage.cached_tokens:
        share = usage.cached_tokens / usage.input_tokens
        words += f" ({share:.0%} cached)"
    return words


def usage_words(usage: Usage) -> str:
    """Return the tokens in, the tokens out and the cost, on one line."""
    sent = input_words(usage, " tokens")
    cost = "cost unknown"
    if usage.cost_usd is not None:
        cost = _amount_words(usage.cost_usd, estimated=usage.estimated)
    return f"{sent}, {short_count(usage.output_tokens)} out, {cost}"


def cost_words(state: State, under_way: float = 0, *, unknown: str = "cost unknown") -> str:
    """Return what the review has cost so far, with `under_way` dollars for unfinished calls.

    Where a part is unknown it says so, and never passes that part off as nothing. `unknown` is
    what it says if no part is known.
    """
    known = state.known_cost + under_way
    if any(call.usage.cost_usd is None for call in state.calls):
        return f"{dollars(known)} + unknown" if known else unknown
    words = _amount_words(known, estimated=state.usage.estimated)
    if state.settings.budget_usd is not None:
        words += f" of {dollars(state.settings.budget_usd)}"
    return words


def _amount_words(amount: float, *, estimated: bool) -> str:
    return f"about {dollars(amount)}" if estimated else dollars(amount)
