"""Decides which parts of a prompt to mark for a vendor's cache.

One mark both reads a cache and writes it, and a write costs more than plain input. So a part is
marked only if it is in the cache already, or if a later request is expected to read it.
"""

import asyncio
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, suppress
from dataclasses import dataclass
from time import monotonic

from drafthouse_tui.agents.base import Request, SpecReuse, StreamEvent
from drafthouse_tui.text import sha256

# A first word takes seconds. A panel is not held up any longer than this for one that is late.
_LONGEST_WAIT_SECONDS = 20


@dataclass(frozen=True)
class Marks:
    """Says after which parts of the prompt a cache mark goes."""

    background: bool = False
    spec: bool = False


Send = Callable[[Marks], AsyncGenerator[StreamEvent, None]]


class CacheMarker:
    """Remembers what one agent has put in its vendor's cache, and until when it stays there."""

    def __init__(self, *, background_seconds: float, spec_seconds: float) -> None:
        """Take how long each part lasts, from the start of the last request that used it."""
        self._background_seconds = background_seconds
        self._spec_seconds = spec_seconds
        self._expiries: dict[str, float] = {}
        self._writes: dict[str, asyncio.Event] = {}
        """For each spec that is being written, what is set once others can read it."""
        self._turns_outlast_cache = False

    async def stream(self, request: Request, send: Send) -> AsyncGenerator[StreamEvent, None]:
        """Send the request with the marks that pay, and yield its reply.

        A vendor serves a cache only once the reply that wrote it has begun. So of a panel's
        members, one goes first and the rest wait for that.
        """
        background = _key(request, request.prompt.background)
        spec = _key(request, request.prompt.shared)
        if write := self._writes.get(spec):
            with suppress(TimeoutError):
                await asyncio.wait_for(write.wait(), _LONGEST_WAIT_SECONDS)
        marks = Marks(
            background=request.reuse.background or self._holds(background),
            spec=self._will_be_read(request.reuse.spec) or self._holds(spec),
        )
        written = asyncio.Event()
        if marks.spec and not self._holds(spec):
            self._writes[spec] = written
        started = monotonic()
        try:
            async with aclosing(send(marks)) as events:
                async for event in events:
                    if marks.background:
                        self._expiries[background] = started + self._background_seconds
                    if marks.spec:
                        self._expiries[spec] = started + self._spec_seconds
                    written.set()
                    yield event
        finally:
            written.set()
            self._writes.pop(spec, None)
            if monotonic() - started > self._spec_seconds:
                self._turns_outlast_cache = True

    def _holds(self, key: str) -> bool:
        return key in self._expiries and monotonic() < self._expiries[key]

    def _will_be_read(self, reuse: SpecReuse) -> bool:
        if reuse is SpecReuse.NEXT_TURN:
            return not self._turns_outlast_cache
        return reuse is SpecReuse.AT_ONCE


def _key(request: Request, start: str) -> str:
    """Return what tells one cache from another. Vendors put the tools and the schema first."""
    return sha256(repr((list(request.tools), request.schema, request.prompt.system, start)))
