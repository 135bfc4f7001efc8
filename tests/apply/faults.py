"""Runs a command that is killed, or runs out of room, at a chosen step."""

import errno
import itertools
import os
import signal
import sys

from drafthouse_tui.cli.main import main

APPLY = ("apply", "last")
UNDO = ("apply", "last", "--undo")
KILLED = -signal.SIGKILL


def step_name(event, arguments):
    """Name what an audit event is about to change on disk, or return None if it is nothing."""
    if event == "open" and arguments[2] & os.O_CREAT:
        return f"create {arguments[0]}"
    if event == "open" and isinstance(arguments[0], int) and arguments[1] == "w":
        return "write"
    if event == "os.rename":
        return f"rename to {arguments[1]}"
    if event in ("os.mkdir", "os.remove", "os.chmod"):
        return f"{event} {arguments[0]}"
    if event == "subprocess.Popen":
        for word in arguments[1]:
            if word in ("fast-import", "read-tree"):
                return f"git {word}"
    return None


def run_with_fault(arguments, fault):
    """Run the command in its own process, and return its exit code and what it wrote to stderr.

    That process calls `fault` with the name of each step, just before taking it.
    """

    def before_step(event, details):
        name = step_name(event, details)
        if name:
            fault(name)

    reading, writing = os.pipe()
    pid = os.fork()
    if pid == 0:
        code = 99
        try:
            sys.stderr = os.fdopen(writing, "w", buffering=1)
            sys.addaudithook(before_step)
            code = main(list(arguments))
        finally:
            os._exit(code)
    os.close(writing)
    with os.fdopen(reading) as errors:
        said = errors.read()
    _, status = os.waitpid(pid, 0)
    return os.waitstatus_to_exitcode(status), said


def no_room():
    """Fail as a write to a full disk does."""
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def kill_at(number):
    """Return a fault that kills the process before the step with this number."""
    steps = itertools.count()

    def fault(name):
        if next(steps) == number:
            os.kill(os.getpid(), signal.SIGKILL)

    return fault


def kill_before(wanted):
    """Return a fault that kills the process before the first step whose name starts this way."""

    def fault(name):
        if name.startswith(wanted):
            os.kill(os.getpid(), signal.SIGKILL)

    return fault


def disk_full_from(number):
    """Return a fault that fails the step with this number, and each later one that needs room."""
    steps = itertools.count()

    def fault(name):
        count = next(steps)
        needs_room = not name.startswith(("os.remove", "rename"))
        if count == number or (count > number and needs_room):
            no_room()

    return fault


def count_steps(arguments):
    """Run the command to its end, and return how many steps it took."""
    _, said = run_with_fault(arguments, lambda _: print("<step>", file=sys.stderr))
    return said.count("<step>")
