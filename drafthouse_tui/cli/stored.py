"""The commands that call no agent: `list`, `show`, `decide`, `fork`, `verify` and `evidence`."""

import sys
from argparse import Namespace
from contextlib import closing
from pathlib import Path

from drafthouse_tui.audit.verify import verify as verify_record
from drafthouse_tui.cli.output import next_command, print_json
from drafthouse_tui.debate.outcome import standing
from drafthouse_tui.debate.state import Point
from drafthouse_tui.debate.turn_order import next_turn
from drafthouse_tui.debate.vocabulary import Decision
from drafthouse_tui.engine.actions import person
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.original import read_original
from drafthouse_tui.git.commands import require_git
from drafthouse_tui.interop.report import report
from drafthouse_tui.spec.blocks import Syntax
from drafthouse_tui.spec.document import read_document
from drafthouse_tui.spec.evidence import check_evidence
from drafthouse_tui.store.catalog import all_reviews, find_review
from drafthouse_tui.store.history import last_step_of_round
from drafthouse_tui.store.listing import Unreadable, review_row
from drafthouse_tui.store.record import Record
from drafthouse_tui.text import count, one_line
from drafthouse_tui.views.markdown import render_summary
from drafthouse_tui.views.wording import describe


def list_reviews(_: Namespace) -> int:
    require_git()
    rows = [_row(folder) for folder in all_reviews()]
    if not rows:
        print("There are no reviews yet. Start one: drafthouse review SPEC", file=sys.stderr)
        return 0
    rows.insert(0, ("ID", "OUTCOME", "ROUND", "POINTS", "FOR YOU", "STARTED", "SPEC"))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print(
            "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
        )
    return 0


def _row(folder: Path) -> tuple[str, ...]:
    if isinstance(review := review_row(folder), Unreadable):
        return (one_line(folder.name), "unreadable", "-", "-", "-", "-", one_line(review.problem))
    outcome = review.outcome + " (in use)" * review.in_use
    counts = map(str, (review.round, review.points, review.for_you))
    return (
        one_line(folder.name),
        outcome,
        *counts,
        f"{review.started:%Y-%m-%d %H:%M}",
        one_line(review.spec_name),
    )


def show(arguments: Namespace) -> int:
    record = Record.open(find_review(arguments.id), write=False)
    step = (
        record.steps[-1]
        if arguments.round is None
        else last_step_of_round(record.steps, arguments.round)
    )
    if arguments.json:
        print_json(report(record, step))
    else:
        print(render_summary(step.state), end="")
    return 0


def decide(arguments: Namespace) -> int:
    with closing(Record.open(find_review(arguments.id), write=True)) as record:
        point = person.find_point(record.state, arguments.point)
        if arguments.confirm:
            step = person.confirm(record, point.id)
        else:
            step = person.rule(record, [point.id], *_ruling(arguments, point))
    ruling = describe(step.entries[0])
    print(one_line(f"{point.id} {ruling.verb}. {ruling.body}"))
    for _, choice in ruling.facts:
        print(f"  {one_line(choice)}")
    command = next_command(step.state, record.folder.name)
    print(f"Next: {command}" if command else f"The review is now {standing(step.state).outcome}.")
    return 0


def _ruling(arguments: Namespace, point: Point) -> tuple[Decision, str]:
    if arguments.option is not None:
        return Decision.FIX, person.option_text(point, arguments.option)
    if arguments.fix is not None:
        if not arguments.fix.strip():
            raise InputError("--fix needs words that tell the implementer what to do.")
        return Decision.FIX, arguments.fix
    return (
        (Decision.DEFER, arguments.defer)
        if arguments.dismiss is None
        else (Decision.DISMISS, arguments.dismiss)
    )


def fork(arguments: Namespace) -> int:
    record = Record.open(find_review(arguments.id), write=False)
    with closing(record.fork(last_step_of_round(record.steps, arguments.round))) as forked:
        print(forked.folder.name)
        print(
            f"Next: drafthouse {'resume' if next_turn(forked.state) else 'open'} {forked.folder.name}",
            file=sys.stderr,
        )
    return 0


def verify(arguments: Namespace) -> int:
    require_git()
    folder = find_review(arguments.id)
    result = verify_record(folder)
    if commit := result.first_altered:
        print(
            f"Altered at commit {commit.sha[:12]} ({one_line(commit.subject)}). "
            f"Intact before it: {count(result.commits, 'commit')}."
        )
    elif result.problems:
        print(
            "The commits are intact, and DraftHouse reads only those. "
            f"To restore the files, which drops any edit of yours there: {result.remedy}"
        )
    else:
        checked = (
            count(result.commits, "commit"),
            count(result.calls, "call"),
            count(result.verdicts, "evidence verdict"),
        )
        print(f"Intact: {', '.join(checked)}. The last commit is {result.tip}.")
    for problem in result.problems:
        print(f"  {one_line(problem)}")
    return 1 if result.problems else 0


def evidence(arguments: Namespace) -> int:
    paths = (arguments.old, arguments.new)
    # A saved copy such as design.rst.orig has lost the extension that tells its markup.
    syntax = next(
        (found for path in paths if (found := Syntax.of(path.name)) is not Syntax.MARKDOWN),
        Syntax.MARKDOWN,
    )
    before, after = (read_document(read_original(path)[0], syntax) for path in paths)
    rows = [
        {"location": location, "verdict": check_evidence(before, after, location)}
        for location in arguments.locations
    ]
    if arguments.json:
        print_json(rows)
    else:
        print("\n".join(f"{row['verdict']:10} {one_line(row['location'])}" for row in rows))
    return 0
