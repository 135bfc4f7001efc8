"""Measures the screen, as the real command in a real pty, each figure beside its baseline.

Name measures to run only those: python -m benchmarks.speed launch scrub
`documents` repeats those that depend on size for a design of 50 files and 1 MB, and `rst` repeats
three of them for 20,000 lines of reStructuredText.
"""

import os
import re
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from functools import cache, partial
from pathlib import Path
from statistics import median, quantiles
from typing import NamedTuple

from benchmarks.generated import TOKENS_A_SECOND
from benchmarks.harness import (
    APP,
    HOME,
    agent,
    design_folder,
    drafthouse,
    home_with_reviews,
    print_ratio,
    review_to_the_end,
    rst_file,
    run_measures,
    spec_file,
)
from benchmarks.pty_run import FRAME_END, Running
from drafthouse_tui.debate.events import Memo
from drafthouse_tui.debate.vocabulary import Role
from drafthouse_tui.store.history import StepKind
from drafthouse_tui.store.record import Record

LAUNCHES = 9
# The footer has this only once the review itself is on screen, with its debate and its summary.
REVIEW_IS_UP = "scrub"
IS_FOLLOWING = "proposed, not yet recorded"
PAGE_DOWN = "\x1b[6~"
END = "\x1b[F"
SHIFT_TAB = "\x1b[Z"
F12 = "\x1b[24~"
# A frame that moves the cursor into the Spec pane, which a reply with no moves never does.
SPEC_PAINTED = re.compile(rb"\x1b\[(?:[5-9]|[1-3]\d);[12]H.*?" + re.escape(FRAME_END), re.DOTALL)


def baseline(kind: str) -> Running:
    """Start one of the small apps in `baselines.py`."""
    return Running("-m", "benchmarks.baselines", kind)


class Design(NamedTuple):
    """Describes a large design to measure with."""

    name: str
    write: Callable[[], Path]
    spacing: int
    """Spreads the points of its long review over all of it."""
    fix_spacing: int
    """How many parts lie between one fix and the next, as the spec follows them."""


LONG_SPEC = Design("20,000 lines", partial(spec_file, 20_000), spacing=2, fix_spacing=1)
LONG_RST = Design("20,000 lines of rST", partial(rst_file, 20_000), spacing=1, fix_spacing=1)
FIFTY_FILES = Design(
    "50 files and 1 MB", partial(design_folder, 50, 1_000_000), spacing=4, fix_spacing=9
)


@cache
def long_review(design: Design) -> str:
    """Return the ID of a review of a design, with 500 points and 102 steps."""
    run = review_to_the_end(design.write(), points_a_round=10, rounds=50, spacing=design.spacing)
    return run.report["id"]


def long_debate(entries: int) -> str:
    """Return the ID of a review whose implementer is due, after this many entries."""
    flags = ("--reviewer", agent(1, 1), "--rounds", 0, "--fresh", "--json")
    report = drafthouse(spec_file(500), *flags).report
    os.environ["DRAFTHOUSE_HOME"] = str(HOME / ".drafthouse")
    with closing(Record.open(Path(report["path"]), write=True)) as record:
        draft = record.draft(Role.REVIEWER, "generated")
        for number in range(entries):
            draft.add(Memo(**draft.stamp(), text=f"Note {number}."))
        record.commit(draft, StepKind.ANSWER)
    return report["id"]


def percentile(times: list[float], share: int) -> float:
    """Return the time that this many in a hundred stay under."""
    return quantiles(times, n=100, method="inclusive")[share - 1]


def bare_repaints() -> list[float]:
    """Return the times of a hundred full-screen repaints of ready-made rows."""
    with baseline("repaint") as app:
        app.until_text("READY")
        app.until_quiet()
        return [app.seconds_to_paint("x", quiet=0.1) for _ in range(100)]


def empty_launch() -> float:
    """Return the seconds until an empty Textual app has drawn its first frame."""
    with baseline("empty") as app:
        return app.until_text("READY") - app.started


def seconds_to_answer_keys(app: Running, once_drawn: str) -> float:
    """Return the seconds from launch until a text is drawn and two keys have then scrolled."""
    app.until_text(once_drawn)
    app.press(SHIFT_TAB + PAGE_DOWN)
    return app.until_text("Part 2 sends") - app.started


