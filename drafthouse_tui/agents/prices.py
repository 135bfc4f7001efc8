"""Works out what a call costs, and how much a model can read.

Prices come from genai-prices, unless the config has its own. That list is slow to load, so it is
imported only for a backend that it applies to.
"""

from functools import lru_cache
from typing import NamedTuple

from drafthouse_tui.agents.base import AgentSpec, Price
from drafthouse_tui.agents.registry import declaration_of
from drafthouse_tui.models import Usage

BYTES_PER_TOKEN = 4
_TOKENS_PER_PRICE = 1_000_000


class _Listed(NamedTuple):
    """Holds what the price list says of one call."""

    dollars: float
    context_window: int | None


def rough_tokens(text: str) -> int:
    """Guess a text's number of tokens from its length."""
    return len(text.encode()) // BYTES_PER_TOKEN


def is_free(agent: AgentSpec) -> bool:
    """Return whether its calls are known to cost nothing. A price in the config overrides that."""
    if agent.price is not None:
        return False
    declaration = declaration_of(agent.backend)
    if declaration.local_server:
        return not agent.model.endswith(declaration.local_server.paid_suffix)
    return not declaration.calls_model


def cost_of(agent: AgentSpec, usage: Usage) -> float | None:
    """Return the cost in dollars, or None if it is unknown.

    The config's price comes first, then what the agent reported, then the price list.
    """
    if is_free(agent):
        return 0.0
    if agent.price:
        return cost_at(agent.price, usage)
    if usage.cost_usd is not None:
        return usage.cost_usd
    listed = _listed(agent.backend, agent.model, usage)
    return listed.dollars if listed else None


def with_likely_model(agent: AgentSpec) -> AgentSpec:
    """Return the agent with a model to base an estimate on.

    A CLI that is given no model chooses its own, and says which only once it runs.
    """
    likely_model = declaration_of(agent.backend).likely_model
    if agent.model or not likely_model:
        return agent
    return agent.model_copy(update={"model": likely_model})


def has_price(agent: AgentSpec) -> bool:
    """Return whether the cost of its calls will be known, as a budget requires."""
    return declaration_of(agent.backend).reports_cost or cost_of(agent, Usage()) is not None


def context_window(agent: AgentSpec) -> int | None:
    """Return how many tokens its model can read at once, or None if that is unknown."""
    if agent.context_window:
        return agent.context_window
    if agent.price and agent.price.context_window:
        return agent.price.context_window
    listed = _listed(agent.backend, agent.model, Usage())
    return listed.context_window if listed else None


def cost_at(price: Price, usage: Usage) -> float:
    """Return what this usage costs in dollars, at these prices."""
    plain_tokens = max(0, usage.input_tokens - usage.cached_tokens - usage.cache_write_tokens)
    read_price = price.input if price.cached_input is None else price.cached_input
    write_price = price.input if price.cache_write is None else price.cache_write
    total = (
        plain_tokens * price.input
        + usage.cached_tokens * read_price
        + usage.cache_write_tokens * write_price
        + usage.output_tokens * price.output
    )
    return total / _TOKENS_PER_PRICE


@lru_cache(maxsize=64)
def _listed(backend: str, model: str, usage: Usage) -> _Listed | None:
    """Look a call up in the price list. None if the list does not have this model."""
    provider = declaration_of(backend).price_provider
    if provider is None or not model:
        return None
    import genai_prices

    counts = genai_prices.Usage(
        input_tokens=max(usage.input_tokens, usage.cached_tokens + usage.cache_write_tokens),
        cache_read_tokens=usage.cached_tokens,
        cache_write_tokens=usage.cache_write_tokens,
        cache_write_1h_tokens=min(usage.hour_cache_write_tokens, usage.cache_write_tokens),
        output_tokens=usage.output_tokens,
    )
    try:
        found = genai_prices.calc_price(counts, model, provider_id=provider)
    except LookupError:
        return None
    return _Listed(float(found.total_price), found.model.context_window)
