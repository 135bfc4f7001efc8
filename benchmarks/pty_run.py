"""Runs a program in a real pseudo-terminal, and times its frames. It needs Linux, for /proc."""

import os
import select
import signal
import sys
import time
from collections.abc import Callable
from pathlib import Path

import pexpect

from benchmarks.harness import HOME, environment

FRAME_END = b"\x1b[?2026l"
_ASKS_ABOUT_FRAMES = b"\x1b[?2026$p"
_MARKS_FRAMES = "\x1b[?2026;2$y"


class Running:
    """Holds a Python program that runs at 180x50, and what it has drawn since the last key."""

    def __init__(self, *arguments: object, home: Path = HOME) -> None:
        variables = environment(home) | {"TERM": "xterm-256color", "COLORTERM": "truecolor"}
        self.started = time.perf_counter()
        self._child = pexpect.spawn(
            sys.executable, list(map(str, arguments)), env=variables, dimensions=(50, 180)
        )
        self._child.delaybeforesend = None
        self.seen = b""

    def __enter__(self) -> "Running":
        return self

    def __exit__(self, *_: object) -> None:
        self._child.kill(signal.SIGKILL)
        self._child.wait()
        self._child.close()

    def read(self, seconds: float) -> bool:
        """Take in the next output, and tell whether any came in time."""
        readable, _, _ = select.select([self._child.child_fd], [], [], max(0, seconds))
        if not readable:
            return False
        data = os.read(self._child.child_fd, 1 << 20)
        if _ASKS_ABOUT_FRAMES in data:
            # As a modern terminal answers. Each frame then comes between two marks.
            self._child.send(_MARKS_FRAMES)
        self.seen += data
        return True

    def until(self, arrived: Callable[[bytes], object], seconds: float = 300) -> float:
        """Return the time at which `arrived` first holds for the output since the last key."""
        give_up = time.perf_counter() + seconds
        while not arrived(self.seen):
            if not self.read(give_up - time.perf_counter()):
                raise TimeoutError(self.seen[-2000:].decode(errors="replace"))
        return time.perf_counter()

    def until_text(self, text: str) -> float:
        """Return the time at which this text is drawn."""
        return self.until(lambda seen: text.encode() in seen)

    def until_quiet(self, seconds: float = 0.25) -> float:
        """Wait for a silence of this length, and return the time of the last byte before it."""
        last = time.perf_counter()
        while self.read(seconds):
            last = time.perf_counter()
        return last

    def drain(self, seconds: float) -> None:
        """Take in the output for this long."""
        end = time.perf_counter() + seconds
        while time.perf_counter() < end:
            self.read(end - time.perf_counter())

    def send(self, key: str) -> None:
        """Send a key, and keep what has been seen so far."""
        self._child.send(key)

    def press(self, key: str) -> float:
        """Send a key, forget what has been seen so far, and return the time of sending."""
        self.seen = b""
        now = time.perf_counter()
        self.send(key)
        return now

    def seconds_to_paint(self, key: str, quiet: float = 0.25) -> float:
        """Send a key, and return how long it took until the last byte of the answer."""
        pressed = self.press(key)
        return self.until_quiet(quiet) - pressed

    def cpu_seconds(self) -> float:
        """Return the CPU time that the program has used so far."""
        fields = Path(f"/proc/{self._child.pid}/stat").read_text().rpartition(")")[2].split()
        user_ticks = int(fields[11])
        system_ticks = int(fields[12])
        return (user_ticks + system_ticks) / os.sysconf("SC_CLK_TCK")

    def peak_megabytes(self) -> float:
        """Return the most memory that the program has held so far."""
        lines = Path(f"/proc/{self._child.pid}/status").read_text().splitlines()
        status = dict(line.split(":") for line in lines)
        kilobytes = int(status.get("VmHWM", status["VmRSS"]).split()[0])
        return kilobytes * 1024 / 1e6
