"""A program in a real pseudo-terminal, and when its frames arrive. It needs Linux, for /proc."""

import os
import select
import signal
import sys
import time
from pathlib import Path

import pexpect

ROOT = Path(__file__).resolve().parents[1]
FRAME_END = b"\x1b[?2026l"


class Running:
    def __init__(self, *arguments: object, home: Path) -> None:
        variables = {
            "HOME": str(home),
            "TERM": "xterm-256color",
            "COLORTERM": "truecolor",
            "LANG": "C.UTF-8",
        }
        variables |= {"PATH": os.environ["PATH"], "PYTHONPATH": str(ROOT)}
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
        if not select.select([self._child.child_fd], [], [], seconds)[0]:
            return False
        data = os.read(self._child.child_fd, 1 << 20)
        if b"\x1b[?2026$p" in data:
            # As a modern terminal answers. Each frame then comes between two marks.
            self._child.send("\x1b[?2026;2$y")
        self.seen += data
        return True

    def until(self, arrived, seconds: float = 300) -> float:
        """The time at which `arrived` first holds for the output since the last key."""
        give_up = time.perf_counter() + seconds
        while not arrived(self.seen):
            if not self.read(give_up - time.perf_counter()):
                raise TimeoutError(self.seen[-2000:].decode(errors="replace"))
        return time.perf_counter()

    def until_quiet(self, seconds: float = 0.25) -> float:
        """The time of the last byte."""
        last = time.perf_counter()
        while self.read(seconds):
            last = time.perf_counter()
        return last

    def drain(self, seconds: float) -> None:
        end = time.perf_counter() + seconds
        while (left := end - time.perf_counter()) > 0:
            self.read(left)

    def press(self, key: str) -> float:
        self.seen = b""
        now = time.perf_counter()
        self._child.send(key)
        return now

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self._child.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def peak_megabytes(self) -> float:
        status = dict(
            line.split(":")
            for line in Path(f"/proc/{self._child.pid}/status").read_text().splitlines()
        )
        return int(status.get("VmHWM", status["VmRSS"]).split()[0]) * 1024 / 1e6
