"""The commands that can call agents: `review`, `resume` and `open`."""

import sys
from argparse import Namespace
from contextlib import closing
from dataclasses import fields, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from drafthouse_tui.cli.headless import run_headless
from drafthouse_tui.cli.output import print_json, print_result
from drafthouse_tui.debate.routing import standing
from drafthouse_tui.debate.vocabulary import RULES_ACTOR, Outcome
from drafthouse_tui.engine.outlook import outlook
from drafthouse_tui.engine.record import Record
from drafthouse_tui.engine.report import report
from drafthouse_tui.engine.runner import Mode
from drafthouse_tui.engine.settings import Flags, plan_resume, plan_review
from drafthouse_tui.errors import InputError
from drafthouse_tui.spec.text import one_line
from drafthouse_tui.store.catalog import find_review
from drafthouse_tui.store.config import Config, load_config, remember_reviewer
from drafthouse_tui.store.git import require_git
from drafthouse_tui.store.lock import ReviewBusyError
from drafthouse_tui.store.original import read_original

if TYPE_CHECKING:
    from drafthouse_tui.tui.screens.picker import Offer

_EXIT_CODES = {Outcome.CLEAN: 0, Outcome.UNRESOLVED: 1, Outcome.NEEDS_HUMAN: 3, Outcome.INCOMPLETE: 4}


def review(arguments: Namespace) -> int:
    """Everything that can be wrong is found before anything is written."""
    path, flags, config = arguments.spec, _flags(arguments), load_config()
    spec, _ = read_original(path)
    require_git()
    if arguments.estimate and arguments.json:
        raise InputError("--estimate prints sentences, not JSON. Leave out --json.")
    planned = plan_review(path, flags, config)
    nobody_named = not (flags.reviewer or flags.implementer or config.reviewer or config.implementer)
    picked = None
    if nobody_named and _on_screen(arguments) and not arguments.estimate:
        from drafthouse_tui.tui.app import pick_agent

        if (picked := pick_agent(path.name, partial(_offers, path, spec, flags, config))) is None:
            return 0
        planned = plan_review(path, replace(flags, reviewer=picked.name), config)
    notes = planned.notes + outlook(planned.setup, spec).lines
    if arguments.estimate:
        print("\n".join(map(one_line, notes)) or "The built-in rules send the spec nowhere, and cost nothing.")
        return 0
    if picked and picked.remember:
        remember_reviewer(picked.name)
    with closing(Record.create(path, planned.setup)) as record:
        return _run(record, arguments, notes)


def resume(arguments: Namespace) -> int:
    with closing(Record.open(find_review(arguments.id), write=True)) as record:
        setup = plan_resume(record.manifest.setup, _flags(arguments), load_config()).setup
        notes = outlook(setup, record.spec_at(record.steps[-1]), record.state.implementer_turns).lines
        record.change_setup(setup)
        return _run(record, arguments, notes)


def open_review(arguments: Namespace) -> int:
    folder = find_review(arguments.id)
    if not _has_terminal():
        raise InputError(f"'open' needs a terminal. To print the review instead: drafthouse show {folder.name}")
    try:
        record = Record.open(folder, write=True)
    except ReviewBusyError:
        record = Record.open(folder, write=False)
    with closing(record):
        return _show_on_screen(record, Mode.HELD, [])


def _flags(arguments: Namespace) -> Flags:
    if len(arguments.reviewer) > 1:
        raise InputError("A review has one reviewer. Give --reviewer once.")
    given = {field.name: getattr(arguments, field.name) for field in fields(Flags)}
    return Flags(**given | {"reviewer": next(iter(arguments.reviewer), None)})


def _offers(path: Path, spec: str, flags: Flags, config: Config) -> list["Offer"]:
    from drafthouse_tui.engine.discovery import Found, find_agents
    from drafthouse_tui.tui.screens.picker import Offer

    offers = []
    for agent in find_agents(config.book):
        if isinstance(agent, Found) and agent.name != RULES_ACTOR:
            try:
                lines = outlook(plan_review(path, replace(flags, reviewer=agent.name), config).setup, spec).lines
            except InputError as error:
                lines = [str(error)]
            offers.append(Offer(agent.name, tuple(lines)))
    return offers


def _run(record: Record, arguments: Namespace, notes: list[str]) -> int:
    if _on_screen(arguments):
        return _show_on_screen(record, Mode.RUNNING, notes)
    finished = run_headless(record, notes)
    if arguments.json:
        print_json(report(record, record.steps[-1]))
    else:
        print_result(record)
    if not finished:
        raise KeyboardInterrupt
    return _EXIT_CODES[standing(record.state).outcome]


def _show_on_screen(record: Record, mode: Mode, notes: list[str]) -> int:
    from drafthouse_tui.tui.app import run_app

    run_app(record, mode, notes)
    print_result(record)
    return 0


def _on_screen(arguments: Namespace) -> bool:
    return _has_terminal() and not (arguments.headless or arguments.json)


def _has_terminal() -> bool:
    return all(stream is not None and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr))
