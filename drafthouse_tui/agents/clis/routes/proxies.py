"""Decides whether a CLI reaches an address through a proxy, and makes the CLI agree.

Each CLI reads NO_PROXY in its own way, and none spares a loopback address by itself. All of them
understand a host that is named in full.
"""

import re
from collections.abc import Sequence
from urllib.parse import urlsplit

from drafthouse_tui.agents.addresses import EVERY_HOST, exempts, host_of, is_loopback
from drafthouse_tui.agents.clis.routes.layers import Layers
from drafthouse_tui.agents.clis.routes.route import Place
from drafthouse_tui.errors import InputError

PROXY_VARIABLES = (
    "HTTPS_PROXY",
    "https_proxy",
    "HTTP_PROXY",
    "http_proxy",
    "ALL_PROXY",
    "all_proxy",
)
_EXCEPTION_VARIABLES = ("NO_PROXY", "no_proxy")


def proxy_to(url: str, layers: Layers, variables: Sequence[str]) -> str | None:
    """Return the proxy for an address, or None. `variables` are those that the CLI tries, in turn.

    Raises `InputError` if settings that cannot be overridden put a proxy before a loopback server.
    """
    proxy = next((layers.get(name) for name in variables if layers.get(name)), None)
    if proxy is None or any(exempts(entry, url) for entry in _exceptions(layers)):
        return None
    if not is_loopback(url):
        return proxy if "://" in proxy else f"http://{proxy}"
    if fixed := _fixed_variables(layers):
        raise InputError(
            f"The server at {host_of(url)} is on this machine, but the spec would go to it through "
            f"a proxy. Add {urlsplit(url).hostname} to {layers.naming(fixed[0])}."
        )
    return None


def proxy_exceptions(place: Place, layers: Layers) -> dict[str, str]:
    """Return the variables that make a CLI go straight to a place, if it is to have no proxy."""
    entries = _exceptions(layers)
    has_proxies = any(layers.get(name) for name in PROXY_VARIABLES)
    if place.proxy or not (has_proxies or is_loopback(place.url)):
        return {}
    if EVERY_HOST in entries:
        return dict.fromkeys(_EXCEPTION_VARIABLES, EVERY_HOST)
    host = urlsplit(place.url).hostname or ""
    spellings = [host, f"[{host}]"] if ":" in host else [host]
    return dict.fromkeys(_EXCEPTION_VARIABLES, ",".join(dict.fromkeys([*entries, *spellings])))


def _fixed_variables(layers: Layers) -> list[str]:
    sources = {name: layers.source(name) for name in _EXCEPTION_VARIABLES}
    return [name for name, source in sources.items() if source and source.is_fixed]


def _exceptions(layers: Layers) -> list[str]:
    names = _fixed_variables(layers) or _EXCEPTION_VARIABLES
    return re.findall(r"[^,\s]+", ",".join(layers.get(name) for name in names))
