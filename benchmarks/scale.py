"""Measures how the cost of the commands grows with their input, each figure beside its baseline.

A time is the CPU time of the whole command, with that of git and of the agent, which does next to
nothing. Name measures to run only those: python -m benchmarks.scale fixes rounds
"""

import shlex
from collections.abc import Callable
from statistics import median

from benchmarks.generated import LINES_A_SECTION, POINT
from benchmarks.harness import (
    HOME,
    Run,
    agent,
    drafthouse,
    home_with_reviews,
    print_ratio,
    run_measures,
    spec_file,
    whole_review,
)

REPEATS = 3


def usual_cpu(command: Callable[[], Run]) -> float:
    """Return the median CPU time of a few runs."""
    return median(command().cpu_seconds for _ in range(REPEATS))


def verify_last() -> Run:
    """Verify the latest review, and make sure that it is intact."""
    run = drafthouse("verify", "last")
    assert run.output.startswith("Intact"), run.output
    return run


def memory() -> None:
    """Measure the memory for 500 fixes. They take four rounds, since a reply has a limit."""
    running = whole_review(lines=20_000, points_a_round=125, rounds=4, spacing=2)
    verifying = verify_last()
    print(
        f"Peak memory for 20,000 lines with 500 fixes: {running.megabytes:.0f} MB to run, "
        f"{verifying.megabytes:.0f} MB to verify, target 200"
    )


def fixes() -> None:
    """Measure a review, and its verification, at ten times the sections and ten times the fixes."""

    def review(sections: int) -> Run:
        lines = sections * LINES_A_SECTION
        return whole_review(lines=lines, points_a_round=sections // 5, rounds=1, spacing=5)

    small = usual_cpu(lambda: review(100))
    large = usual_cpu(lambda: review(1000))
    print_ratio("A run with 1,000 sections and 200 fixes", large, "100 and 20", small, "5x")
    print_ratio("Verifying it", usual_cpu(verify_last), "running the smaller", small, "5x")


def rounds() -> None:
    """Measure ten times the rounds, on the same spec."""
    few = usual_cpu(lambda: whole_review(lines=5000, points_a_round=3, rounds=8))
    many = usual_cpu(lambda: whole_review(lines=5000, points_a_round=3, rounds=80))
    print_ratio("80 rounds", many, "8 rounds", few, "10x")


def turn() -> None:
    """Measure one turn at ten times the lines, points and rounds."""

    def cpu_per_turn(lines: int, round_count: int) -> float:
        run = whole_review(lines=lines, points_a_round=7, rounds=round_count)
        start_up = drafthouse(spec_file(lines), "--reviewer", agent(), "--estimate")
        return (run.cpu_seconds - start_up.cpu_seconds) / len(run.report["calls"])

    usual = median(cpu_per_turn(500, 3) for _ in range(REPEATS))
    what = "A turn at 5,000 lines, 210 points, 30 rounds"
    print_ratio(what, cpu_per_turn(5000, 30), "500, 21 and 3", usual, "10x")


def listing() -> None:
    """Measure `list` with many reviews."""
    one = home_with_reviews(1)
    many = home_with_reviews(300)
    first = drafthouse("list", home=many)
    assert first.output.count("clean") == 300, first.output
    baseline = usual_cpu(lambda: drafthouse("list", home=one))
    usual = usual_cpu(lambda: drafthouse("list", home=many))
    print_ratio("`list` with 300 reviews", usual, "one", baseline, "2x")
    print_ratio("  the first time, with no row cached", first.cpu_seconds, "one", baseline)


def apply_after_edits(rows: int) -> Run:
    """Apply one fix to a file that ends in a list, of which every other row has since changed."""
    path = spec_file(LINES_A_SECTION)
    top = path.read_text()
    items = [f"- item {number}\n" for number in range(rows)]
    path.write_text(top + "".join(items))
    drafthouse(path, "--reviewer", agent(1, 1), "--fresh")
    items[::2] = [item.replace("item", "Item") for item in items[::2]]
    path.write_text(top + "".join(items))
    run = drafthouse("apply", "last")
    assert "it retries 0 times" in path.read_text(), run.output
    return run


def apply() -> None:
    """Measure `apply` on ten times the rows."""
    small = usual_cpu(lambda: apply_after_edits(1500))
    large = usual_cpu(lambda: apply_after_edits(15_000))
    print_ratio("`apply` to 15,000 rows, half of them edited", large, "1,500", small, "10x")


def read_long_heading(underscores: int) -> Run:
    """Run a review whose one reply ends in a heading with a long run of underscores."""
    reply = HOME / "reply.md"
    reply.write_text(POINT.format(n=0) + f"### a{'_' * underscores}b\n")
    reviewer = "command:" + shlex.join(["cat", str(reply)])
    run = drafthouse(spec_file(500), "--reviewer", reviewer, "--rounds", 0, "--fresh", "--json")
    assert len(run.report["points"]) == 1, run.report["reason"]
    return run


def parser() -> None:
    """Measure the reply parser on ten times the input."""
    small = usual_cpu(lambda: read_long_heading(16_000))
    large = usual_cpu(lambda: read_long_heading(160_000))
    print_ratio("A heading with 160,000 underscores", large, "16,000", small, "10x")


if __name__ == "__main__":
    run_measures(memory, fixes, rounds, turn, listing, apply, parser)
