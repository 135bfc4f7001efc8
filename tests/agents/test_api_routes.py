"""Checks that an API's spec goes where the start of a review says, with the right credential."""

import socketserver
import threading

import pytest

from tests.support.agents import APIS, KEY, VENDORS, failure
from tests.support.model_server import Reply
from tests.support.reviews import APPROVE
from tests.support.routes import Proxy, Witness

TOKEN = "the-gateways-own-token"
SOCKS_NEEDS_NO_LOGIN = b"\x05\x00"
SOCKS_REFUSED = b"\x05\x05\x00\x01" + bytes(6)
HOSTS = {
    "anthropic": ("Anthropic", "api.anthropic.com"),
    "openai": ("OpenAI", "api.openai.com"),
    "gemini": ("Google", "generativelanguage.googleapis.com"),
}


@pytest.fixture
def other():
    """Run a second server, at an address that the environment does not name."""
    with Witness() as running:
        running.queue(APPROVE)
        yield running


@pytest.fixture
def proxy(tmp_path, monkeypatch):
    """Send all that is not for loopback to a proxy, which answers it and forwards nothing."""
    with Proxy(tmp_path) as running:
        running.queue(APPROVE)
        for name in ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"):
            monkeypatch.setenv(name, running.url)
        monkeypatch.setenv("SSL_CERT_FILE", str(running.authority))
        yield running


def headers_of(server):
    return str([request["headers"] for request in server.requests])


@pytest.mark.parametrize("backend", APIS)
def test_a_loopback_server_is_never_reached_through_a_proxy(seats, server, proxy, backend):
    result = seats.review(backend, APPROVE)
    assert result.outcome == "clean", result.err
    assert f"goes to 127.0.0.1:{server.server_port};" in result.err
    assert proxy.heard == []


def test_nor_is_ollamas_list_of_models(seats, server, proxy):
    server.is_ollama = True
    assert "ollama:tiny:1b" in seats.cli("doctor").out
    assert proxy.heard == []


@pytest.mark.parametrize("backend", VENDORS)
def test_the_vendor_is_reached_through_the_proxy_that_is_named(seats, server, proxy, backend):
    seats.monkeypatch.delenv(VENDORS[backend].url_variable)
    vendor, host = HOSTS[backend]
    result = seats.review(backend, APPROVE)
    assert result.outcome == "clean", result.err
    assert f"goes to {vendor} by way of the proxy at {proxy.host};" in result.err
    assert proxy.heard[0].startswith(f"CONNECT {host}:443")
    assert KEY in headers_of(proxy)
    assert server.requests == []


@pytest.mark.parametrize("backend", APIS)
def test_an_untrusted_certificate_fails_once_and_names_the_way_out(seats, proxy, backend):
    seats.monkeypatch.delenv("SSL_CERT_FILE")
    flags = ["--reviewer", f"{backend}:m", "--base-url", "https://llm.corp.example", "--json"]
    result = seats.cli(seats.spec, *flags)
    assert failure(result) == "connection"
    assert "SSL_CERT_FILE" in result.json["reason"]
    assert "trying again" not in result.err
    assert proxy.requests == []


@pytest.mark.parametrize("backend", APIS)
def test_a_socks_proxy_is_asked_for_the_host(seats, backend):
    asked = []

    class Refuser(socketserver.BaseRequestHandler):
        def handle(self):
            self.request.recv(100)
            self.request.sendall(SOCKS_NEEDS_NO_LOGIN)
            asked.append(self.request.recv(300))
            self.request.sendall(SOCKS_REFUSED)

    with socketserver.TCPServer(("127.0.0.1", 0), Refuser) as socks:
        threading.Thread(target=socks.serve_forever, args=(0.01,), daemon=True).start()
        seats.monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{socks.server_address[1]}")
        flags = ["--reviewer", f"{backend}:m", "--base-url", "https://llm.corp.example", "--json"]
        result = seats.cli(seats.spec, *flags)
        socks.shutdown()
    assert failure(result) == "connection", result.err
    assert "by way of the proxy" in result.json["reason"]
    assert b"llm.corp.example" in asked[-1]


