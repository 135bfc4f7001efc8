"""The command in a real pseudo-terminal."""

import os
import sys
import time

import pexpect
import pyte


class Terminal:
    def __init__(self, *arguments, size=(180, 50), **variables):
        environment = {**os.environ, "TERM": "xterm-256color", **variables}
        command = ["-m", "drafthouse_tui", *map(str, arguments)]
        columns, rows = size
        self.process = pexpect.spawn(
            sys.executable, command, env=environment, dimensions=(rows, columns)
        )
        self.screen = pyte.Screen(columns, rows)
        self.stream = pyte.ByteStream(self.screen)
        self.received = b""

    def sees(self, words):
        give_up = time.monotonic() + 60
        while words not in "\n".join(self.screen.display):
            assert time.monotonic() < give_up, "\n".join(self.screen.display)
            try:
                data = self.process.read_nonblocking(1 << 16, 0.1)
            except pexpect.TIMEOUT:
                continue
            self.received += data
            self.stream.feed(data)

    def quit(self):
        self.process.send("q")
        self.process.expect(pexpect.EOF)
        self.process.wait()
        return self.process.exitstatus, self.process.before.decode()

    def close(self):
        self.process.close(force=True)
