"""Links the hook to the pane that shows its review, by a socket that only the person can reach.

A pane has its multiplexer's environment, so the hook sends its own: that keeps keys off command
lines and off the disk. And each side learns at once when the other has gone, however it went.
"""

import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import chdir, contextmanager, suppress
from pathlib import Path

from drafthouse_tui.agents.process import environment_with
from drafthouse_tui.interop.hosts.panes import ways_to_open

_SECONDS_TO_OPEN = 15
_SECONDS_TO_CLOSE = 15
_POLL_SECONDS = 0.1
_QUIT = b"quit"
# It is named from its own folder, since the address of a socket holds only about 100 bytes.
_SOCKET = "pane"
# These describe the terminal that a process is in, so the pane keeps its own.
_TERMINAL_VARIABLES = ("TERM", "COLORTERM")
_TERMINAL_PREFIXES = ("TERM_", "TERMINFO", "TMUX", "ZELLIJ", "KITTY_", "WEZTERM_")
# The screen would take these over the real size of its pane.
_SIZE_VARIABLES = ("COLUMNS", "LINES")


def show_in_a_pane(review: Path) -> bool:
    """Run a review in a pane until the person quits, or the hook is interrupted.

    Return False if no pane could be opened, or if it was closed in any other way.
    """
    with (
        suppress(OSError),
        tempfile.TemporaryDirectory(prefix="drafthouse-") as folder,
        socket.socket(socket.AF_UNIX) as listener,
    ):
        with chdir(folder):
            listener.bind(_SOCKET)
        listener.listen()
        listener.settimeout(_POLL_SECONDS)
        command = [sys.executable, "-P", "-m", "drafthouse_tui.cli.pane", folder]
        for opener in ways_to_open(command):
            with _running(opener) as process:
                if process and (link := _wait_for_pane(listener, process)):
                    with link:
                        return _serve(link, review)
    return False


@contextmanager
def _running(command: list[str]) -> Iterator[subprocess.Popen[bytes] | None]:
    """Run a command for the length of a block, or give None if it is not installed."""
    quiet = subprocess.DEVNULL
    try:
        process = subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet)
    except OSError:
        yield None
        return
    with process:
        try:
            yield process
        finally:
            process.kill()


def _wait_for_pane(
    listener: socket.socket, opener: subprocess.Popen[bytes]
) -> socket.socket | None:
    give_up = time.monotonic() + _SECONDS_TO_OPEN
    # Most openers end as soon as the pane is there, so only a failure says anything.
    while time.monotonic() < give_up and not opener.poll():
        with suppress(TimeoutError):
            link, _ = listener.accept()
            return link
    return None


def _serve(link: socket.socket, review: Path) -> bool:
    order = {"review": str(review), "folder": str(Path.cwd()), "variables": environment_with({})}
    with link.makefile("rb") as replies:
        try:
            link.sendall(json.dumps(order).encode() + b"\n")
            return replies.read() == _QUIT
        except KeyboardInterrupt:
            # The pane has the review's lock, so it is given time to put its turn on record.
            with suppress(OSError):
                link.shutdown(socket.SHUT_WR)
                link.settimeout(_SECONDS_TO_CLOSE)
                replies.read()
            return True


class LinkToHook:
    """Is the pane's end of the link. It stays open until the process ends."""

    def __init__(self, folder: str) -> None:
        os.chdir(folder)
        self._link = socket.socket(socket.AF_UNIX)
        self._link.connect(_SOCKET)

    def take_over(self) -> Path:
        """Take on the hook's folder and environment, and return the review to show.

        From now on, the process is asked to stop if the hook goes.
        """
        with self._link.makefile("rb") as orders:
            order = json.loads(orders.readline())
        own = {name: value for name, value in os.environ.items() if _is_of_terminal(name)}
        os.environ.clear()
        os.environ.update(own)
        for name, value in order["variables"].items():
            if not _is_of_terminal(name) and name not in _SIZE_VARIABLES:
                os.environ[name] = value
        os.chdir(order["folder"])
        threading.Thread(target=self._stop_with_hook, daemon=True).start()
        return Path(order["review"])

    def hand_back(self) -> None:
        """Tell the hook, if it is still there, that the person has quit."""
        with suppress(ConnectionError):
            self._link.sendall(_QUIT)

    def _stop_with_hook(self) -> None:
        with suppress(OSError):
            self._link.recv(1)
        os.kill(os.getpid(), signal.SIGTERM)


def _is_of_terminal(name: str) -> bool:
    return name in _TERMINAL_VARIABLES or name.startswith(_TERMINAL_PREFIXES)
