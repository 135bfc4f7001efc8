"""Holds the few value types that every package shares."""

from enum import StrEnum

from pydantic import BaseModel, ConfigDict


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Usage(Frozen):
    input_tokens: int = 0
    """Those read from a cache, and those written to one, included."""
    cached_tokens: int = 0
    cache_write_tokens: int = 0
    hour_cache_write_tokens: int = 0
    """The part of `cache_write_tokens` that is billed at the higher rate."""
    output_tokens: int = 0
    context_tokens: int = 0
    """The input of the largest single request, where a call made several."""
    context_window: int | None = None
    """Of the model, if known."""
    cost_usd: float | None = None
    """None if it is unknown."""
    estimated: bool = False
    """A part was never counted by the server, and was worked out from the length of the text."""

    def __add__(self, other: "Usage") -> "Usage":
        counts = (
            "input_tokens",
            "cached_tokens",
            "cache_write_tokens",
            "hour_cache_write_tokens",
            "output_tokens",
        )
        return Usage(
            **{name: getattr(self, name) + getattr(other, name) for name in counts},
            context_tokens=max(self.context_tokens, other.context_tokens),
            context_window=other.context_window or self.context_window,
            estimated=self.estimated or other.estimated,
            cost_usd=None
            if self.cost_usd is None or other.cost_usd is None
            else self.cost_usd + other.cost_usd,
        )


class FailureKind(StrEnum):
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
