"""Serves a toolbox over MCP for one call, on a socket that only this user can reach."""

import asyncio
import sys
import tempfile
from collections.abc import AsyncIterator, Collection, Mapping
from contextlib import asynccontextmanager, closing, suppress
from pathlib import Path
from typing import Any, Protocol, cast

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from drafthouse_tui.agents.tools.toolbox import Toolbox, ToolError
from drafthouse_tui.protocol.tools import Tool

_LONGEST_MESSAGE = 16 * 1024 * 1024
# A socket's whole path must fit in about a hundred bytes.
_LONGEST_SOCKET_FOLDER = 60


@asynccontextmanager
async def serve_tools(toolbox: Toolbox) -> AsyncIterator[list[str]]:
    """Serve the toolbox while the context lasts, and yield the command that connects a CLI."""
    server = server_of(toolbox)
    sessions = set[asyncio.Task[None]]()

    def accept(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        sessions.add(asyncio.create_task(_session(server, reader, writer)))

    parent = None if len(tempfile.gettempdir()) <= _LONGEST_SOCKET_FOLDER else "/tmp"
    with tempfile.TemporaryDirectory(prefix="drafthouse-", dir=parent) as folder:
        path = str(Path(folder, "tools"))
        listener = await asyncio.start_unix_server(accept, path, limit=_LONGEST_MESSAGE)
        with closing(listener):
            try:
                yield _bridge_command(path)
            finally:
                for session in sessions:
                    session.cancel()
                await asyncio.gather(*sessions, return_exceptions=True)


def _bridge_command(socket_path: str) -> list[str]:
    script = Path(__file__).with_name("bridge.py")
    # -I and -S leave out the environment and site packages, which the bridge does not need.
    return [sys.executable, "-I", "-S", str(script), socket_path]


class Tools(Protocol):
    """Describes anything that can be served as a set of MCP tools."""

    @property
    def tools(self) -> Mapping[str, Tool]:
        """Return the tools on offer, by name."""

    @property
    def reading_tools(self) -> Collection[str]:
        """Return the names of those that change nothing, which a client may call unasked."""

    async def call(self, name: str, arguments: dict[str, Any]) -> str:
        """Run one tool, and return what the agent is told. Raise `ToolError` to refuse the call."""


def server_of(toolbox: Tools, instructions: str | None = None) -> Server[Any]:
    """Return an MCP server for these tools, ready to be run on any transport."""

    async def list_tools(_context: object, _params: object) -> types.ListToolsResult:
        tools = [
            _listed(name, tool, only_reads=name in toolbox.reading_tools)
            for name, tool in toolbox.tools.items()
        ]
        return types.ListToolsResult(tools=tools)

    async def call_tool(
        _context: object, params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        try:
            text = await toolbox.call(params.name, params.arguments or {})
            failed = False
        except ToolError as error:
            text = str(error)
            failed = True
        return types.CallToolResult(
            content=[types.TextContent(type="text", text=text)], is_error=failed
        )

    return Server(
        "drafthouse", instructions=instructions, on_list_tools=list_tools, on_call_tool=call_tool
    )


def _listed(name: str, tool: Tool, *, only_reads: bool) -> types.Tool:
    annotations = types.ToolAnnotations(read_only_hint=True) if only_reads else None
    return types.Tool(
        name=name, description=tool.description, input_schema=tool.schema, annotations=annotations
    )


class _Connection:
    """Gives a socket the shape of the text files that the stdio transport expects."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader = reader
        self._writer = writer

    async def __aiter__(self) -> AsyncIterator[str]:
        with suppress(ConnectionError):
            async for line in self._reader:
                yield line.decode(errors="replace")

    async def write(self, text: str) -> None:
        self._writer.write(text.encode())

    async def flush(self) -> None:
        with suppress(ConnectionError):
            await self._writer.drain()


async def _session(
    server: Server[Any], reader: asyncio.StreamReader, writer: asyncio.StreamWriter
) -> None:
    """Serve one connection until the CLI closes it."""
    connection = cast(Any, _Connection(reader, writer))
    with closing(writer):
        async with stdio_server(connection, connection) as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())
