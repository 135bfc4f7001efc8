"""Runs `review`, `resume` and `demo` when there is no screen."""

from argparse import Namespace
from contextlib import closing

from drafthouse_tui.agents.registry import declaration_of
from drafthouse_tui.cli.headless import run_headless
from drafthouse_tui.cli.output import print_json, print_result
from drafthouse_tui.config.files import Config, load_config
from drafthouse_tui.debate.outcome import outcome_of
from drafthouse_tui.debate.vocabulary import Outcome
from drafthouse_tui.engine.session import Session
from drafthouse_tui.engine.start import starting
from drafthouse_tui.engine.start.requests import LaunchRequest, OpenReview, StartDemo, StartReview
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
    """Run a review until it stops, print the result, and return the outcome's exit code."""
    config = load_config()
    as_json = vars(arguments).get("json", False)
    if isinstance(request, OpenReview) and request.resume_with is None:
        raise InputError(
            "'open' needs a terminal. "
            f"To print the review instead: drafthouse show {request.folder.name}"
        )
    if isinstance(request, StartReview) and arguments.estimate:
        if as_json:
            raise InputError("--estimate prints sentences, not JSON. Leave out --json.")
        _print_estimate(request, config)
        return 0
    with closing(Session.of(starting.prepare(request, config))) as session:
        finished = run_headless(session, config.hook)
        source = session.source
        if as_json:
            print_json(report(source, source.steps[-1]))
        else:
            print_result(source)
    if not finished:
        raise KeyboardInterrupt
    if isinstance(request, StartDemo):
        return 0
    return _EXIT_CODES[outcome_of(source.state)]


def _print_estimate(request: StartReview, config: Config) -> None:
    planned = starting.plan(request, config)
    for note in planned.notes:
        print(one_line(note))
    if not any(declaration_of(agent.backend).sends_spec for agent in planned.setup.agents):
        print("The built-in rules send the spec nowhere, and cost nothing.")
