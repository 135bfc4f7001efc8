"""Fuzzes one target with atheris, which `pip install atheris` provides.

    python -m fuzz.run replies|sections|reading|workspace [SECONDS]

An input that fails is written to tests/fuzzed/, where the tests pick it up.
"""

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import atheris

with atheris.instrument_imports(include=["drafthouse_tui"]):
    from fuzz import targets

ROOT = Path(__file__).resolve().parents[1]
DEFAULT_SECONDS = 600
# A seed file is cut into overlapping pieces, since short inputs are fuzzed faster.
PIECE_LENGTH = 400
PIECE_STEP = 250


class Target(NamedTuple):
    """Holds a function to fuzz, and the inputs that the fuzzer starts from."""

    check: Callable[[str], None]
    seed: str
    seed_files: tuple[str, ...] = ()


TARGETS = {
    "replies": Target(
        targets.replies,
        seed=(
            '{"answers": [{"id": "R1-01", "verdict": "FIXED", '
            '"edits": [{"find": "a", "replace": "b"}]}]}'
        ),
        seed_files=("drafthouse_tui/agents/demo_script.md", "docs/write-an-agent.md"),
    ),
    "sections": Target(
        targets.sections,
        seed=(
            "A > B\n---\na: b\n---\nA\n===\n\nB\n---\n\n"
            "::\n\n  x\n\n.. note::\n\n== C\n\n----\n= D\n----\n"
        ),
        seed_files=("examples/payments.md", "docs/how-a-review-runs.md"),
    ),
    "reading": Target(
        targets.reading, seed="a ... b\n*a* c b\n", seed_files=("fuzz/dialects.txt",)
    ),
    "workspace": Target(targets.workspace, seed=targets.WORKSPACE_SEED),
}


def seeds_of(target: Target) -> list[str]:
    """Return the target's own seed, and then the pieces of its seed files."""
    seeds = [target.seed]
    for path in target.seed_files:
        text = (ROOT / path).read_text()
        seeds += [text[start : start + PIECE_LENGTH] for start in range(0, len(text), PIECE_STEP)]
    return seeds


def main() -> None:
    """Fuzz the target that the command line names, until it fails or the time is up."""
    name = sys.argv[1]
    seconds = int(sys.argv[2]) if len(sys.argv) > 2 else DEFAULT_SECONDS
    target = TARGETS[name]

    def check_bytes(data: bytes) -> None:
        target.check(data.decode(errors="replace"))

    with tempfile.TemporaryDirectory() as corpus:
        for number, seed in enumerate(seeds_of(target)):
            Path(corpus, str(number)).write_text(seed)
        flags = [
            f"-max_total_time={seconds}",
            "-timeout=10",
            "-max_len=3000",
            f"-artifact_prefix={ROOT}/tests/fuzzed/{name}-",
        ]
        atheris.Setup([sys.argv[0], *flags, corpus], check_bytes)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