def launch(design: Design = LONG_SPEC) -> None:
    """Measure the start of a new review, whose reviewer has yet to say anything."""
    paths = {"500 lines": spec_file(500), design.name: design.write()}
    empty = []
    to_text = defaultdict(list)
    to_keys = defaultdict(list)
    to_review = defaultdict(list)
    for _ in range(LAUNCHES):
        empty.append(empty_launch())
        for size, path in paths.items():
            with Running(*APP, path, "--fresh", "--reviewer", agent("wait")) as app:
                to_text[size].append(app.until_text("Part 0 sends") - app.started)
                to_keys[size].append(seconds_to_answer_keys(app, once_drawn="Summary"))
                to_review[size].append(app.until_text(REVIEW_IS_UP) - app.started)
    for size, text_target, keys_target in (
        ("500 lines", "1.5x", "2x"),
        (design.name, "2x", "2.5x"),
    ):
        what = f"Launch to the spec's text, {size}"
        print_ratio(what, median(to_text[size]), "empty app", median(empty), text_target)
        what = "  and to three panes that have answered keys"
        print_ratio(what, median(to_keys[size]), "empty app", median(empty), keys_target)
        what = "  and to the review running in them"
        print_ratio(what, median(to_review[size]), "empty app", median(empty))


def reopen(design: Design = LONG_SPEC) -> None:
    """Measure the opening of the long review, until its points are drawn and keys are answered."""
    review = long_review(design)
    empty = []
    ours = []
    for _ in range(LAUNCHES):
        empty.append(empty_launch())
        with Running(*APP, "open", review) as app:
            ours.append(seconds_to_answer_keys(app, once_drawn=REVIEW_IS_UP))
    print_ratio(
        "Open the long review, with its points on show",
        median(ours),
        "empty app",
        median(empty),
        "3x",
    )


def seconds_to_last_row(app: Running) -> float:
    """Return the seconds from launch until the End key reaches the home screen's last review."""
    app.until_text("5 points")
    for _ in range(500):
        # The review that the others were copied from is the oldest, and so the last.
        if b"spec-500-" in app.seen:
            return time.perf_counter() - app.started
        app.send(END)
        app.drain(0.02)
    raise TimeoutError(app.seen[-2000:].decode(errors="replace"))


def home() -> None:
    """Measure the home screen, until its last row can be reached."""
    homes = {count: home_with_reviews(count) for count in (1, 300)}
    times = defaultdict(list)
    for _ in range(LAUNCHES):
        for count, folder in homes.items():
            with Running(*APP, home=folder) as app:
                times[count].append(seconds_to_last_row(app))
    print_ratio("The home screen, 300 reviews", median(times[300]), "one", median(times[1]), "2x")


def scrub(design: Design = LONG_SPEC) -> None:
    """Measure stepping through the long review, and then its memory and its idle CPU."""
    idle_seconds = 15
    with Running(*APP, "open", long_review(design)) as app:
        app.until_text(REVIEW_IS_UP)
        app.until_quiet(1.5)
        times = [app.seconds_to_paint(key) for key in "[" * 100 + "]" * 100]
        megabytes = app.peak_megabytes()
        app.until_quiet(1)
        before = app.cpu_seconds()
        app.drain(idle_seconds)
        idle = (app.cpu_seconds() - before) / idle_seconds
    bare = percentile(bare_repaints(), 95)
    print_ratio("Scrub one step, p95", percentile(times, 95), "bare repaint, p95", bare, "3x")
    print(f"Peak memory after all that scrubbing: {megabytes:.0f} MB, target 150")
    print(f"Idle: {idle:.2%} of a core, target under 1%")


def jump(design: Design = LONG_SPEC) -> None:
    """Measure jumps to random steps of the long review, for which nothing has been prepared."""
    with Running("-m", "benchmarks.jumping", "open", long_review(design)) as app:
        app.until_text(REVIEW_IS_UP)
        app.until_quiet(1.5)
        times = [app.seconds_to_paint(F12) for _ in range(100)]
    bare = percentile(bare_repaints(), 95)
    print_ratio("Jump to any step, p95", percentile(times, 95), "bare repaint, p95", bare, "4x")


def times_to_show(kind: str, versions: int) -> list[float]:
    """Return how long a baseline app takes to show each of several versions of a spec."""
    times = []
    with baseline(kind) as app:
        app.until_text("READY")
        for _ in range(versions):
            app.until_quiet(1)
            pressed = app.press("x")
            times.append(app.until_text("DONE") - pressed)
    return times