@pytest.mark.parametrize(
    ("variable", "value", "words"),
    [
        ("HTTPS_PROXY", "socks4://me:hunter2@127.0.0.1:1", "must start with http://"),
        ("ANTHROPIC_BASE_URL", "127.0.0.1:1", "ANTHROPIC_BASE_URL must be a URL"),
    ],
)
def test_an_address_that_cannot_work_stops_the_start(seats, variable, value, words):
    seats.monkeypatch.setenv("ANTHROPIC_BASE_URL", "https://llm.corp.example")
    seats.monkeypatch.setenv(variable, value)
    result = seats.cli(seats.spec, "--reviewer", "anthropic", "--estimate")
    assert result.code == 2
    assert words in result.err
    assert "hunter2" not in result.err


@pytest.mark.parametrize("has_key", [True, False])
def test_a_gateway_gets_its_token_and_not_the_key_beside_it(seats, server, has_key):
    seats.monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", TOKEN)
    if not has_key:
        seats.monkeypatch.delenv("ANTHROPIC_API_KEY")
    result = seats.review("anthropic", APPROVE)
    assert "paid by the key in ANTHROPIC_AUTH_TOKEN" in result.err
    assert f"Bearer {TOKEN}" in headers_of(server)
    assert KEY not in headers_of(server)


@pytest.mark.parametrize("has_key", [True, False])
def test_a_gateways_token_goes_to_no_other_address(seats, server, other, has_key):
    seats.monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", TOKEN)
    if not has_key:
        seats.monkeypatch.delenv("ANTHROPIC_API_KEY")
    result = seats.review("anthropic", APPROVE, flags=["--base-url", other.url])
    assert result.code == (0 if has_key else 2)
    assert len(other.requests) == (1 if has_key else 0)
    assert has_key or "ANTHROPIC_AUTH_TOKEN goes with" in result.err
    assert TOKEN not in str(other.heard)
    assert server.requests == []


@pytest.mark.parametrize("backend", ["anthropic", "openai"])
@pytest.mark.parametrize("header", ["X-Gateway-Key", "authorization", "x-api-key"])
def test_a_gateways_headers_go_to_no_other_address(seats, server, other, backend, header):
    seats.monkeypatch.setenv(f"{backend.upper()}_CUSTOM_HEADERS", f"{header}: {TOKEN}")
    seats.review(backend, APPROVE)
    result = seats.review(backend, APPROVE, flags=["--base-url", other.url, "--fresh"])
    assert f"goes to {other.host};" in result.err
    assert TOKEN in headers_of(server)
    assert KEY in headers_of(other)
    assert TOKEN not in headers_of(other)


@pytest.mark.parametrize("backend", APIS)
def test_a_redirect_is_not_followed(seats, other, backend):
    moved = Reply("Moved", status=307, headers={"location": f"{other.url}/v1/messages"})
    assert failure(seats.review(backend, moved)) == "bad_request"
    assert other.heard == []


@pytest.mark.parametrize(
    ("backend", "model", "goes_to"),
    [
        ("ollama", "big:cloud", "Ollama's cloud"),
        ("compat", "renamed", "ollama.example"),
    ],
)
def test_a_model_that_ollama_only_passes_on_is_not_called_local(
    seats, server, backend, model, goes_to
):
    server.is_ollama = True
    server.ollama_model = {"name": "renamed:latest", "remote_host": "https://ollama.example"}
    result = seats.review(backend, APPROVE, model=model)
    assert f"goes to {goes_to}, through the Ollama at 127.0.0.1" in result.err
    assert "paid by your Ollama account" in result.err


def test_a_cloud_model_under_a_local_name_is_not_taken_to_be_free(seats, server):
    server.ollama_model = {"name": "renamed:latest", "remote_host": "https://ollama.example"}
    result = seats.review("ollama", APPROVE, model="renamed")
    assert result.code == 2
    assert "neither local nor free" in result.err


@pytest.mark.parametrize(
    ("exceptions", "is_exempt"), [("a, 10.0.0.0/8", True), ("10.2.0.0/16", False)]
)
def test_no_proxy_may_name_a_network(seats, proxy, exceptions, is_exempt):
    seats.monkeypatch.setenv("NO_PROXY", exceptions)
    flags = ["--reviewer", "openai", "--base-url", "http://10.1.2.3/v1", "--estimate"]
    assert ("by way of the proxy" not in seats.cli(seats.spec, *flags).out) == is_exempt
