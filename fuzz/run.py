"""Fuzz one target with atheris (pip install atheris): python -m fuzz.run replies|sections|workspace [SECONDS]

An input that fails is written to tests/fuzzed/, where the tests pick it up.
"""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["drafthouse_tui"]):
    from fuzz import targets

ROOT = Path(__file__).resolve().parents[1]
SEEDS = {
    "replies": ["drafthouse_tui/agents/demo_script.md", "docs/write-an-agent.md"],
    "sections": ["examples/payments.md", "docs/how-a-review-runs.md"],
    "workspace": [],
}
EXTRA_SEEDS = {
    "replies": [
        '{"answers": [{"id": "R1-01", "verdict": "FIXED", "edits": [{"find": "a", "replace": "b"}]}]}'
    ],
    "sections": [
        "A > B\n---\na: b\n---\nA\n===\n\nB\n---\n\n::\n\n  x\n\n.. note::\n\n== C\n\n----\n= D\n----\n"
    ],
    "workspace": [targets.WORKSPACE_SEED],
}

if __name__ == "__main__":
    name = sys.argv[1]
    seconds = int([*sys.argv, 600][2])
    with tempfile.TemporaryDirectory() as corpus:
        texts = [(ROOT / path).read_text() for path in SEEDS[name]]
        for number, seed in enumerate(
            [*EXTRA_SEEDS[name], *(t[n : n + 700] for t in texts for n in range(0, len(t), 500))]
        ):
            Path(corpus, str(number)).write_text(seed)
        flags = [
            f"-max_total_time={seconds}",
            "-timeout=10",
            "-max_len=3000",
            f"-artifact_prefix={ROOT}/tests/fuzzed/{name}-",
        ]
        atheris.Setup(
            [sys.argv[0], *flags, corpus],
            lambda data: getattr(targets, name)(data.decode(errors="replace")),
        )
        atheris.Fuzz()