def swap() -> None:
    """Measure the Spec pane against Textual's own Markdown widget."""
    our_load, *our_swaps = times_to_show("pane", 8)
    stock_load, stock_swap = times_to_show("stock", 2)
    print_ratio("Load a 2,000-line spec", our_load, "stock Markdown", stock_load, "0.02x")
    print_ratio("Swap it for another", median(our_swaps), "stock Markdown", stock_swap, "0.02x")


def streaming(review: str) -> Running:
    """Resume a review with an agent that streams for ever, and wait until that has settled."""
    app = Running(*APP, "resume", review, "--reviewer", agent("stream"), "--rounds", 99)
    app.until_text("w59")
    app.drain(4)
    return app


def tokens() -> None:
    """Measure whether a streamed token costs more after a long debate."""
    seconds = 8
    reviews = {entries: long_debate(entries) for entries in (200, 20_000)}
    costs = defaultdict(list)
    for _ in range(3):
        for entries, review in reviews.items():
            with streaming(review) as app:
                before = app.cpu_seconds()
                app.drain(seconds)
                costs[entries].append((app.cpu_seconds() - before) / (seconds * TOKENS_A_SECOND))
    what = "CPU per streamed token, 20,000 entries"
    print_ratio(what, median(costs[20_000]), "200 entries", median(costs[200]), "1.2x")


def keys(design: Design = LONG_SPEC) -> None:
    """Measure how soon a key scrolls the long review while a reply streams."""
    fork = drafthouse("fork", long_review(design), "--round", 50).output.strip()
    times = []
    with streaming(fork) as app:
        app.press(SHIFT_TAB)
        for number in range(300):
            # Out of step with the stream's own rhythm.
            app.drain(0.08 + number % 7 / 100)
            pressed = app.press(PAGE_DOWN)
            times.append(app.until(SPEC_PAINTED.search) - pressed)
    bare = percentile(bare_repaints(), 99)
    what = "Key to paint while streaming, p99"
    print_ratio(what, percentile(times, 99), "bare repaint, p99", bare, "5x")


def follow(design: Design = LONG_SPEC) -> None:
    """Measure a key, the CPU and the memory while the spec follows 200 fixes as they stream."""
    debate = (200, 1, design.fix_spacing)
    flags = ("--reviewer", agent(*debate), "--rounds", 0, "--fresh", "--json")
    review = drafthouse(design.write(), *flags).report["id"]
    slow_agent = agent("slowly", *debate)
    times = []
    with Running(*APP, "resume", review, "--reviewer", slow_agent, "--rounds", 1) as app:
        app.until_text(IS_FOLLOWING)
        started = time.perf_counter()
        cpu_before = app.cpu_seconds()
        for number in range(200):
            app.drain(0.06 + number % 7 / 100)
            # Scrolling would stop the following. A pause does not, and the turn goes on.
            pressed = app.press(" ")
            times.append(app.until_text("pause" if number % 2 else "go on") - pressed)
        busy = (app.cpu_seconds() - cpu_before) / (time.perf_counter() - started)
        app.until_text(IS_FOLLOWING)
        megabytes = app.peak_megabytes()
    bare = percentile(bare_repaints(), 99)
    what = "Key to paint while following, p99"
    print_ratio(what, percentile(times, 99), "bare repaint, p99", bare, "5x")
    print(f"While following: {busy:.0%} of a core, and {megabytes:.0f} MB, target 150")


def next_document(design: Design) -> None:
    """Measure going round the documents of the long review, twice."""
    with Running(*APP, "open", long_review(design)) as app:
        app.until_text(REVIEW_IS_UP)
        app.until_quiet(1.5)
        times = [app.seconds_to_paint("L") for _ in range(100)]
    bare = percentile(bare_repaints(), 95)
    what = "Go to the next document, p95"
    print_ratio(what, percentile(times, 95), "bare repaint, p95", bare, "4x")


def documents() -> None:
    """Measure a design of many files, with points and fixes from the first to the last."""
    print(f"With {FIFTY_FILES.name}:")
    for measure in (launch, reopen, scrub, jump, next_document, keys, follow):
        measure(FIFTY_FILES)


def rst() -> None:
    """Measure a long spec in reStructuredText, whose blocks docutils reads."""
    print(f"With {LONG_RST.name}:")
    for measure in (launch, scrub, jump):
        measure(LONG_RST)


if __name__ == "__main__":
    run_measures(launch, reopen, home, scrub, jump, swap, tokens, keys, follow, documents, rst)
