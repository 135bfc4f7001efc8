"""Runs the command in a process of its own, which a test that has an event loop must do."""

import json
import subprocess
import sys
from pathlib import Path


def run_apart(*arguments):
    """Run `drafthouse`, and return what it prints."""
    command = [sys.executable, "-m", "drafthouse_tui", *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.stdout, result.stderr
    return result.stdout


def reviewed(design, agent, *flags, **replies):
    """Review a design with a scripted agent, and return the review's folder."""
    agent.says(**replies)
    printed = run_apart(design, "--reviewer", agent.name, "--json", *flags)
    return Path(json.loads(printed)["path"])
