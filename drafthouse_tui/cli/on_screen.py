"""The commands that open the screen. Nothing heavy is imported before the spec is on it."""

import gc
import re
import sys
from argparse import Namespace
from contextlib import suppress
from dataclasses import fields
from pathlib import Path

from drafthouse_tui.config.flags import Flags
from drafthouse_tui.engine.start.requests import (
    LaunchRequest,
    OpenReview,
    StartDemo,
    StartReview,
    WatchWorkspace,
)
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.bundled import bundled
from drafthouse_tui.files.reading import read_bytes
from drafthouse_tui.spec.blocks import Syntax
from drafthouse_tui.spec.decode import MAX_SPEC_BYTES, decode_spec
from drafthouse_tui.spec.document import Document
from drafthouse_tui.store.catalog import find_review

_PREVIEW = re.compile(r"(?:[^\n]{0,2000}\n?){1,120}")


def launch_request_from(arguments: Namespace) -> LaunchRequest | WatchWorkspace | None:
    """None for a command that runs no review."""
    match arguments.command:
        case "review":
            piped = _read_stdin() if str(arguments.spec) == "-" else None
            return StartReview(
                arguments.spec, _flags(arguments), arguments.fresh, arguments.since, piped
            )
        case "watch":
            return WatchWorkspace(arguments.folder)
        case "resume":
            return OpenReview(find_review(arguments.id), _flags(arguments))
        case "open":
            return OpenReview(find_review(arguments.id))
        case "demo":
            return StartDemo()
    return None


def _read_stdin() -> bytes:
    if sys.stdin is None or sys.stdin.isatty():
        raise InputError(
            "'-' reads the spec from stdin, and nothing is piped in. Name a file instead."
        )
    return sys.stdin.buffer.read(MAX_SPEC_BYTES + 1)


def _flags(arguments: Namespace) -> Flags:
    return Flags(**{field.name: getattr(arguments, field.name) for field in fields(Flags)})


def has_terminal() -> bool:
    return all(
        stream is not None and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr)
    )


def show_on_screen(request: LaunchRequest | WatchWorkspace | None) -> int:
    # Fewer collections than the default, each still too short to be felt, and hardly ever a full one.
    gc.set_threshold(4000, 2, 300)
    preview = _preview(request)
    from drafthouse_tui.tui.app import run_app

    if (record := run_app(request, preview)) and not isinstance(request, WatchWorkspace):
        from drafthouse_tui.cli.output import print_result

        print_result(record)
    return 0


def _preview(request: LaunchRequest | WatchWorkspace | None) -> Document | None:
    """A spec that cannot be read is refused here, before the screen opens."""
    if isinstance(request, StartReview):
        return _top_of(request.spec)
    with suppress(InputError, StopIteration):
        if isinstance(request, OpenReview | WatchWorkspace):
            return _top_of(next(request.folder.glob("spec.*")))
        return _top_of(bundled("examples") / "payments.md") if request else None
    return None


def _top_of(path: Path) -> Document:
    top = _PREVIEW.match(decode_spec(read_bytes(path), str(path)).text)
    return Document(top[0] if top else "", Syntax.of(path.name))
