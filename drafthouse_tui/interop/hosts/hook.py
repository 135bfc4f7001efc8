"""Answers one event of a host's hook. Whatever goes wrong becomes a part of the answer."""

import json
import os
import signal
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from drafthouse_tui.agents.process import is_under_an_agent
from drafthouse_tui.agents.secrets import Redactor
from drafthouse_tui.errors import DraftHouseError, InputError
from drafthouse_tui.files.durable import replace_file
from drafthouse_tui.files.reading import read_bytes
from drafthouse_tui.files.repositories import real_path
from drafthouse_tui.interop.hosts.base import HOOK_SECONDS, Host, Json, text_at
from drafthouse_tui.interop.hosts.notes import Note, with_note, without_note

# A host that runs out of patience goes on and tells nobody, so the hook stops a little sooner.
_SECONDS_TO_SPARE = 120


def answer_hook(host: Host, stdin: bytes, review: Callable[[Path], Note]) -> Json:
    """Have the plan in an event reviewed, if there is one, and return what to print."""
    event: Json = {}
    plan = None
    try:
        event = _event_in(stdin)
        os.chdir(text_at(event, "cwd"))
        found = host.plan_in(event)
        if not isinstance(found, Path):
            return found
        if is_under_an_agent():
            # A review of this plan could start the same agent again, and so on without end.
            return {"systemMessage": Note.not_reviewed("DraftHouse started this agent.").summary}
        plan = found
        _rewrite(plan, without_note)
        with _time_limit():
            note = review(plan)
    except KeyboardInterrupt:
        note = Note.not_reviewed("The review was interrupted. To see it: drafthouse open last")
    except Exception as error:
        note = Note.not_reviewed(Redactor().clean(_cause(error)))
    if plan:
        # The answer says the same, so a file that cannot take the note is no reason to fail.
        with suppress(InputError, OSError):
            _rewrite(plan, lambda text: with_note(text, note))
    return host.answer(event, note, plan)


def _event_in(stdin: bytes) -> Json:
    with suppress(ValueError):
        event = json.loads(stdin)
        if isinstance(event, dict):
            return event
    raise InputError("The hook was given no JSON object on stdin.")


def _cause(error: Exception) -> str:
    if isinstance(error, DraftHouseError):
        return str(error)
    if isinstance(error, OSError) and error.filename:
        return f"Cannot use {error.filename}: {error.strerror}."
    return f"Internal error ({type(error).__name__}: {error})."


def _rewrite(plan: Path, change: Callable[[bytes], bytes]) -> None:
    old = read_bytes(plan, most=-1)
    new = change(old)
    if new != old:
        replace_file(real_path(plan), new, mode=stat.S_IMODE(plan.stat().st_mode))


@contextmanager
def _time_limit() -> Iterator[None]:
    """Take the host's request to stop, a hang-up and the end of its time as an interruption."""
    handlers = {
        signal.SIGTERM: signal.default_int_handler,
        # A running review has its own handler for SIGTERM.
        signal.SIGALRM: lambda *_: signal.raise_signal(signal.SIGTERM),
    }
    # Under nohup the person has asked for a hang-up to be ignored.
    if signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:
        handlers[signal.SIGHUP] = signal.default_int_handler
    earlier = {number: signal.signal(number, handler) for number, handler in handlers.items()}
    signal.alarm(HOOK_SECONDS - _SECONDS_TO_SPARE)
    try:
        yield
    finally:
        signal.alarm(0)
        for number, handler in earlier.items():
            signal.signal(number, handler)
