"""Shows the calls to agents while they are under way."""

import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from drafthouse_tui.agents.base import Activity, Reset, Text, Thinking
from drafthouse_tui.engine.progress import (
    CallStarted,
    Committed,
    ProgressEvent,
    RunnerChanged,
    Streamed,
)
from drafthouse_tui.engine.session import Session
from drafthouse_tui.errors import DraftHouseError
from drafthouse_tui.models import Usage
from drafthouse_tui.tui.services.alerts import Alerts
from drafthouse_tui.tui.services.jobs import Jobs
from drafthouse_tui.tui.services.scrubber import Scrubber
from drafthouse_tui.tui.widgets.models.meter import THINKING, Meter
from drafthouse_tui.tui.widgets.panes import Panes


@dataclass
class LiveCalls:
    """Runs the session's calls, and turns their progress into live replies and meters."""

    session: Session
    panes: Panes
    jobs: Jobs
    scrubber: Scrubber
    alerts: Alerts
    meters: dict[str, Meter] = field(default_factory=dict)
    """The meter of each call under way, by the call's key."""
    answering: set[str] = field(default_factory=set)
    """The points and questions about which the person is waiting for an agent's answer."""
    storage_error: str | None = None
    """What broke off the loop, until another call starts."""

    async def serve(self) -> None:
        """Keep the loop going. After an error such as a full disk, it waits for a retry."""
        while True:
            try:
                await self.session.serve()
            except DraftHouseError as error:
                self.storage_error = str(error)
                for key in self.meters.keys() - self.answering:
                    self._end_call(key)
                self.session.make_idle()
                self.scrubber.update_panes()

    def consult(self, subject: str, call: Callable[[], Awaitable[None]]) -> None:
        """Start a call that the person asked for about a point or a question, and show it."""

        async def run() -> None:
            try:
                await call()
            finally:
                self.answering.discard(subject)
                self._end_call(subject)

        self.answering.add(subject)
        self.jobs.start(run(), "consultation")
        self.panes.bring_into_view(self.panes.debate)
        self.scrubber.leave_history()

    def on_progress(self, progress: ProgressEvent) -> None:
        """Bring the screen up to date with one piece of the session's progress."""
        match progress:
            case Streamed():
                self._stream(progress)
            case CallStarted():
                self._start_call(progress)
            case Committed(step, key, held):
                if key:
                    self._end_call(key, held=held)
                self.alerts.announce(step)
                self.scrubber.update_panes()
            case RunnerChanged():
                if self.session.turn is None and self.panes.debate.drop_held_replies():
                    self.scrubber.update_panes()
                self.jobs.redraw_bars()

    def _start_call(self, call: CallStarted) -> None:
        self.storage_error = None
        self.meters[call.key] = Meter(
            name=call.name,
            purpose=call.purpose,
            is_consultation=call.key in self.answering,
            context_share=call.context_share,
        )
        self.panes.debate.start_reply(call, self.session.reader.state)
        self.jobs.redraw_bars()

    def _stream(self, streamed: Streamed) -> None:
        meter = self.meters.get(streamed.key)
        if meter is None:
            return
        if isinstance(streamed.event, Usage):
            meter.usage = streamed.event
        else:
            meter.last_heard = time.monotonic()
            meter.busy_with = _busy_with(streamed.event, meter.busy_with)
            self.panes.debate.add_to_reply(streamed.key, streamed.event)

    def _end_call(self, key: str, *, held: bool = False) -> None:
        self.meters.pop(key, None)
        self.panes.debate.end_reply(key, held=held)


def _busy_with(event: Text | Thinking | Activity | Reset, until_now: str) -> str:
    """Return what an agent is doing other than writing. A mere sign of life changes nothing."""
    match event:
        case Thinking(text) if text:
            return THINKING
        case Activity(text) if text:
            return text
        case Text(text) | Reset(text) if text.strip():
            return ""
    return until_now
