"""Runs the benchmark: `python -m benchmarks.quality --agent AGENT --grader AGENT --out DIR`."""

import argparse
import sys
from pathlib import Path

from benchmarks.quality.cases import BUNDLED_CASES, Case, load_cases
from benchmarks.quality.folder import AGENT_FILE, claim, write_whole
from benchmarks.quality.reasons import render_reasons
from benchmarks.quality.runner import Plan, run_case
from benchmarks.quality.tables import render_tables
from drafthouse_tui.agents.registry import open_backend
from drafthouse_tui.config.files import load_config
from drafthouse_tui.debate.vocabulary import RULES_ACTOR
from drafthouse_tui.errors import DraftHouseError, InputError

EXIT_MISSING = 1
EXIT_BAD_INPUT = 2
EXIT_INTERRUPTED = 130


def main() -> int:
    """Run the benchmark, and return the exit code."""
    arguments = _parser().parse_args()
    try:
        cases = load_cases(arguments.cases, arguments.case)
        plan = _plan(arguments)
        claim(plan.out, plan.agent)
        return _run(plan, cases)
    except (DraftHouseError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return EXIT_BAD_INPUT
    except KeyboardInterrupt:
        print("Interrupted. Run the same command to go on.", file=sys.stderr)
        return EXIT_INTERRUPTED


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.quality",
        description=(
            "Compare DraftHouse's reviews with a one-line chat. "
            "Run it again to go on where it stopped."
        ),
    )
    parser.add_argument(
        "cases",
        metavar="CASES",
        nargs="?",
        type=Path,
        default=BUNDLED_CASES,
        help=(
            "a folder of cases, each a folder with spec.* and key.json (default: the bundled ones)"
        ),
    )
    parser.add_argument(
        "--agent", required=True, help="reviews, fixes and chats; any name that --reviewer takes"
    )
    parser.add_argument(
        "--grader", required=True, metavar="AGENT", help="grades the findings and the fixes"
    )
    parser.add_argument(
        "--out", required=True, metavar="DIR", type=Path, help="keeps every call and review"
    )
    parser.add_argument(
        "--thorough", action="store_true", help="add a row for the findings of a --thorough review"
    )
    parser.add_argument(
        "--rounds", metavar="N", type=int, help="implementer turns (default: as for a review)"
    )
    parser.add_argument(
        "--base-url", metavar="URL", help="the server of the agent, the grader or both"
    )
    parser.add_argument(
        "--case", metavar="NAME", action="append", default=[], help="run only this case; may repeat"
    )
    return parser


def _plan(arguments: argparse.Namespace) -> Plan:
    if arguments.rounds is not None and arguments.rounds < 0:
        raise InputError("--rounds must be 0 or more.")
    config = load_config()
    agent, grader = config.catalog.resolve([arguments.agent, arguments.grader], arguments.base_url)
    if grader.backend == RULES_ACTOR:
        raise InputError(
            "--grader needs a model, and the built-in rules have none. Name another agent."
        )
    if not (arguments.out / AGENT_FILE).exists():
        # An agent that cannot work must not claim the folder.
        # Once it is claimed, kept results can be read with no key.
        open_backend(agent)
        open_backend(grader)
    agent_flags = [f"--reviewer={arguments.agent}", f"--implementer={arguments.agent}"]
    if arguments.base_url and agent.base_url:
        agent_flags.append(f"--base-url={agent.base_url}")
    return Plan(
        out=arguments.out,
        config=config,
        agent=agent,
        agent_flags=agent_flags,
        grader=grader,
        rounds=arguments.rounds,
        thorough=arguments.thorough,
    )


def _run(plan: Plan, cases: list[Case]) -> int:
    tables_file = plan.out / "tables.md"
    reasons_file = plan.out / "reasons.md"
    # An earlier run's report must not pass for this one's.
    tables_file.unlink(missing_ok=True)
    reasons_file.unlink(missing_ok=True)

    missing: list[str] = []
    results = []
    for case in cases:
        result = run_case(plan, case, missing)
        if result is not None:
            results.append(result)
    if missing:
        print("\nNo tables yet. Run the same command to go on. Still missing:", file=sys.stderr)
        for line in missing:
            print(f"- {line}", file=sys.stderr)
        return EXIT_MISSING

    tables = render_tables(plan, results)
    write_whole(tables_file, tables)
    write_whole(reasons_file, render_reasons(results))
    print(tables, end="")
    print(f"The grader's reasons are in {reasons_file}.", file=sys.stderr)
    return 0


if __name__ == "__main__":
    sys.exit(main())
