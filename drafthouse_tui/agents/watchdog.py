"""Ends an agent's processes when DraftHouse dies with no chance to do so, as under kill -9."""

import os
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

# The first line on the pipe is the group to guard. No second line is ever sent, so that `read`
# returns only when the kernel closes the pipe of a dead DraftHouse. TERM comes first, so that an
# agent can end what it started elsewhere.
_SCRIPT = """
read group || exit
read never
kill -s TERM -- "-$group" || exit
sleep 1
kill -s KILL -- "-$group"
"""


@contextmanager
def watchdog() -> Iterator[Callable[[], None] | None]:
    """Guard one process group for as long as the block lasts.

    It gives a function for the group's leader to call between its fork and its exec, so that the
    agent never runs unguarded. It gives None where no watchdog can be started, which is no reason
    to refuse the agent's call.
    """
    process = _start()
    if process is None or process.stdin is None:
        yield None
        return
    with process:
        try:
            yield partial(_report_own_group, process.stdin.fileno())
        finally:
            # Before the pipe closes, or it would signal a group whose number may have been reused.
            process.kill()


def _start() -> subprocess.Popen[bytes] | None:
    try:
        # In a session of its own, so that a signal to DraftHouse's whole group spares it.
        return subprocess.Popen(
            ["/bin/sh", "-c", _SCRIPT, "drafthouse-watchdog"],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            cwd="/",
            env={"PATH": os.defpath},
            start_new_session=True,
        )
    except OSError:
        return None


def _report_own_group(pipe: int) -> None:
    # This runs in the fork of a program with threads, so it must take no lock.
    os.write(pipe, b"%d\n" % os.getpid())
