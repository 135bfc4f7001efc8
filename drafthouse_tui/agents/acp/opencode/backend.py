"""Implements `opencode`: OpenCode over ACP, as an agent of our own that has only our tools."""

import asyncio
import secrets
import shutil
import socket
from functools import cached_property
from urllib.parse import urlsplit

from drafthouse_tui.agents.acp.base import AcpBackend, Launch, Run, not_proxied
from drafthouse_tui.agents.acp.opencode import settings
from drafthouse_tui.agents.acp.opencode.route import PROGRAM, Route, find_route
from drafthouse_tui.agents.base import Account, AgentSpec
from drafthouse_tui.agents.imports import import_on_thread
from drafthouse_tui.errors import InputError

_HOST = "127.0.0.1"
_USER = "drafthouse"
_PROXY_VARIABLES = ("HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy")
# With no choice made, OpenCode takes the first effort that a model has, which is its lowest.
_MODELS_OWN_EFFORT = "default"


class OpenCodeBackend(AcpBackend):
    """Runs OpenCode once for each call."""

    def __init__(self, spec: AgentSpec) -> None:
        super().__init__(spec)
        if shutil.which(PROGRAM) is None:
            raise InputError(
                f"{PROGRAM} was not found on the PATH. Install it: npm install -g opencode-ai"
            )

    @cached_property
    def _route(self) -> Route:
        return find_route(self.spec.model)

    def account(self) -> Account:
        """Name the model, its server and who pays. This runs OpenCode to find out."""
        return self._route.account

    async def converse(self, run: Run) -> None:
        """Open a session with our own agent and the person's model, and take one turn in it."""
        route = await asyncio.to_thread(lambda: self._route)
        await import_on_thread("drafthouse_tui.agents.acp.opencode.turn")
        from drafthouse_tui.agents.acp.opencode.turn import take_turn
        from drafthouse_tui.agents.acp.options import Category
        from drafthouse_tui.agents.acp.session import open_session

        agent = f"drafthouse-{secrets.token_hex(4)}"
        port = _free_port()
        password = secrets.token_urlsafe()
        async with open_session(_launch(run, route, agent, port, password), run) as session:
            # Both are in its config, but it passes over what it cannot use without a word.
            await session.choose(Category.MODE, agent)
            await session.choose(Category.MODEL, route.model)
            if self.spec.effort:
                await session.choose(Category.EFFORT, self.spec.effort)
            elif session.offers(Category.EFFORT, _MODELS_OWN_EFFORT):
                await session.choose(Category.EFFORT, _MODELS_OWN_EFFORT)
            await take_turn(session, run, route, f"http://{_HOST}:{port}", (_USER, password))


def _launch(run: Run, route: Route, agent: str, port: int, password: str) -> Launch:
    config = settings.confining_config(
        model=route.model,
        agent=agent,
        system_prompt=run.request.prompt.system,
        tools=run.request.tools,
        servers=route.own_servers,
    )
    variables = {
        **settings.isolate(run.folder),
        **_proxy_variables(route),
        settings.CONFIG_VARIABLE: config,
        # It always opens an HTTP server, through which any user here could run commands.
        "OPENCODE_SERVER_USERNAME": _USER,
        "OPENCODE_SERVER_PASSWORD": password,
    }
    # --pure runs no plugins. The other flags beat `server` in their config.
    command = [PROGRAM, "acp", "--pure", f"--hostname={_HOST}", f"--port={port}", "--no-mdns"]
    return Launch(PROGRAM, command, str(run.folder), variables)


def _proxy_variables(route: Route) -> dict[str, str]:
    """Return the variables that make OpenCode use just the proxy that the person was told of."""
    if proxy := route.proxy:
        return dict.fromkeys(_PROXY_VARIABLES, proxy) | not_proxied()
    return not_proxied(urlsplit(route.url or "").hostname or "")


def _free_port() -> int:
    """Return a port for one run. Left to itself, OpenCode takes the one that people's own uses."""
    with socket.create_server((_HOST, 0)) as listener:
        return int(listener.getsockname()[1])
