"""Finds the route of a CLI behind a prefix, whose settings are out of DraftHouse's sight."""

import shlex
from collections.abc import Sequence

from drafthouse_tui.agents.addresses import is_loopback
from drafthouse_tui.agents.base import AgentSpec
from drafthouse_tui.agents.clis.routes.layers import Layers, shell
from drafthouse_tui.agents.clis.routes.proxies import proxy_exceptions
from drafthouse_tui.agents.clis.routes.route import Payer, Place, Route
from drafthouse_tui.agents.registry import declaration_of


def prefixed_route(spec: AgentSpec, program: str, url_variable: str | None) -> Route:
    """Return the route that leaves the CLI to the login that it finds.

    Some prefixes pass the environment on, so an address in it stays with its key or goes with it.
    `url_variable` is the one that would point the CLI at another server, if it has one.
    """
    layers = Layers([shell()])
    key_variables = declaration_of(spec.backend).key_variables
    url = layers.url(url_variable) if url_variable else ""
    payer = _payer(spec, key_variables, has_address=bool(url))
    variables: dict[str, str | None] = {**dict.fromkeys(key_variables), **payer.keys}
    destination = f"{program} behind '{shlex.join(spec.prefix)}'"
    if url_variable and url and not payer.keys:
        variables[url_variable] = None
        destination += f" (without {url_variable}, which has no key beside it)"
    elif is_loopback(url):
        variables |= proxy_exceptions(Place(program, url), layers)
    return Route(destination, payer, variables)


def _payer(spec: AgentSpec, key_variables: Sequence[str], *, has_address: bool) -> Payer:
    own = shell()
    present = [name for name in key_variables if own.key(name)]
    if named := spec.key_variable:
        return Payer(_either(named), {key_variables[0]: own.key(named)})
    if has_address and present:
        return Payer(_either(present[0]), {name: own.key(name) for name in present})
    return Payer("its login there", is_login=True)


def _either(key_variable: str) -> str:
    return f"its login there, or the key in {key_variable} if the prefix passes that on"
