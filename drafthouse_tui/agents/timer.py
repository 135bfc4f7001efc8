"""Enforces an agent's two time limits: on silence, and on a whole attempt."""

import asyncio
import math
from collections.abc import AsyncIterator

from drafthouse_tui.agents.base import AgentFailure, AgentSpec, StreamEvent
from drafthouse_tui.models import FailureKind


class CallTimer:
    """Times one attempt at a call, from the moment that it is made."""

    def __init__(self, agent: AgentSpec, seconds_used: float) -> None:
        """Start the clock. `seconds_used` is what the call's earlier steps with tools took."""
        self._agent = agent
        self._now = asyncio.get_running_loop().time
        self._deadline = self._now() + (agent.timeout or math.inf) - seconds_used
        self._waiting: asyncio.Timeout | None = None

    async def next_of(self, events: AsyncIterator[StreamEvent]) -> StreamEvent | None:
        """Wait for a stream's next event, or None at its end. Raise `AgentFailure` at a limit."""
        if self._now() >= self._deadline:
            raise self._failure()
        try:
            async with asyncio.timeout_at(self._next_limit()) as self._waiting:
                return await anext(events, None)
        except TimeoutError:
            raise self._failure() from None
        finally:
            self._waiting = None

    def restart(self) -> None:
        """Count the silence from now, since the agent has shown a sign of life."""
        if self._waiting and not self._waiting.expired():
            self._waiting.reschedule(self._next_limit())

    def _next_limit(self) -> float:
        return min(self._now() + self._agent.idle_timeout, self._deadline)

    def _failure(self) -> AgentFailure:
        if self._now() < self._deadline:
            cause = f"The agent sent nothing for {self._agent.idle_timeout:g} s."
            setting = "idle_timeout"
        else:
            cause = f"The call took more than {self._agent.timeout:g} s."
            setting = "timeout"
        return AgentFailure(
            FailureKind.TIMEOUT, f"{cause} Try again, or raise {setting} in the config."
        )
