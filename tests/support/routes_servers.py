"""Holds loopback servers that show where a request went, and with which credential."""

import base64
import json
import socket
import ssl
import struct
import tempfile
import zlib
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.support.model_server import ModelServer, Reply, wire_formats
from tests.support.reviews import APPROVE

_VENDOR_HOSTS = ("*.anthropic.com", "*.openai.com", "chatgpt.com", "*.googleapis.com")
_OTHER_HOSTS = ("*.corp.example",)
# What a vendor must say of an account, by a part of the path, before its CLI will use the login.
_ACCOUNT_ANSWERS = {
    "/accounts/check": {
        "accounts": [
            {
                "id": "account",
                "workspace_backend_origin": "https://chatgpt.com",
                "account_routing_override": "NO_CONSTRAINT",
            }
        ]
    },
    "/tokeninfo": {"expires_in": 3600, "scope": "all"},
    ":loadCodeAssist": {"currentTier": {"id": "standard-tier"}, "cloudaicompanionProject": "p"},
}


class Witness(ModelServer):
    """Answers as a model, and keeps in `heard` the headers of every request, whatever its path.

    It refuses a WebSocket with `upgrade_status`. After a 426, Codex does not try one again.
    """

    def __init__(self):
        super().__init__()
        self.host = self.url.removeprefix("http://")
        self.heard = []
        self.upgrade_status = 426
        self.RequestHandlerClass = type("Handler", (_Listening, self.RequestHandlerClass), {})

    @property
    def calls(self):
        """Return the requests that carried the spec."""
        return [request for request in self.requests if "Payments" in str(request["body"])]

    def handle_error(self, request, client_address):
        """Say nothing of a side request, such as telemetry, that is in no model's format."""


class _Listening:
    """Adds to a model server's handler what a CLI asks of a server beside its model."""

    def parse_request(self):
        if not super().parse_request():
            return False
        self.server.heard.append(f"{self.requestline}\n{self.headers}")
        answers = [answer for part, answer in _ACCOUNT_ANSWERS.items() if part in self.path]
        if self.headers.get("upgrade"):
            self._answer(self.server.upgrade_status, {})
        elif answers:
            self._answer(200, answers[0])
        else:
            return True
        return False

    def send_header(self, name, value):
        if name == "content-type" and self.path.endswith("/invoke-with-response-stream"):
            value = "application/vnd.amazon.eventstream"
        super().send_header(name, value)

    def _answer(self, status, value):
        self.rfile.read(int(self.headers.get("content-length", 0)))
        body = json.dumps(value)
        head = f"content-type: application/json\r\ncontent-length: {len(body)}\r\nconnection: close"
        self.wfile.write(f"HTTP/1.1 {status} \r\n{head}\r\n\r\n{body}".encode())
        self.close_connection = True


class Proxy(Witness):
    """Acts as a company's proxy that opens TLS, and then answers as the host that was asked for.

    It forwards nothing. A client must trust the certificate in the file `authority`.
    """

    def __init__(self, folder):
        super().__init__()
        self.authority = folder / "authority.pem"
        self._tls = _throwaway_tls(self.authority)

    def finish_request(self, request, client_address):
        if request.recv(len(b"CONNECT"), socket.MSG_PEEK) != b"CONNECT":
            super().finish_request(request, client_address)
            return
        with request.makefile("rb", buffering=0) as lines:
            self.heard.append(lines.readline().decode())
            while lines.readline().strip():
                pass
        request.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
        with self._tls.wrap_socket(request, server_side=True) as tunnel:
            super().finish_request(tunnel, client_address)
            # A reply has no length, so without this goodbye it looks cut off.
            with suppress(OSError):
                tunnel.unwrap()


def _throwaway_tls(authority_file):
    """Make an authority, write its certificate, and return a server's context that it signed."""
    key = ec.generate_private_key(ec.SECP256R1())
    authority = _certificate("authority", key, x509.BasicConstraints(ca=True, path_length=None))
    names = [x509.DNSName(host) for host in (*_VENDOR_HOSTS, *_OTHER_HOSTS)]
    server = _certificate("server", key, x509.SubjectAlternativeName(names))
    authority_file.write_bytes(authority)
    private = key.private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    with tempfile.TemporaryDirectory() as folder:
        chain = Path(folder) / "server.pem"
        chain.write_bytes(private + server)
        context.load_cert_chain(chain)
    return context


def _certificate(subject, key, extension):
    now = datetime.now(UTC)
    certificate = (
        x509.CertificateBuilder()
        .subject_name(x509.Name.from_rfc4514_string(f"CN={subject}"))
        .issuer_name(x509.Name.from_rfc4514_string("CN=authority"))
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(now - timedelta(days=1))
        .not_valid_after(now + timedelta(days=1))
        .add_extension(extension, critical=False)
        .sign(key, hashes.SHA256())
    )
    return certificate.public_bytes(serialization.Encoding.PEM)


def vertex_approval():
    """Return Claude's approval as Vertex AI streams it, which is as Anthropic does."""
    return Reply(frames=tuple(wire_formats.anthropic_messages([APPROVE], Reply(APPROVE), {})))


def bedrock_approval():
    """Return Claude's approval in the binary event stream of Amazon Bedrock."""
    return Reply(frames=tuple(map(_bedrock_event, vertex_approval().frames)))


def _bedrock_event(frame):
    names = {":message-type": "event", ":event-type": "chunk", ":content-type": "application/json"}
    text_type = 7
    headers = b"".join(
        bytes([len(name)])
        + name.encode()
        + struct.pack(">BH", text_type, len(text))
        + text.encode()
        for name, text in names.items()
    )
    payload = json.dumps({"bytes": base64.b64encode(json.dumps(frame).encode()).decode()}).encode()
    lengths_and_checksums = 16
    prelude = struct.pack(">II", lengths_and_checksums + len(headers + payload), len(headers))
    message = prelude + struct.pack(">I", zlib.crc32(prelude)) + headers + payload
    return message + struct.pack(">I", zlib.crc32(message))


def code_assist_approval():
    """Return Gemini's approval as the service behind a Google login wraps it."""
    frames = wire_formats.gemini_content([APPROVE], Reply(APPROVE), {})
    return Reply(frames=tuple({"response": frame} for frame in frames))
