"""Opens the HTTP client that every API backend sends its requests through."""

import ssl
from collections.abc import AsyncIterator, Callable

import httpx2

from drafthouse_tui.agents.addresses import host_of, proxy_for, through_proxy
from drafthouse_tui.agents.base import AgentFailure
from drafthouse_tui.errors import InputError
from drafthouse_tui.models import FailureKind


def client_for(url: str, on_life: Callable[[], None] = lambda: None) -> httpx2.AsyncClient:
    """Return a client that takes the route that the person was told of, and no other.

    So it follows no redirect, and leaves the choice of a proxy to `proxy_for`. It has no time
    limit, since those are the router's. `on_life` is called for all that arrives, even a ping.
    """

    async def watch(response: httpx2.Response) -> None:
        on_life()
        if isinstance(response.stream, httpx2.AsyncByteStream):
            response.stream = _WatchedStream(response.stream, on_life)

    try:
        transport = httpx2.AsyncHTTPTransport(proxy=proxy_for(url))
    except OSError as error:
        raise InputError(
            f"The certificates in SSL_CERT_FILE or SSL_CERT_DIR cannot be read ({error}). "
            "Name a file of PEM certificates."
        ) from error
    return httpx2.AsyncClient(transport=transport, timeout=None, event_hooks={"response": [watch]})


class _WatchedStream(httpx2.AsyncByteStream):
    """Reports each piece of a body as it arrives. The SDKs drop pings and comments unseen."""

    def __init__(self, stream: httpx2.AsyncByteStream, on_life: Callable[[], None]) -> None:
        self._stream = stream
        self._on_life = on_life

    async def __aiter__(self) -> AsyncIterator[bytes]:
        async for chunk in self._stream:
            self._on_life()
            yield chunk

    async def aclose(self) -> None:
        await self._stream.aclose()


async def drop_comments(response: httpx2.Response) -> None:
    """Take the comments out of a stream of events, for an SDK that breaks on a gateway's pings."""
    chunks = response.aiter_bytes

    async def without_comments() -> AsyncIterator[bytes]:
        async for line in lines_of(chunks()):
            if not line.startswith(b":"):
                yield line + b"\n"

    if "event-stream" in response.headers.get("content-type", ""):
        response.aiter_bytes = without_comments  # type: ignore[method-assign,assignment]


async def lines_of(chunks: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    """Split on newlines alone: `aiter_lines` also splits on U+0085, which JSON may hold raw."""
    rest = b""
    async for chunk in chunks:
        *lines, rest = (rest + chunk).split(b"\n")
        for line in lines:
            yield line
    yield rest


def connection_failure(url: str, error: BaseException) -> AgentFailure:
    """Return the failure for a server that could not be reached, or that could not be trusted."""
    proxy = proxy_for(url)
    route = through_proxy(host_of(url), proxy)
    if untrusted := _certificate_error_behind(error):
        message = (
            f"The certificate of {route} is not trusted ({untrusted.verify_message}). "
            "If your company or your server has its own authority, set SSL_CERT_FILE to a file "
            "that holds its certificate."
        )
        return AgentFailure(FailureKind.CONNECTION, message)
    check = "the server and the proxy are up" if proxy else "the server is up"
    message = f"The connection to {route} failed or timed out. Check that {check}, then try again."
    return AgentFailure(FailureKind.CONNECTION, message, transient=True)


def _certificate_error_behind(error: BaseException | None) -> ssl.SSLCertVerificationError | None:
    while error is not None and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return error
