"""The entry point: it runs one command, and turns every way of ending into a message and an exit code."""

import io
import logging
import os
import sys
import tempfile
import traceback
from collections.abc import Sequence

from drafthouse_tui.agents.secrets import Redactor
from drafthouse_tui.cli.arguments import build_parser, parse_arguments
from drafthouse_tui.errors import DraftHouseError, InputError
from drafthouse_tui.text import one_line, visible

BAD_INPUT = 2
INTERNAL_ERROR = 4
INTERRUPTED = 130
PIPE_CLOSED = 141


def main(argv: Sequence[str] | None = None) -> int:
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
    arguments = parse_arguments(argv)
    from drafthouse_tui.cli.on_screen import has_terminal, launch_request_from, show_on_screen
    from drafthouse_tui.engine.start.requests import WatchWorkspace

    request = launch_request_from(arguments)
    prints = any(getattr(arguments, flag, False) for flag in ("headless", "json", "estimate"))
    if (request or arguments.command is None) and has_terminal() and not prints:
        return show_on_screen(request)
    if arguments.command is None:
        build_parser().print_help()
        return 0
    from drafthouse_tui.cli import completion, doctor, running, sharing, stored

    if request and not isinstance(request, WatchWorkspace):
        return running.run(request, arguments)
    commands = {
        "list": stored.list_reviews,
        "show": stored.show,
        "decide": stored.decide,
        "fork": stored.fork,
        "verify": stored.verify,
        "apply": sharing.apply,
        "export": sharing.export,
        "watch": sharing.watch,
        "mcp": sharing.mcp,
        "completion": completion.completion,
        "evidence": stored.evidence,
        "doctor": doctor.doctor,
    }
    return commands[arguments.command](arguments)


def _report_internal_error(error: Exception) -> None:
    clean = Redactor().clean
    message = (
        f"drafthouse: internal error ({type(error).__name__}: {one_line(clean(str(error)), 200)})."
    )
    try:
        with tempfile.NamedTemporaryFile(
            "w", prefix="drafthouse-error-", suffix=".log", delete=False
        ) as log:
            log.write(visible(clean("".join(traceback.format_exception(error)))))
        message += f" The details are in {log.name}."
    except OSError:
        pass
    print(
        f"{message} Every finished turn is saved: 'drafthouse resume last' goes on.",
        file=sys.stderr,
    )
