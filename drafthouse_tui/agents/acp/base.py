"""Holds what both ACP backends do around a call: an empty folder, our tools, and the stream."""

import asyncio
import os
from collections.abc import AsyncGenerator, Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from drafthouse_tui.agents.base import Backend, End, Request, StreamEvent
from drafthouse_tui.agents.workspace import own_folder, served_tools

Emit = Callable[[StreamEvent], None]

_LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "::1", "[::1]", "0.0.0.0")


@dataclass(frozen=True)
class Run:
    """Holds what one run of an agent works with."""

    request: Request
    folder: Path
    """An empty folder for it to work in."""
    tools: Sequence[str] | None
    """The command that starts our MCP server, if it is given any tools."""
    emit: Emit


@dataclass(frozen=True)
class Launch:
    """Says how to start an agent."""

    program: str
    """Its name in messages."""
    command: Sequence[str]
    directory: str | None
    variables: Mapping[str, str | None]
    """Changes to its environment on this machine. None removes a variable."""
    prefix: Sequence[str] = ()


class AcpBackend(Backend):
    """Starts an agent once for each call. A subclass implements `converse`."""

    async def converse(self, run: Run) -> None:
        """Get a whole reply from the agent, and emit it. Raise `AgentFailure` if there is none."""
        raise NotImplementedError

    async def stream(self, request: Request) -> AsyncGenerator[StreamEvent, None]:
        """Hold the conversation in a task of its own, and yield what that emits."""
        events = asyncio.Queue[StreamEvent | None]()
        conversation = asyncio.create_task(self._run(request, events.put_nowait))
        conversation.add_done_callback(lambda _: events.put_nowait(None))
        try:
            while event := await events.get():
                yield event
            conversation.result()
            yield End()
        finally:
            conversation.cancel()
            await asyncio.gather(conversation, return_exceptions=True)

    async def _run(self, request: Request, emit: Emit) -> None:
        with own_folder(request.workspace) as folder:
            async with served_tools(request.toolbox) as tools:
                await self.converse(Run(request, folder.resolve() / "run", tools, emit))


def not_proxied(*hosts: str) -> dict[str, str]:
    """Return the variables that keep an agent's calls to loopback, and to these hosts, direct."""
    names = ("no_proxy", "NO_PROXY")
    listed = [host.strip() for name in names for host in os.environ.get(name, "").split(",")]
    if "*" in listed:
        return dict.fromkeys(names, "*")
    direct = dict.fromkeys(host for host in (*listed, *_LOOPBACK_HOSTS, *hosts) if host)
    return dict.fromkeys(names, ",".join(direct))
