"""Runs `drafthouse hook`, whose stdout and exit code are read by a coding agent."""

import io
import json
import sys
from argparse import Namespace
from collections.abc import Sequence
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

from drafthouse_tui.cli.arguments import parse_arguments
from drafthouse_tui.errors import InputError
from drafthouse_tui.interop.hosts.hook import answer_hook
from drafthouse_tui.interop.hosts.known import HOSTS
from drafthouse_tui.interop.hosts.notes import Note

NOT_RUN_BY_A_HOST = 1
"""A host shows this as a failure of the hook, where it would take 2 as a refusal of the plan."""


def hook(argv: Sequence[str]) -> int:
    """Answer the event on stdin, even if the command line is wrong."""
    if "--help" in argv or "-h" in argv:
        parse_arguments(["hook", "--help"])
    host = next((HOSTS[word] for word in argv if word in HOSTS), None)
    if host is None or sys.stdin is None or sys.stdin.isatty():
        print(
            f"drafthouse: no plan was reviewed. A coding agent runs 'hook {'|'.join(HOSTS)}' with "
            "an event on stdin. To set that up: drafthouse setup claude --hook",
            file=sys.stderr,
        )
        return NOT_RUN_BY_A_HOST
    with redirect_stdout(sys.stderr):
        answer = answer_hook(host, sys.stdin.buffer.read(), lambda plan: _review(plan, argv))
    print(json.dumps(answer))
    return 0


def _review(plan: Path, argv: Sequence[str]) -> Note:
    # Codex runs the hook after every turn, so the engine is loaded only once there is a plan.
    from drafthouse_tui.cli.headless import run_headless
    from drafthouse_tui.config.flags import Flags
    from drafthouse_tui.interop.hosts.reviewing import review_plan

    arguments = _parsed(argv)
    reviewers = [arguments.reviewer] if arguments.reviewer else []
    return review_plan(plan, Flags(reviewer=reviewers, budget=arguments.budget), run_headless)


def _parsed(argv: Sequence[str]) -> Namespace:
    """Return the flags, or raise `InputError` with what argparse would have printed."""
    printed = io.StringIO()
    try:
        with redirect_stderr(printed):
            return parse_arguments(argv)
    except SystemExit:
        _, _, fault = printed.getvalue().strip().partition("error: ")
        raise InputError(
            f"The hook's command is wrong: {fault}. Run 'drafthouse setup' again."
        ) from None
