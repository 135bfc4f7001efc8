"""Counts the tokens of calls, and estimates them where the backend reports none."""

from collections.abc import Sequence

from pydantic import BaseModel

from drafthouse_tui.agents.prices import rough_tokens
from drafthouse_tui.models import Usage


class Tokens(BaseModel):
    """Holds the size of one call, or of several together."""

    sent: int
    received: int
    estimated: bool


def tokens_of(usage: Usage, prompt: str, reply: str) -> Tokens:
    """Return the size that the backend reported for a call, or else an estimate from its text."""
    if usage.input_tokens or usage.output_tokens:
        return Tokens(
            sent=usage.input_tokens, received=usage.output_tokens, estimated=usage.estimated
        )
    return Tokens(sent=rough_tokens(prompt), received=rough_tokens(reply), estimated=True)


def total(calls: Sequence[Tokens]) -> Tokens:
    """Add calls up. The sum is an estimate if any part is."""
    return Tokens(
        sent=sum(call.sent for call in calls),
        received=sum(call.received for call in calls),
        estimated=any(call.estimated for call in calls),
    )
