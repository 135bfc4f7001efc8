"""Stands in as the MCP server that an agent CLI starts, and relays to the real one's socket.

It is run as a script with nothing but the standard library, so that it starts at once.
"""

import os
import socket
import sys
import threading
from contextlib import suppress

_STDIN = 0
_CHUNK_BYTES = 64 * 1024


def _relay_stdin(connection: socket.socket) -> None:
    with suppress(OSError):
        while data := os.read(_STDIN, _CHUNK_BYTES):
            connection.sendall(data)
        connection.shutdown(socket.SHUT_WR)


def main(path: str) -> None:
    """Join standard input and output to the socket at `path`, until the server closes it."""
    with socket.socket(socket.AF_UNIX) as connection, suppress(ConnectionError):
        connection.connect(path)
        threading.Thread(target=_relay_stdin, args=(connection,), daemon=True).start()
        while data := connection.recv(_CHUNK_BYTES):
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()


if __name__ == "__main__":
    main(sys.argv[1])
