"""Says where a request to an address really goes: to which host, and through which proxy."""

import ipaddress
from urllib.parse import urlsplit

from drafthouse_tui.errors import InputError

EVERY_HOST = "*"


def host_of(url: str) -> str:
    """Return a URL's host and port, without any password, to show to a person."""
    try:
        host = urlsplit(url).netloc.rpartition("@")[2]
    except ValueError:
        host = ""
    return host or "an address that is no URL"


def is_server_url(url: str) -> bool:
    """Return whether a text is an address that an HTTP request can be sent to."""
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def is_loopback(url: str) -> bool:
    """Return whether a URL names this very machine."""
    try:
        host = (urlsplit(url).hostname or "").removesuffix(".")
        if host == "localhost" or host.endswith(".localhost"):
            return True
        address = ipaddress.ip_address(host)
    except ValueError:
        return False
    # People set OLLAMA_HOST to 0.0.0.0 for the server, and a client that dials it gets loopback.
    return address.is_loopback or address.is_unspecified


def exempts(entry: str, url: str) -> bool:
    """Return whether an entry of NO_PROXY, which is a host, a domain or a network, has this URL."""
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host) in ipaddress.ip_network(entry.strip("[]"), strict=False)
    except ValueError:
        pass
    domain = entry.lower().lstrip("*.")
    names = (host, host_of(url).lower())
    return entry == EVERY_HOST or any(f".{name}".endswith(f".{domain}") for name in names)


def proxy_for(url: str) -> str | None:
    """Return the URL of the proxy that the person has set for this address, or None.

    A loopback address never has one: the spec would leave the machine, to reach a server on it.
    """
    if is_loopback(url):
        return None
    # It is slow to import, and a review with no API has no use for it.
    from urllib.request import getproxies, proxy_bypass

    proxies = getproxies()
    proxy = proxies.get(url.partition(":")[0].lower()) or proxies.get("all")
    exceptions = proxies.get("no", "").replace(",", " ").split()
    # `proxy_bypass` has the system's own exceptions on macOS, but knows nothing of networks.
    if not proxy or any(exempts(entry, url) for entry in exceptions) or proxy_bypass(host_of(url)):
        return None
    if "://" not in proxy:
        return f"http://{proxy}"
    if not proxy.lower().startswith(("http://", "https://", "socks5://", "socks5h://")):
        raise InputError(
            f"The proxy at {host_of(proxy)} is of a kind that cannot be used. In HTTPS_PROXY, "
            "HTTP_PROXY or ALL_PROXY, its address must start with http://, https:// or socks5://."
        )
    return proxy


def through_proxy(destination: str, proxy: str | None) -> str:
    """Add the proxy, if there is one, to the words that finish "The spec goes to ..."."""
    return f"{destination} by way of the proxy at {host_of(proxy)}" if proxy else destination
