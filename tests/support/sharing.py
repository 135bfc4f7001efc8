"""Sets up reviews that another process holds."""

import fcntl
import subprocess
import sys
from contextlib import contextmanager

from tests.support.child_process import restore_default_signals
from tests.support.reviews import answer, escalate, fix, point, wait_for
from tests.support.screen import REFUNDS

_RUN_DRAFTHOUSE = "from drafthouse_tui.cli.main import main; raise SystemExit(main())"


@contextmanager
def run_held_up(spec, agent, home, preamble=""):
    """Give a headless run's process and folder. R1-02 is flagged, and the reviewer awaits "go".

    The process runs the Python code of `preamble` first.
    """
    agent.says(
        r1=point() + REFUNDS,
        i1=fix() + escalate("R1-02"),
        r2="<<WAIT go>>" + answer("R1-01", "RESOLVED"),
        i2=fix("R1-02", "handled later", "made at once", "§2"),
        r3=answer("R1-02", "RESOLVED"),
    )
    command = [sys.executable, "-c", f"{preamble}\n{_RUN_DRAFTHOUSE}"]
    command += ["review", str(spec), "--reviewer", agent.name, "--headless"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, preexec_fn=restore_default_signals, **quiet) as process:
        try:
            wait_for(lambda: "r2" in agent.calls)
            [folder] = (home / "reviews").iterdir()
            yield process, folder
        finally:
            agent.release("go")
            process.kill()


@contextmanager
def held_by_older_version(folder):
    """Hold a review's lock as the first release does. Closing what this gives lets go."""
    with (folder / ".git/drafthouse.lock").open("wb", buffering=0) as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        file.write(b"drafthouse process 4321")
        yield file
