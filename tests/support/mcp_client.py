"""Connects a real MCP client to `drafthouse mcp`."""

import json
import os
import re
from contextlib import asynccontextmanager

from mcp import Client, StdioServerParameters

from drafthouse_tui.files.home import home
from tests.support.child_process import drafthouse_command
from tests.support.screen import configure

SECTIONS = 165
_LONGEST_RESULT_BYTES = 30_000


def long_spec(paragraph):
    """Return a spec of many sections, each with this paragraph and a mark of its own."""
    sections = [f"## Part {n}\n\nMark-{n}-here. {paragraph}\n\n" for n in range(SECTIONS)]
    return "# A long design\n\n" + "".join(sections)


class Tools:
    """Calls the server's tools. A plain call must succeed, and gives its JSON or its text."""

    def __init__(self, client):
        self.client = client

    async def __call__(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        text = result.content[0].text
        assert not result.is_error, text
        assert len(text.encode()) <= _LONGEST_RESULT_BYTES or text.startswith('{\n "if_cut"')
        return json.loads(text) if text.startswith("{") else text

    async def refusal(self, tool, **arguments):
        """Return the message of a call that must fail."""
        result = await self.client.call_tool(tool, arguments)
        assert result.is_error
        return result.content[0].text

    async def whole(self, first_page):
        """Fetch the pages after this one, and return the text that they all add up to."""
        total, name = re.match(r"\[Page 1 of (\d+) of (\w+)\]", first_page).groups()
        pages = [first_page]
        for number in range(2, int(total) + 1):
            pages.append(await self("read_page", result=name, page=number))
        return "".join(page.partition("\n")[2].rpartition("\n")[0] for page in pages)


@asynccontextmanager
async def connect(agent, *flags):
    """Start the server, whose config names the scripted agent, and give its tools."""
    command = json.dumps(agent.name.removeprefix("command:"))
    configure(home(), f'reviewer = "mine"\n[agents.mine]\nbackend = "command"\ncommand = {command}')
    program, *arguments = drafthouse_command("mcp", *flags)
    server = StdioServerParameters(command=program, args=arguments, env=dict(os.environ))
    async with Client(server) as client:
        yield Tools(client)
