"""The real command in a real pty at 180x50, each figure beside its baseline in this run: `make benchmarks`.

Name measures to run only those: python -m benchmarks.speed launch scrub
"""

import os
import re
import shlex
import subprocess
import sys
import tempfile
from contextlib import closing
from functools import cache
from pathlib import Path
from statistics import median, quantiles

from benchmarks.generated import TOKENS_A_SECOND, generated_spec
from benchmarks.pty_run import FRAME_END, ROOT, Running
from drafthouse_tui.debate.events import Memo
from drafthouse_tui.debate.vocabulary import Role
from drafthouse_tui.store.history import StepKind
from drafthouse_tui.store.record import Record

_folder = tempfile.TemporaryDirectory()
HOME = Path(_folder.name)
os.environ["DRAFTHOUSE_HOME"] = str(HOME / ".drafthouse")
APP = ("-m", "drafthouse_tui")
PAGE_DOWN = "\x1b[6~"
# A frame that moves the cursor into the Spec pane, which streaming never does.
SPEC_PAINTED = re.compile(rb"\x1b\[(?:[5-9]|[1-3]\d);[12]H.*?" + re.escape(FRAME_END), re.DOTALL)


def agent(*arguments: int) -> str:
    return "command:" + shlex.join(
        [sys.executable, "-S", str(ROOT / "benchmarks/generated.py"), *map(str, arguments)]
    )


def baseline(kind: str) -> Running:
    return Running("-m", "benchmarks.baselines", kind, home=HOME)


def spec_file(lines: int) -> Path:
    path = HOME / f"spec-{lines}.md"
    path.write_text(generated_spec(lines))
    return path


def drafthouse(*arguments: object) -> str:
    environment = {"HOME": str(HOME), "PATH": os.environ["PATH"], "PYTHONPATH": str(ROOT)}
    command = [sys.executable, *APP, *map(str, arguments)]
    return subprocess.run(
        command, env=environment, capture_output=True, text=True, check=False
    ).stdout


def stored_review(lines: int, *script: int, rounds: int) -> str:
    said = drafthouse(
        spec_file(lines), "--reviewer", agent(*script), "--rounds", rounds, "--fresh", "--json"
    )
    return re.search(r'"id": "(.*?)"', said)[1]


def long_debate(entries: int) -> str:
    """A review whose implementer is due, after this many entries."""
    review = stored_review(500, 1, 1, rounds=0)
    with closing(Record.open(HOME / ".drafthouse/reviews" / review, write=True)) as record:
        draft = record.draft(Role.REVIEWER, "generated")
        for number in range(entries):
            draft.add(Memo(**draft.stamp(), text=f"Note {number}."))
        record.commit(draft, StepKind.ANSWER)
    return review


@cache
def big_review() -> str:
    """20,000 lines, 500 points and 102 steps, made by the real engine."""
    return stored_review(20_000, 10, 50, 2, rounds=50)


def report(what: str, ours: float, against: str, base: float, target: str = "") -> None:
    print(
        f"{what:44}{ours * 1000:9.2f} ms  {against:20}{base * 1000:9.2f} ms  {ours / base:7.3f}x  {target}",
        flush=True,
    )


def bare_repaint() -> list[float]:
    with baseline("repaint") as app:
        app.until(lambda seen: b"READY" in seen)
        app.until_quiet()
        return [-app.press("x") + app.until_quiet(0.1) for _ in range(100)]


def percentile(times: list[float], share: int) -> float:
    return quantiles(times, n=100, method="inclusive")[share - 1]


def launch() -> None:
    def seconds(app: Running, *marks: bytes) -> list[float]:
        with app:
            return [app.until(lambda seen, mark=mark: mark in seen) - app.started for mark in marks]

    files = {lines: spec_file(lines) for lines in (500, 20_000)}
    runs = {0: [], 500: [], 20_000: []}
    for _ in range(9):
        runs[0].append(seconds(baseline("empty"), b"READY"))
        for lines, path in files.items():
            runs[lines].append(
                seconds(
                    Running(*APP, path, "--fresh", "--reviewer", agent(), home=HOME),
                    b"Part 0 sends",
                    b"Summary",
                )
            )
    empty = median(run[0] for run in runs[0])
    for lines, target in ((500, 1.5), (20_000, 2)):
        text, usable = (median(column) for column in zip(*runs[lines], strict=True))
        report(
            f"Launch to the spec's text, {lines:,} lines",
            text,
            "empty app",
            empty,
            f"target {target}x",
        )
        report("  and to all three panes", usable, "empty app", empty)


def scrub() -> None:
    with Running(*APP, "open", big_review(), home=HOME) as app:
        opened = app.until(lambda seen: b"Summary" in seen) - app.started
        app.until_quiet(1.5)
        times = [-app.press(key) + app.until_quiet() for key in "[" * 100 + "]" * 100]
        megabytes = app.peak_megabytes()
        app.until_quiet(1)
        before = app.cpu_seconds()
        app.drain(15)
        idle = (app.cpu_seconds() - before) / 15
    report(
        "Scrub one step, p95",
        percentile(times, 95),
        "bare repaint, p95",
        percentile(bare_repaint(), 95),
        "target 3x",
    )
    print(
        f"That review opens in {opened:.1f} s. Peak memory after all that scrubbing: {megabytes:.0f} MB, target 150"
    )
    print(f"Idle: {idle:.2%} of a core, target under 1%")


def swap() -> None:
    def load_and_swap(kind: str, versions: int) -> tuple[float, float]:
        with baseline(kind) as app:
            app.until(lambda seen: b"READY" in seen)
            times = []
            for _ in range(versions):
                app.until_quiet(1)
                times.append(-app.press("x") + app.until(lambda seen: b"DONE" in seen))
        return times[0], median(times[1:])

    for what, ours, stock in zip(
        ("Load", "Swap"), load_and_swap("pane", 8), load_and_swap("stock", 2), strict=True
    ):
        report(f"{what} a 2,000-line spec", ours, "stock Markdown", stock, "target 0.02x")


def streaming(review: str) -> Running:
    app = Running(*APP, "resume", review, "--reviewer", agent(), "--rounds", 99, home=HOME)
    app.until(lambda seen: b"w59" in seen)
    app.drain(4)
    return app


def tokens() -> None:
    reviews = {n: long_debate(n) for n in (200, 20_000)}
    costs = {200: [], 20_000: []}
    for entries in (200, 20_000) * 3:
        with streaming(reviews[entries]) as app:
            before = app.cpu_seconds()
            app.drain(8)
            costs[entries].append((app.cpu_seconds() - before) / (8 * TOKENS_A_SECOND))
    report(
        "CPU per streamed token, 20,000 entries",
        median(costs[20_000]),
        "200 entries",
        median(costs[200]),
        "target 1.2x",
    )


def keys() -> None:
    with streaming(drafthouse("fork", big_review(), "--round", 50).strip()) as app:
        app.press("\x1b[Z")
        times = []
        for number in range(300):
            # Out of step with the stream's own rhythm.
            app.drain(0.08 + number % 7 / 100)
            times.append(-app.press(PAGE_DOWN) + app.until(SPEC_PAINTED.search))
    bare = percentile(bare_repaint(), 99)
    report(
        "Key to paint while streaming, p99",
        percentile(times, 99),
        "bare repaint, p99",
        bare,
        "target 5x",
    )


if __name__ == "__main__":
    measures = {measure.__name__: measure for measure in (launch, scrub, swap, tokens, keys)}
    for name in sys.argv[1:] or measures:
        measures[name]()
