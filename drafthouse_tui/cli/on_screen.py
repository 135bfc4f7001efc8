"""Runs the commands that open the screen. Nothing heavy is imported before the spec is on it."""

import gc
import os
import shlex
import sys
from argparse import Namespace
from contextlib import closing
from pathlib import Path

from drafthouse_tui.cli.first_frame import preview_for
from drafthouse_tui.config.flags import Flags
from drafthouse_tui.engine.start.requests import (
    LaunchRequest,
    OpenReview,
    Recheck,
    StartDemo,
    StartReview,
    WatchWorkspace,
)
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.review_files import MANIFEST_FILE
from drafthouse_tui.spec.decode import MAX_SPEC_BYTES
from drafthouse_tui.store.catalog import find_review

# Fewer collections than the default, each still too short to be felt, and hardly ever a full one.
_GC_THRESHOLDS = (4000, 2, 300)
# Textual skips a frame after each pause, so at its usual 60 a key could wait 33 ms behind a
# streamed word. It draws only when something has changed, so a still screen costs no more.
_FRAMES_A_SECOND = 240


def launch_request_from(arguments: Namespace) -> LaunchRequest | WatchWorkspace | None:
    """Return the review that a command asks to start or open, or None for any other command."""
    match arguments.command:
        case "review" if arguments.pr is not None:
            return StartReview(
                spec=Path(),
                flags=_flags(arguments),
                fresh=arguments.fresh,
                since=arguments.since,
                encoding=arguments.encoding,
                more=tuple(arguments.specs),
                pull_request=arguments.pr,
            )
        case "review":
            return StartReview(
                spec=arguments.specs[0],
                flags=_flags(arguments),
                fresh=arguments.fresh,
                since=arguments.since,
                piped=_read_stdin() if arguments.specs == [Path("-")] else None,
                encoding=arguments.encoding,
                more=tuple(arguments.specs[1:]),
            )
        case "watch":
            return WatchWorkspace(arguments.folder)
        case "resume":
            return OpenReview(find_review(arguments.id), _flags(arguments))
        case "recheck":
            return Recheck(find_review(arguments.id), _flags(arguments), arguments.at, arguments.to)
        case "open":
            return _open_request(arguments.id)
        case "demo":
            return StartDemo()
    return None


def _open_request(name: str) -> OpenReview:
    """Return the request for `open`. A name is taken as a design only if it is no review's."""
    try:
        return OpenReview(find_review(name))
    except InputError:
        # Unlike pathlib, os.path raises no error for a name that is too long or closed to us.
        if not name or os.path.exists(Path(name, MANIFEST_FILE)):  # noqa: PTH110
            raise
        from drafthouse_tui.engine.start.finding import review_named_by

        if request := review_named_by(name):
            return request
        if os.path.exists(name) or ":" in name:  # noqa: PTH110
            raise InputError(
                f"There is no review of {name}. Start one: drafthouse review {shlex.quote(name)}"
            ) from None
        if "/" in name or "." in name:
            raise InputError(
                f"There is no file called {name}, and no review of one. "
                "See your reviews: drafthouse list"
            ) from None
        raise


def has_terminal() -> bool:
    """Return whether a person is at all three standard streams, so that a screen can open."""
    streams = (sys.stdin, sys.stdout, sys.stderr)
    return all(stream is not None and stream.isatty() for stream in streams)


def show_on_screen(request: LaunchRequest | WatchWorkspace | None) -> int:
    """Run the app until the person leaves, and then print how the last review stands."""
    gc.set_threshold(*_GC_THRESHOLDS)
    # A launch makes hardly any garbage. `tui.flow` turns this on again.
    gc.disable()
    preview = preview_for(request)
    # Textual reads this when it is imported.
    os.environ.setdefault("TEXTUAL_FPS", str(_FRAMES_A_SECOND))
    from drafthouse_tui.tui.app import run_app

    source = run_app(request, preview)
    if source and not isinstance(request, WatchWorkspace):
        from drafthouse_tui.cli.output import print_result

        # The app has closed it, but reading from it may start git again.
        with closing(source):
            print_result(source)
    return 0


def _read_stdin() -> bytes:
    if sys.stdin is None or sys.stdin.isatty():
        raise InputError(
            "'-' reads the spec from stdin, and nothing is piped in. Name a file instead."
        )
    return sys.stdin.buffer.read(MAX_SPEC_BYTES + 1)


def _flags(arguments: Namespace) -> Flags:
    return Flags(
        reviewer=arguments.reviewer,
        lens=arguments.lens,
        pattern=arguments.pattern,
        preset=arguments.preset,
        supervisor=arguments.supervisor,
        judge=arguments.judge,
        implementer=arguments.implementer,
        thorough=arguments.thorough,
        base_url=arguments.base_url,
        reply_format=arguments.reply_format,
        rounds=arguments.rounds,
        fail_on=arguments.fail_on,
        budget=arguments.budget,
        brief=arguments.brief,
        context=arguments.context,
        source=arguments.source,
    )
