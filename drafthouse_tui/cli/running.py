"""`review`, `resume` and `demo`, with no screen."""

from argparse import Namespace
from contextlib import closing

from drafthouse_tui.cli.headless import run_headless
from drafthouse_tui.cli.output import print_json, print_result
from drafthouse_tui.config.files import load_config
from drafthouse_tui.debate.outcome import standing
from drafthouse_tui.debate.vocabulary import Outcome
from drafthouse_tui.engine.start import starting
from drafthouse_tui.engine.start.requests import LaunchRequest, OpenReview, StartReview
from drafthouse_tui.errors import InputError
from drafthouse_tui.interop.report import report
from drafthouse_tui.text import one_line

_EXIT_CODES = {
    Outcome.CLEAN: 0,
    Outcome.UNRESOLVED: 1,
    Outcome.NEEDS_HUMAN: 3,
    Outcome.INCOMPLETE: 4,
}


def run(request: LaunchRequest, arguments: Namespace) -> int:
    config = load_config()
    as_json = getattr(arguments, "json", False)
    if isinstance(request, OpenReview) and request.resume_with is None:
        raise InputError(
            f"'open' needs a terminal. To print the review instead: drafthouse show {request.folder.name}"
        )
    if isinstance(request, StartReview) and arguments.estimate:
        if as_json:
            raise InputError("--estimate prints sentences, not JSON. Leave out --json.")
        notes = starting.plan(request, config).notes
        print(
            "\n".join(map(one_line, notes))
            or "The built-in rules send the spec nowhere, and cost nothing."
        )
        return 0
    opened = starting.prepare(request, config)
    with closing(opened.record) as record:
        finished = run_headless(record, opened.notes, config.hook)
        if as_json:
            print_json(report(record, record.steps[-1]))
        else:
            print_result(record)
    if not finished:
        raise KeyboardInterrupt
    return 0 if arguments.command == "demo" else _EXIT_CODES[standing(record.state).outcome]
