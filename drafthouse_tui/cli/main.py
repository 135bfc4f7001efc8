"""Runs one command, and turns every way of ending into a message and an exit code."""

import io
import logging
import os
import sys
import tempfile
import traceback
from argparse import Namespace
from collections.abc import Callable, Sequence
from contextlib import suppress

from drafthouse_tui.agents.secrets import Redactor
from drafthouse_tui.cli.arguments import build_parser, parse_arguments
from drafthouse_tui.errors import DraftHouseError, InputError
from drafthouse_tui.text import one_line, visible

BAD_INPUT = 2
INTERNAL_ERROR = 4
INTERRUPTED = 130
PIPE_CLOSED = 141

_Command = Callable[[Namespace], int]
"""Takes the parsed arguments, and returns the exit code."""

_FLAGS_THAT_PRINT = ("headless", "json", "estimate")
_LONGEST_ERROR = 200


def main(argv: Sequence[str] | None = None) -> int:
    """Run the `drafthouse` command line, and return its exit code."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # A library's log line would land on top of the screen, and may hold a request's headers.
    logging.lastResort = logging.NullHandler()
    try:
        code = _run(sys.argv[1:] if argv is None else argv)
        sys.stdout.flush()
    except DraftHouseError as error:
        print(f"drafthouse: {visible(Redactor().clean(str(error)))}", file=sys.stderr)
        return BAD_INPUT if isinstance(error, InputError) else INTERNAL_ERROR
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        # Otherwise Python complains again when it flushes stdout on the way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except Exception as error:
        _report_internal_error(error)
        return INTERNAL_ERROR
    return code


def _run(argv: Sequence[str]) -> int:
    # Each import waits until it is needed, so that --help and the first frame are quick.
    if argv and argv[0] == "hook":
        from drafthouse_tui.cli.plan_hook import hook

        # It parses its own flags, since a host would take the exit code of bad usage for a veto.
        return hook(argv)
    arguments = parse_arguments(argv)
    from drafthouse_tui.cli.on_screen import has_terminal, launch_request_from, show_on_screen
    from drafthouse_tui.engine.start.requests import WatchWorkspace

    request = launch_request_from(arguments)
    has_a_screen = request is not None or arguments.command is None
    prints = any(vars(arguments).get(flag) for flag in _FLAGS_THAT_PRINT)
    if has_a_screen and has_terminal() and not prints:
        return show_on_screen(request)
    if arguments.command is None:
        build_parser().print_help()
        return 0
    if request and not isinstance(request, WatchWorkspace):
        from drafthouse_tui.cli import running

        return running.run(request, arguments)
    return _find_command(arguments.command)(arguments)


def _find_command(name: str) -> _Command:
    """Return the function of a command that opens no screen, and import no more than it needs."""
    for load_table in (_listing_commands, _looking_commands):
        if command := load_table().get(name):
            return command
    return _engine_commands()[name]


def _listing_commands() -> dict[str, _Command]:
    """Return the commands that need not load any review."""
    from drafthouse_tui.cli import listing

    return {"list": listing.list_reviews}


def _looking_commands() -> dict[str, _Command]:
    """Return the commands that can be imported without the engine."""
    from drafthouse_tui.cli import completion, deleting, sharing, stored

    return {
        "show": stored.show,
        "verify": stored.verify,
        "evidence": stored.evidence,
        "delete": deleting.delete,
        "export": sharing.export,
        "watch": sharing.watch,
        "mcp": sharing.mcp,
        "completion": completion.completion,
    }


def _engine_commands() -> dict[str, _Command]:
    """Return the commands that import the engine or the agents."""
    from drafthouse_tui.cli import acting, doctor, host_setup, posting

    return {
        "decide": acting.decide,
        "fork": acting.fork,
        "apply": acting.apply,
        "post": posting.post,
        "doctor": doctor.doctor,
        "setup": host_setup.setup,
    }


def _report_internal_error(error: Exception) -> None:
    """Print one line about a bug, and keep its traceback in a file, with no secrets in either."""
    clean = Redactor().clean
    summary = one_line(clean(str(error)), _LONGEST_ERROR)
    details = visible(clean("".join(traceback.format_exception(error))))
    message = f"drafthouse: internal error ({type(error).__name__}: {summary})."
    with suppress(OSError):
        with tempfile.NamedTemporaryFile(
            "w", prefix="drafthouse-error-", suffix=".log", delete=False
        ) as log:
            log.write(details)
        message += f" The details are in {log.name}."
    message += " Every finished turn is saved: 'drafthouse resume last' goes on."
    print(message, file=sys.stderr)
