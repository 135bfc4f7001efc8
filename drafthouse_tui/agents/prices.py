"""What a call costs, and how much a model can read. Prices come from genai-prices, unless the config has its own."""

from functools import lru_cache
from typing import NamedTuple

from drafthouse_tui.agents.base import AgentSpec, Price
from drafthouse_tui.agents.catalog import DEFAULT_MODELS
from drafthouse_tui.debate.vocabulary import CLIENT_ACTOR, DEMO_ACTOR, RULES_ACTOR
from drafthouse_tui.models import Usage

BYTES_PER_TOKEN = 4

# A compat server may serve any model under any name, at any price, so it has no entry.
_PROVIDERS = {
    "anthropic": "anthropic",
    "claude": "anthropic",
    "openai": "openai",
    "codex": "openai",
    "gemini": "google",
    "gemini-cli": "google",
}
_REPORTS_ITS_OWN_COST = ("claude",)


class _Listed(NamedTuple):
    dollars: float
    context_window: int | None


def rough_tokens(text: str) -> int:
    return len(text.encode()) // BYTES_PER_TOKEN


def is_free(spec: AgentSpec) -> bool:
    local_model = spec.backend == "ollama" and not spec.model.endswith("cloud")
    return spec.price is None and (
        spec.backend in (RULES_ACTOR, DEMO_ACTOR, CLIENT_ACTOR) or local_model
    )


def cost_of(spec: AgentSpec, usage: Usage) -> float | None:
    """None if it is unknown."""
    if is_free(spec):
        return 0.0
    if spec.price:
        return _at_price(spec.price, usage)
    if usage.cost_usd is not None:
        return usage.cost_usd
    listed = _listed(spec.backend, spec.model, usage)
    return listed.dollars if listed else None


def with_likely_model(spec: AgentSpec) -> AgentSpec:
    """For estimates. A CLI that is given no model chooses its own, and says which only once it runs."""
    vendor = {"claude": "anthropic", "codex": "openai"}.get(spec.backend)
    return (
        spec.model_copy(update={"model": DEFAULT_MODELS[vendor]})
        if vendor and not spec.model
        else spec
    )


def has_price(spec: AgentSpec) -> bool:
    return spec.backend in _REPORTS_ITS_OWN_COST or cost_of(spec, Usage()) is not None


def context_window(spec: AgentSpec) -> int | None:
    if spec.price and spec.price.context_window:
        return spec.price.context_window
    listed = _listed(spec.backend, spec.model, Usage())
    return listed.context_window if listed else None


def _at_price(price: Price, usage: Usage) -> float:
    plain = max(0, usage.input_tokens - usage.cached_tokens - usage.cache_write_tokens)
    cached, written = (
        price.input if own is None else own for own in (price.cached_input, price.cache_write)
    )
    parts = (plain * price.input, usage.cached_tokens * cached, usage.cache_write_tokens * written)
    return (sum(parts) + usage.output_tokens * price.output) / 1_000_000


@lru_cache(maxsize=64)
def _listed(backend: str, model: str, usage: Usage) -> _Listed | None:
    if backend not in _PROVIDERS or not model:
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
        found = genai_prices.calc_price(counts, model, provider_id=_PROVIDERS[backend])
    except LookupError:
        return None
    return _Listed(float(found.total_price), found.model.context_window)
