"""The MCP server that an agent CLI starts. It only joins its stdio to the socket where the real one listens.

Run as a script with nothing but the standard library, so that it starts at once.
"""

import os
import socket
import sys
import threading
from contextlib import suppress


def _send(connection: socket.socket) -> None:
    with suppress(OSError):
        while data := os.read(0, 1 << 16):
            connection.sendall(data)
        connection.shutdown(socket.SHUT_WR)


def main(path: str) -> None:
    with socket.socket(socket.AF_UNIX) as connection, suppress(ConnectionError):
        connection.connect(path)
        threading.Thread(target=_send, args=(connection,), daemon=True).start()
        while data := connection.recv(1 << 16):
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()


if __name__ == "__main__":
    main(sys.argv[1])
