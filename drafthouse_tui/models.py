"""Holds the few value types that every package shares."""

from enum import StrEnum

from pydantic import BaseModel, ConfigDict


class Frozen(BaseModel):
    """Serves as the base of immutable models. Each is built on first use, to keep launch quick."""

    model_config = ConfigDict(frozen=True, defer_build=True)


class Usage(Frozen):
    """Holds the tokens and the money that one call used, or that several did together."""

    input_tokens: int = 0
    """All the input, including what was read from a cache or written to one."""
    cached_tokens: int = 0
    cache_write_tokens: int = 0
    hour_cache_write_tokens: int = 0
    """The part of `cache_write_tokens` that is billed at the higher rate."""
    output_tokens: int = 0
    context_tokens: int = 0
    """The input of the largest single request, where a call made several."""
    context_window: int | None = None
    """The most tokens that the model can take in, if that is known."""
    cost_usd: float | None = None
    """The cost in dollars, or None if it is unknown."""
    estimated: bool = False
    """A part was never counted by the server, and was worked out from the text's length."""

    def __add__(self, other: "Usage") -> "Usage":
        cost_usd = None
        if self.cost_usd is not None and other.cost_usd is not None:
            cost_usd = self.cost_usd + other.cost_usd
        return Usage(
            input_tokens=self.input_tokens + other.input_tokens,
            cached_tokens=self.cached_tokens + other.cached_tokens,
            cache_write_tokens=self.cache_write_tokens + other.cache_write_tokens,
            hour_cache_write_tokens=self.hour_cache_write_tokens + other.hour_cache_write_tokens,
            output_tokens=self.output_tokens + other.output_tokens,
            context_tokens=max(self.context_tokens, other.context_tokens),
            context_window=other.context_window or self.context_window,
            estimated=self.estimated or other.estimated,
            cost_usd=cost_usd,
        )


class FailureKind(StrEnum):
    """Says why a call or a turn failed."""

    AUTH = "auth"
    RATE_LIMIT = "rate_limit"
    QUOTA = "quota"
    SERVER = "server"
    CONNECTION = "connection"
    BAD_REQUEST = "bad_request"
    CONTEXT_TOO_LONG = "context_too_long"
    OUTPUT_LIMIT = "output_limit"
    CUT_OFF = "cut_off"
    REFUSED = "refused"
    TIMEOUT = "timeout"
    PROCESS = "process"
    SETUP = "setup"
    UNREADABLE = "unreadable"
    INTERRUPTED = "interrupted"
    INTERNAL = "internal"
