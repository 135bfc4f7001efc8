"""Holds what the API backends share: a key, an address, and doing without what a server refuses."""

import json
import os
import re
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import dataclass
from typing import Any

from drafthouse_tui.agents import server_errors
from drafthouse_tui.agents.addresses import host_of, proxy_for, through_proxy
from drafthouse_tui.agents.base import (
    Account,
    AgentFailure,
    AgentSpec,
    Backend,
    End,
    Request,
    StreamEvent,
    ToolCall,
    ToolsCalled,
)
from drafthouse_tui.agents.imports import import_on_thread
from drafthouse_tui.agents.keys import read_key
from drafthouse_tui.agents.registry import declaration_of
from drafthouse_tui.errors import InputError


@dataclass(frozen=True)
class Extra:
    """Names something that we ask for unbidden, and that a review can do without.

    Which model takes what changes often, and a gateway may call a model anything.
    """

    name: str
    complaint: str
    """A regular expression for a server's refusal of it. See `server_errors.Rejection.mentions`."""


Extras = Sequence[Extra]


class ApiBackend(Backend):
    """Makes one request to a model's API. The router retries it, and runs its tool calls.

    The seats of a panel share one of these, and so its caches.
    """

    SDK_MODULES: tuple[str, ...] = ()

    def __init__(self, spec: AgentSpec) -> None:
        super().__init__(spec)
        self._refused: set[Extra] = set()

    def extras(self) -> Extras:
        """Return all that is worth asking of this model. A refusal drops the first that it fits."""
        return ()

    def send(self, request: Request, extras: Extras) -> AsyncGenerator[StreamEvent, None]:
        """Make the request with these extras, and yield its reply."""
        raise NotImplementedError

    async def stream(self, request: Request) -> AsyncGenerator[StreamEvent, None]:
        """Yield one reply. If the server refuses an extra, ask again without it, from now on."""
        await import_on_thread("drafthouse_tui.agents.api.connection", *self.SDK_MODULES)
        while True:
            extras = [extra for extra in self.extras() if extra not in self._refused]
            try:
                async with aclosing(self.send(request, extras)) as events:
                    async for event in events:
                        yield event
                return
            except server_errors.Rejection as rejection:
                blamed = [extra for extra in extras if rejection.mentions(extra.complaint)]
                if not blamed:
                    raise _with_way_out(rejection, self.spec, request) from None
                self._refused.add(blamed[0])


def _with_way_out(
    rejection: server_errors.Rejection, agent: AgentSpec, request: Request
) -> AgentFailure:
    """Return the failure, with advice on the person's own setting if the server blames that."""
    if request.toolbox and rejection.mentions("tool|function"):
        advice = "If this model cannot call tools, it cannot read the code: use --source none."
    elif agent.max_tokens and rejection.mentions(r"max_?\w*tokens|in the completion"):
        advice = "Lower max_tokens in the agent's config."
    elif agent.effort and rejection.mentions("effort|think"):
        advice = "Change effort in the agent's config, or leave it out."
    elif request.schema and rejection.mentions("schema|response_format"):
        advice = "If this server takes no JSON schema, use --reply-format markdown."
    else:
        return rejection
    return AgentFailure(rejection.kind, f"{rejection.said} {advice}")


def tool_call(call_id: str, name: str, arguments: object) -> ToolCall:
    """Return a call whose arguments came as JSON or as its text. Broken text is kept as it is."""
    if isinstance(arguments, str) and arguments.strip():
        try:
            return ToolCall(call_id, name, json.loads(arguments))
        except ValueError:
            return ToolCall(call_id, name, arguments)
    return ToolCall(call_id, name, arguments or {})


def proper_end(request: Request, message: object, calls: Sequence[ToolCall]) -> End:
    """Return the end of a message that the model finished, with the tools that it waits for."""
    if not calls:
        return End()
    if request.toolbox is None:
        raise server_errors.stop_failure("it called a tool, and has none")
    return ToolsCalled(message, tuple(calls))


class VendorBackend(ApiBackend):
    """Finds the key and the address for a vendor's API.

    Both are passed explicitly, so that no SDK falls back on a login meant for something else.
    """

    VENDOR: str
    """Its name, as a person is told where the spec goes."""
    VENDOR_URL: str
    URL_VARIABLE: str
    """The variable that points the vendor's own tools at another server."""
    HEADERS_VARIABLE = ""
    """The variable from which its SDK adds headers, such as a gateway's credential."""

    def __init__(self, spec: AgentSpec) -> None:
        super().__init__(spec)
        self.gateway_url = os.environ.get(self.URL_VARIABLE, "").strip()
        self.base_url = spec.base_url or self.gateway_url or self.VENDOR_URL
        if not re.match(r"https?://[^/]", self.base_url, re.IGNORECASE):
            raise InputError(f"{self.URL_VARIABLE} must be a URL that starts with https://.")
        candidates = (spec.key_variable,) if spec.key_variable else self.usual_key_variables()
        self.key_variable = next(filter(read_key, candidates), candidates[0])
        self.key = read_key(self.key_variable)
        if not self.key:
            raise InputError(
                f"The {spec.backend} agent needs a key. Set {self.key_variable}, "
                "or choose another agent ('drafthouse doctor' lists them)."
            )

    @property
    def leaves_gateway(self) -> bool:
        """Return whether the environment names a gateway, and this agent has another address."""
        return bool(self.gateway_url) and host_of(self.gateway_url) != host_of(self.base_url)

    def usual_key_variables(self) -> Sequence[str]:
        """Return where the key is looked for, in this order, unless the config names a variable."""
        return declaration_of(self.spec.backend).key_variables

    def headers(self, key_header: str, key_value: str, omit: object) -> dict[str, Any]:
        """Return what undoes the SDK's headers for a gateway, if that is not being used.

        `omit` is the SDK's mark for a header to leave out. That can take the key's with it, so
        the key's is given again.
        """
        if not self.leaves_gateway:
            return {}
        lines = os.environ.get(self.HEADERS_VARIABLE, "").split("\n")
        names = [line.partition(":")[0].strip() for line in lines if ":" in line]
        others = [name for name in names if name.lower() != key_header]
        return dict.fromkeys(others, omit) | {key_header: key_value}

    def account(self) -> Account:
        """Name the vendor, or the server that stands in for it, and the key's variable."""
        server = self.VENDOR if self.base_url == self.VENDOR_URL else host_of(self.base_url)
        destination = through_proxy(server, proxy_for(self.base_url))
        return Account(destination, f"the key in {self.key_variable}")
