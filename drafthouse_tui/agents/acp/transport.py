"""Carries JSON-RPC messages to and from an agent's process, and passes over all else it prints."""

import json
from collections.abc import AsyncGenerator
from typing import Any

from drafthouse_tui.agents.base import AgentFailure
from drafthouse_tui.agents.process import Exited, Process, output_lines

Json = dict[str, Any]

# Any output counts as life, so a program that only chatters would never time out.
_MOST_STRAY_CHARACTERS = 1_000_000


class ProcessTransport:
    """Is the `acp` package's transport for a process whose life DraftHouse manages."""

    def __init__(self, process: Process) -> None:
        self.exit: Exited | None = None
        self.failure: AgentFailure | None = None
        """Why the process is no longer listened to, if it has not exited."""
        self.last_stray_line = ""
        """The latest line of its output that was no message, such as a banner."""
        self._process = process
        self._lines = self._read_lines()

    async def send(self, message: Json) -> None:
        """Write one message. If the process is gone, `receive` reports that."""
        self._process.write(json.dumps(message) + "\n")

    async def receive(self) -> Json | None:
        """Return the next message, or None if there will be no more."""
        stray_characters = 0
        while stray_characters <= _MOST_STRAY_CHARACTERS:
            line = await self.next_line()
            if line is None:
                return None
            if message := _message_in(line):
                return message
            stray_characters += len(line) + 1
            self.last_stray_line = line.strip() or self.last_stray_line
        return None

    async def next_line(self) -> str | None:
        """Return the next line of its output, whatever that holds, or None at the end."""
        return await anext(self._lines, None)

    async def close(self) -> None:
        """Do nothing: the process is ended by whoever started it."""

    async def _read_lines(self) -> AsyncGenerator[str, None]:
        try:
            async for item in output_lines(self._process.output()):
                if isinstance(item, Exited):
                    self.exit = item
                else:
                    yield item
        except AgentFailure as failure:
            self.failure = failure


def _message_in(line: str) -> Json | None:
    """Return the JSON-RPC message on a line. A banner with no newline may stand before it."""
    try:
        value = json.loads(line[line.index("{") :])
    except (ValueError, RecursionError):
        return None
    return dict(value) if "jsonrpc" in value else None
