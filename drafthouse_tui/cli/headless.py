"""A run with no screen."""

import asyncio
import signal
import sys
from contextlib import suppress

from drafthouse_tui.agents.base import Activity, Reset
from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.outcome import model_notice
from drafthouse_tui.debate.vocabulary import CallPurpose
from drafthouse_tui.engine.hooks import ending_alert, run_hook
from drafthouse_tui.engine.progress import CallStarted, Committed, ProgressEvent, Streamed
from drafthouse_tui.engine.review import Review
from drafthouse_tui.engine.run.runner import Runner
from drafthouse_tui.errors import InputError
from drafthouse_tui.store.history import Step
from drafthouse_tui.store.record import Record
from drafthouse_tui.text import one_line
from drafthouse_tui.views.wording import GLYPHS, describe, usage_words

_DOING = {CallPurpose.REPAIR: "repairing its reply", CallPurpose.READING: "reading freely"}


def run_headless(record: Record, notes: list[str], hook: str | None) -> bool:
    """False if it was interrupted."""
    _say(f"Review {record.folder.name} of {record.state.settings.spec_name}")
    if notice := model_notice(record.state):
        _say(f"{notice} For a model, use --reviewer.")
    for note in notes:
        _say(note)
    review = Review(record)
    try:
        asyncio.run(_run_until_signalled(Runner(review, _show_progress)))
    except asyncio.CancelledError:
        return False
    finally:
        review.finish()
    if hook:
        try:
            asyncio.run(run_hook(hook, ending_alert(record.state), review.id, record.state))
        except InputError as error:
            _say(f"The hook failed: {error}")
    return True


async def _run_until_signalled(runner: Runner) -> None:
    task = asyncio.create_task(runner.run())
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        # Under nohup the person has asked for a hang-up to be ignored.
        if number is not signal.SIGHUP or signal.getsignal(number) is not signal.SIG_IGN:
            asyncio.get_running_loop().add_signal_handler(number, task.cancel)
    await task


def _show_progress(notice: ProgressEvent) -> None:
    if isinstance(notice, CallStarted):
        turn = notice.turn
        doing = _DOING.get(notice.purpose, "writing")
        _say(
            f"Round {turn.round}{' (final check)' if turn.final_check else ''}: {notice.name} ({notice.actor}) {doing}"
        )
    elif isinstance(notice, Streamed) and isinstance(notice.event, Activity) and notice.event.text:
        _say(f"· {notice.event.text}", indent="  ")
    elif isinstance(notice, Streamed) and isinstance(notice.event, Reset):
        _say(f"! {notice.event.reason}", indent="  ")
    elif isinstance(notice, Committed):
        for line in _lines(notice.step):
            _say(line, indent="  ")


def _lines(step: Step) -> list[str]:
    lines = []
    for entry in step.entries:
        event = entry.event
        if entry.warning:
            lines.append(f"! set aside: {entry.warning}")
        elif entry.point_id and entry.status:
            point = step.state.points[entry.point_id]
            verb = (
                f"raised, {point.priority}"
                if isinstance(event, ev.Raised)
                else describe(entry).verb
            )
            lines.append(f"{GLYPHS[entry.status]} {point.id} {verb}: {point.title}")
        elif isinstance(event, ev.CallEnded):
            lines += [f"! {fault}" for fault in event.faults]
        elif isinstance(event, ev.TurnFailed):
            lines.append(
                f"! {step.state.settings.name_of(event.role, event.seat)} failed: {event.message}"
            )
        elif isinstance(event, ev.Linked | ev.Judged | ev.Routed):
            lines.append(f"· {describe(entry).verb}: {event.reason}")
    return lines + [
        f"= {usage_words(call.usage)}" for call in step.calls if call.usage.input_tokens
    ]


def _say(line: str, indent: str = "") -> None:
    # Losing the progress (a closed pipe or terminal) is no reason to lose the turn.
    with suppress(OSError):
        print(indent + one_line(line), file=sys.stderr, flush=True)
