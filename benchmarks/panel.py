"""Measures a panel of three reviewers against its slowest member alone, by the wall clock."""

import shlex
import time
from statistics import median

from benchmarks.harness import drafthouse, print_ratio, spec_file

REPLY_SECONDS = (2, 3, 4)


def slow_reviewer(seconds: int) -> str:
    """Return the name of an agent that raises one point after this long."""
    point = (
        f"### Fault {seconds}\nLOCATION: Part {seconds}\nPRIORITY: HIGH\n"
        "QUOTE: for 30 seconds\n\nIt hurts."
    )
    script = f"cat >/dev/null; sleep {seconds}; echo '{point}'"
    return "command:" + shlex.join(["sh", "-c", script])


def seconds_to_review(*reply_seconds: int) -> float:
    """Return how long the first reading takes, with one reviewer for each of these delays."""
    flags = []
    for seconds in reply_seconds:
        flags += ["--reviewer", slow_reviewer(seconds)]
    started = time.perf_counter()
    output = drafthouse(spec_file(500), "--rounds", 0, *flags).output
    assert output.count("Fault") == len(reply_seconds), output
    return time.perf_counter() - started


if __name__ == "__main__":
    panel = []
    alone = []
    for _ in range(3):
        panel.append(seconds_to_review(*REPLY_SECONDS))
        alone.append(seconds_to_review(max(REPLY_SECONDS)))
    print_ratio("A panel of three", median(panel), "its slowest member", median(alone), "1.2x")
