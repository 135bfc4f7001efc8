"""Runs the commands that only look: `show`, `verify` and `evidence`."""

import sys
from argparse import Namespace
from pathlib import Path

from drafthouse_tui.audit.verify import verify as verify_record
from drafthouse_tui.cli.output import print_json
from drafthouse_tui.files.original import read_original
from drafthouse_tui.git.commands import require_git
from drafthouse_tui.spec.blocks import Syntax
from drafthouse_tui.spec.document import Document, read_document
from drafthouse_tui.spec.evidence import check_evidence
from drafthouse_tui.store.catalog import find_review
from drafthouse_tui.store.history import last_step_of_round
from drafthouse_tui.store.intent import unfinished_write_warning
from drafthouse_tui.store.source import open_source
from drafthouse_tui.text import count, one_line
from drafthouse_tui.views.markdown import render_summary


def show(arguments: Namespace) -> int:
    """Print a review's summary or its JSON, as it stands or as it stood after a round."""
    with open_source(find_review(arguments.id)) as source:
        step = source.steps[-1]
        if arguments.round is not None:
            step = last_step_of_round(source.steps, arguments.round)
        if warning := unfinished_write_warning(source.folder):
            print(one_line(warning), file=sys.stderr)
        if arguments.json:
            from drafthouse_tui.interop.report import report

            print_json(report(source, step))
        else:
            print(render_summary(step.state), end="")
    return 0


def verify(arguments: Namespace) -> int:
    """Check that a review's record has not been altered, and return 1 if anything is wrong."""
    require_git()
    result = verify_record(find_review(arguments.id))
    commits = count(result.commits, "commit")
    if altered := result.first_altered:
        print(
            f"Altered at commit {altered.sha[:12]} ({one_line(altered.subject)}). "
            f"Intact before it: {commits}."
        )
    elif result.problems:
        print(
            "The commits are intact, and DraftHouse reads only those. "
            f"To restore the files, which drops any edit of yours there: {result.remedy}"
        )
    else:
        calls = count(result.calls, "call")
        verdicts = count(result.verdicts, "evidence verdict")
        print(f"Intact: {commits}, {calls}, {verdicts}. The last commit is {result.tip}.")
    for problem in result.problems:
        print(f"  {one_line(problem)}")
    return 1 if result.problems else 0


def evidence(arguments: Namespace) -> int:
    """Print whether each of some sections differs between two versions of a file."""
    # A saved copy such as design.rst.orig has lost the extension that tells its markup.
    syntax = Syntax.of(arguments.old.name)
    if syntax is Syntax.MARKDOWN or not arguments.old.suffix:
        syntax = Syntax.of(arguments.new.name)
    before = _read_version(arguments.old, syntax)
    after = _read_version(arguments.new, syntax)
    rows = [
        {"location": location, "verdict": check_evidence(before, after, location)}
        for location in arguments.locations
    ]
    if arguments.json:
        print_json(rows)
    else:
        print("\n".join(f"{row['verdict']:10} {one_line(row['location'])}" for row in rows))
    return 0


def _read_version(path: Path, syntax: Syntax) -> Document:
    text, original = read_original(path)
    if note := original.encoding_note(str(path)):
        print(one_line(f"{note} If that is wrong, save it as UTF-8."), file=sys.stderr)
    return read_document(text, syntax)
