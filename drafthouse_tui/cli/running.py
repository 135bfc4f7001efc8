"""The commands that can call agents: `review`, `resume` and `open`."""

import sys
from argparse import Namespace
from contextlib import closing

from drafthouse_tui.agents.router import open_backend, resolve_agents
from drafthouse_tui.cli.headless import run_headless
from drafthouse_tui.cli.output import print_json, print_result
from drafthouse_tui.debate.routing import standing
from drafthouse_tui.debate.vocabulary import RULES_ACTOR, Outcome, Priority, Role
from drafthouse_tui.engine.record import Record
from drafthouse_tui.engine.report import report
from drafthouse_tui.engine.runner import Mode
from drafthouse_tui.errors import InputError
from drafthouse_tui.protocol.moves import ReplyFormat
from drafthouse_tui.store.catalog import find_review
from drafthouse_tui.store.lock import ReviewBusyError
from drafthouse_tui.store.manifest import Setup

_EXIT_CODES = {Outcome.CLEAN: 0, Outcome.UNRESOLVED: 1, Outcome.NEEDS_HUMAN: 3, Outcome.INCOMPLETE: 4}


def review(arguments: Namespace) -> int:
    with closing(Record.create(arguments.spec, _setup(arguments, None))) as record:
        return _run(record, arguments)


def resume(arguments: Namespace) -> int:
    with closing(Record.open(find_review(arguments.id), write=True)) as record:
        record.change_setup(_setup(arguments, record.manifest.setup))
        return _run(record, arguments)


def open_review(arguments: Namespace) -> int:
    folder = find_review(arguments.id)
    if not _has_terminal():
        raise InputError(f"'open' needs a terminal. To print the review instead: drafthouse show {folder.name}")
    try:
        record = Record.open(folder, write=True)
    except ReviewBusyError:
        record = Record.open(folder, write=False)
    with closing(record):
        return _show_on_screen(record, Mode.HELD)


def _setup(arguments: Namespace, stored: Setup | None) -> Setup:
    """The flags, over what the review already has. Every agent is checked before anything is written."""
    if len(arguments.reviewer) > 1:
        raise InputError("A review has one reviewer. Give --reviewer once.")
    names = {"reviewer": next(iter(arguments.reviewer), None), "implementer": arguments.implementer}
    if stored is None and names["reviewer"] is None:
        names["reviewer"] = RULES_ACTOR
    named = {seat: name for seat, name in names.items() if name is not None}
    if arguments.reply_format and not named:
        raise InputError("--reply-format is for an agent named beside it. Add --reviewer or --implementer.")
    form = ReplyFormat(arguments.reply_format) if arguments.reply_format else None
    agents = dict(zip(named, resolve_agents(list(named.values()), arguments.base_url, form), strict=True))
    base = stored or Setup(reviewers=(agents["reviewer"],))
    setup = Setup(
        reviewers=(agents["reviewer"],) if "reviewer" in agents else base.reviewers,
        implementer=agents.get("implementer", base.implementer),
        rounds=base.rounds if arguments.rounds is None else arguments.rounds,
        fail_on=Priority(arguments.fail_on.upper()) if arguments.fail_on else base.fail_on,
    )
    for agent in (*setup.reviewers, setup.agent_for(Role.IMPLEMENTER)):
        open_backend(agent)
    return setup


def _run(record: Record, arguments: Namespace) -> int:
    if _has_terminal() and not (arguments.headless or arguments.json):
        return _show_on_screen(record, Mode.RUNNING)
    finished = run_headless(record)
    if arguments.json:
        print_json(report(record, record.steps[-1]))
    else:
        print_result(record)
    if not finished:
        raise KeyboardInterrupt
    return _EXIT_CODES[standing(record.state).outcome]


def _show_on_screen(record: Record, mode: Mode) -> int:
    from drafthouse_tui.tui.app import run_app

    run_app(record, mode)
    print_result(record)
    return 0


def _has_terminal() -> bool:
    return all(stream is not None and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr))
