"""Runs any program in a real pseudo-terminal, and a tmux server of the test's own."""

import os
import shutil
import subprocess
import tempfile
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import pexpect
import pyte
import pytest

# Found before any test has narrowed the PATH.
_PROGRAMS = {name: shutil.which(name) for name in ("bash", "tmux")}
_WHERE_IS_THE_CURSOR = b"\x1b[6n"
_GIVE_UP_SECONDS = 90


def allow(program):
    """Put a program on the test's PATH, or skip the test if it is not installed."""
    if _PROGRAMS[program] is None:
        pytest.skip(f"{program} is not installed")
    link = Path(os.environ["PATH"].split(":")[0], program)
    if not link.exists():
        link.symlink_to(_PROGRAMS[program])


class _Grid(pyte.Screen):
    """Passes over the private requests that pyte takes for others, and then fails on."""

    def select_graphic_rendition(self, *attributes, private=False):
        if not private:
            super().select_graphic_rendition(*attributes)

    def report_device_status(self, *_, **__):
        pass


class Screen:
    """Shows what a program draws, and takes keys for it."""

    def __init__(self, command, size=(150, 45)):
        columns, rows = size
        environment = {**os.environ, "TERM": "xterm-256color"}
        self.process = pexpect.spawn(
            command[0], command[1:], env=environment, dimensions=(rows, columns)
        )
        self.grid = _Grid(columns, rows)
        self._stream = pyte.ByteStream(self.grid)

    @property
    def text(self):
        """Return the words on the screen, as one line."""
        rows = [self.grid.buffer[row] for row in range(self.grid.lines)]
        lines = ["".join(row[column].data for column in range(self.grid.columns)) for row in rows]
        return " ".join(" ".join(lines).split())

    def until(self, condition):
        """Keep the screen up to date until a function returns something true."""
        give_up = time.monotonic() + _GIVE_UP_SECONDS
        while not condition():
            assert time.monotonic() < give_up, self.text
            with suppress(pexpect.TIMEOUT):
                data = self.process.read_nonblocking(1 << 16, 0.1)
                if _WHERE_IS_THE_CURSOR in data:
                    self.process.send("\x1b[1;1R")
                self._stream.feed(data)

    def sees(self, words):
        self.until(lambda: words in self.text)

    def press(self, keys):
        # A CLI ignores a key in a dialog that has just opened, and takes a quick Enter as pasted.
        ready = time.monotonic() + 1
        self.until(lambda: time.monotonic() > ready)
        self.process.send(keys)

    def enter(self, words):
        self.press(words)
        self.sees(words)
        self.press("\r")

    def close(self):
        self.process.close(force=True)


class Tmux:
    """Controls a tmux server, whose one session runs `command`. `leftovers` ends it."""

    def __init__(self, leftovers: ExitStack, *command):
        allow("tmux")
        self._leftovers = leftovers
        # A test's own folder is too deep for a socket.
        self._socket = leftovers.enter_context(tempfile.TemporaryDirectory()) + "/tmux"
        self("-f", "/dev/null", "new-session", "-d", "-x", "150", "-y", "45", "--", *command)
        leftovers.callback(self, "kill-server")

    def __call__(self, *arguments):
        command = ["tmux", "-S", self._socket, *arguments]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()

    @property
    def variables(self):
        """Return the variables that a program in the first pane has."""
        return {"TMUX": f"{self._socket},0,0", "TMUX_PANE": "%0"}

    def attach(self, size=(150, 45)):
        """Return the screen of a new client."""
        screen = Screen(["tmux", "-S", self._socket, "attach"], size)
        self._leftovers.callback(screen.close)
        screen.until(lambda: self("list-clients"))
        return screen
