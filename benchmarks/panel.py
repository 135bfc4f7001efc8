"""A panel of three against its slowest member alone, by the wall clock: `make benchmarks`."""

import shlex
import time
from statistics import median

from benchmarks.speed import drafthouse, report, spec_file

SECONDS = (2, 3, 4)


def member(seconds: int) -> list[str]:
    point = f"### Fault {seconds}\nLOCATION: Part {seconds}\nPRIORITY: HIGH\nQUOTE: for 30 seconds\n\nIt hurts."
    return [
        "--reviewer",
        "command:" + shlex.join(["sh", "-c", f"cat >/dev/null; sleep {seconds}; echo '{point}'"]),
    ]


def seconds_of(*members: int) -> float:
    started = time.perf_counter()
    said = drafthouse(
        spec_file(500), "--rounds", 0, *(flag for seconds in members for flag in member(seconds))
    )
    assert said.count("Fault") == len(members), said
    return time.perf_counter() - started


if __name__ == "__main__":
    panel, alone = map(
        median,
        zip(*((seconds_of(*SECONDS), seconds_of(max(SECONDS))) for _ in range(3)), strict=True),
    )
    report("A panel of three", panel, "its slowest member", alone, "target 1.2x")
