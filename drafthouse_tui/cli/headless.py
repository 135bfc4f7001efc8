"""Runs a review with no screen, and reports its progress on stderr."""

import asyncio
import signal
import sys
from contextlib import suppress

from drafthouse_tui.agents.base import Activity, Reset
from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.outcome import model_notice
from drafthouse_tui.debate.state import Entry, State
from drafthouse_tui.debate.vocabulary import CallPurpose
from drafthouse_tui.engine.hooks import ending_alert, run_hook
from drafthouse_tui.engine.progress import CallStarted, Committed, ProgressEvent, Streamed
from drafthouse_tui.engine.session import Session
from drafthouse_tui.errors import InputError
from drafthouse_tui.store.history import Step
from drafthouse_tui.store.labels import spec_label_of
from drafthouse_tui.text import one_line
from drafthouse_tui.views.costs import usage_words
from drafthouse_tui.views.entries import describe
from drafthouse_tui.views.terms import GLYPHS

_DOING = {CallPurpose.REPAIR: "repairing its reply", CallPurpose.READING: "reading freely"}
_INDENT = "  "


def run_headless(session: Session, hook: str | None) -> bool:
    """Run the review, let go of it, and run the hook. Return False if a signal ended it."""
    reader = session.reader
    _say(f"Review {reader.id} of {spec_label_of(session.source)}")
    if notice := model_notice(reader.state):
        _say(f"{notice} For a model, use --reviewer.")
    for note in session.notes:
        _say(note)
    session.listen(_show_progress)
    try:
        asyncio.run(_run_until_signalled(session))
    except asyncio.CancelledError:
        return False
    finally:
        # The hook may take a minute, or act on the review itself.
        session.close()
    if hook:
        try:
            asyncio.run(run_hook(hook, ending_alert(reader.state), reader.id, reader.state))
        except InputError as error:
            _say(f"The hook failed: {error}")
    return True


async def _run_until_signalled(session: Session) -> None:
    task = asyncio.create_task(session.run())
    signals = [signal.SIGINT, signal.SIGTERM]
    # Under nohup the person has asked for a hang-up to be ignored.
    if signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:
        signals.append(signal.SIGHUP)
    for number in signals:
        asyncio.get_running_loop().add_signal_handler(number, task.cancel)
    await task


def _show_progress(progress: ProgressEvent) -> None:
    match progress:
        case CallStarted(turn=turn):
            final = " (final check)" if turn.final_check else ""
            doing = _DOING.get(progress.purpose, "writing")
            _say(f"Round {turn.round}{final}: {progress.name} ({progress.actor}) {doing}")
        case Streamed(event=Activity(text=text)) if text:
            _say(f"· {text}", _INDENT)
        case Streamed(event=Reset(reason=reason)) if reason:
            _say(f"! {reason}", _INDENT)
        case Committed(step=step):
            for line in _step_lines(step):
                _say(line, _INDENT)


def _step_lines(step: Step) -> list[str]:
    lines = []
    for entry in step.entries:
        lines += _entry_lines(entry, step.state)
    lines += [f"= {usage_words(call.usage)}" for call in step.calls if call.usage.input_tokens]
    return lines


def _entry_lines(entry: Entry, state: State) -> list[str]:
    event = entry.event
    if entry.warning:
        return [f"! set aside: {entry.warning}"]
    if entry.point_id and entry.status:
        point = state.points[entry.point_id]
        is_new = isinstance(event, ev.Raised)
        verb = f"raised, {point.priority}" if is_new else describe(entry).verb
        return [f"{GLYPHS[entry.status]} {point.id} {verb}: {point.title}"]
    if isinstance(event, ev.CallEnded):
        return [f"! {fault}" for fault in event.faults]
    if isinstance(event, ev.TurnFailed) and not event.is_absence:
        return [f"! {state.settings.name_of(event.role, event.seat)} failed: {event.message}"]
    if isinstance(event, ev.Linked | ev.Judged | ev.Routed):
        return [f"· {describe(entry).verb}: {event.reason}"]
    return []


def _say(line: str, indent: str = "") -> None:
    # Losing the progress (a closed pipe or terminal) is no reason to lose the turn.
    with suppress(OSError):
        print(indent + one_line(line), file=sys.stderr, flush=True)
