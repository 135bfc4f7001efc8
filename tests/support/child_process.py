"""Starts DraftHouse as a process of its own, for tests that signal it or limit it."""

import ctypes
import os
import signal
import subprocess
import sys

# From linux/prctl.h and linux/capability.h.
PR_CAPBSET_DROP = 24
CAP_DAC_OVERRIDE = 1


def drafthouse_command(*arguments):
    """Return the command line that runs this checkout's DraftHouse."""
    return [sys.executable, "-m", "drafthouse_tui", *map(str, arguments)]


def restore_default_signals():
    """Give a child the signal handling that a terminal's foreground job has.

    A child inherits ignored signals: SIGHUP when pytest runs under nohup, and SIGINT and SIGQUIT
    when it is a shell's background job.
    """
    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)


def start_drafthouse(*arguments, preexec_fn=None):
    """Start the command with both its outputs piped, however pytest itself was started.

    The child restores its signals, and then calls `preexec_fn`.
    """

    def prepare_child():
        restore_default_signals()
        if preexec_fn:
            preexec_fn()

    return subprocess.Popen(
        drafthouse_command(*arguments),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=prepare_child,
    )


def bound_by_permissions():
    """Make file modes bind a child of root, which writes anywhere until it drops the capability."""
    if os.geteuid() == 0:
        ctypes.CDLL(None).prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE)
