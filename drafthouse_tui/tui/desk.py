"""One open review: the engine behind it, the step on show, and the widgets that show it."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from itertools import takewhile
from typing import Any, TypeVar

from textual.cache import LRUCache
from textual.screen import Screen
from textual.timer import Timer
from textual.worker import Worker, WorkerError

from drafthouse_tui.config.files import Config
from drafthouse_tui.debate.state import Point
from drafthouse_tui.engine.hooks import alert_for, run_hook
from drafthouse_tui.engine.progress import (
    CallStarted,
    Committed,
    ProgressEvent,
    RunnerChanged,
    Streamed,
)
from drafthouse_tui.engine.review import Review
from drafthouse_tui.engine.run.consultations import Consultations
from drafthouse_tui.engine.run.runner import Mode, Runner
from drafthouse_tui.errors import DraftHouseError, InputError
from drafthouse_tui.files.unsent import UnsentTexts
from drafthouse_tui.models import Usage
from drafthouse_tui.spec.document import Document
from drafthouse_tui.store.history import Step
from drafthouse_tui.store.record import Record
from drafthouse_tui.tui.base_app import app_of
from drafthouse_tui.tui.meter import Meter
from drafthouse_tui.tui.widgets.panes import Panes

_T = TypeVar("_T")
_PAINTING_SECONDS = 0.04


class Desk:
    def __init__(
        self,
        screen: Screen[Any],
        review: Review,
        mode: Mode,
        config: Config,
        changed: Callable[[], None],
    ) -> None:
        """`changed` is called whenever anything but the panes may need drawing again."""
        self.screen = screen
        self.review = review
        self.config = config
        self.changed = changed
        self.app = app_of(screen)
        self.runner = Runner(review, self.on_progress, mode)
        self.panes = Panes()
        self.unsent_texts = UnsentTexts(review.folder)
        self.meters: dict[str, Meter] = {}
        """For each call under way."""
        self.scrubbed_to: int | None = None
        self.on_show = review.steps[-1]
        """The step that the panes hold. It lags `scrubbed_to` while one loads."""
        self.storage_error: str | None = None
        self.answering: set[str] = set()
        self.runs_elsewhere = False
        self._followed = review.steps[-1].commit
        self._workers: list[Worker[None]] = []
        self._loading = False
        self._direction = -1
        self._looking_ahead: Timer | None = None
        self._documents: LRUCache[int, Document] = LRUCache(4)
        self._mounting: Awaitable[None] | None = None

    def start(self, job: Coroutine[Any, Any, object], name: str) -> Worker[None]:
        """In the background, until the review is closed."""
        worker = self.screen.run_worker(self.guarded(job), name=name)
        self._workers = [*(other for other in self._workers if not other.is_finished), worker]
        return worker

    async def guarded(self, job: Awaitable[object]) -> None:
        try:
            await job
        except DraftHouseError as error:
            self.app.toast(str(error), trouble=True)
        except Exception as error:
            self.app.exit(error)
        self.changed()

    async def close(self) -> None:
        """A call under way is ended, and put on record."""
        for worker in self._workers:
            worker.cancel()
        for worker in self._workers:
            with suppress(WorkerError):
                await worker.wait()

    def show(self, dialog: Screen[_T | None], then: Callable[[_T], Awaitable[object]]) -> None:
        """`then` is called unless the dialog is cancelled."""

        async def closed(result: _T | None) -> None:
            if result is not None:
                await self.guarded(then(result))

        self.app.clear_notifications()
        self._mounting = self.app.push_screen(dialog, closed)

    async def dialog_is_up(self) -> None:
        mounting = self._mounting
        self._mounting = None
        if mounting is not None:
            await mounting

    async def serve(self) -> None:
        while True:
            try:
                await self.runner.serve()
            except DraftHouseError as error:
                self.storage_error = str(error)
                for key in self.meters.keys() - self.answering:
                    self._end_call(key)
                self.runner.hold()
                self.update_panes()

    async def follow(self) -> None:
        """For a review that something else writes."""
        async for is_running in self.review.growth():
            steps = self.review.steps
            self.runs_elsewhere = is_running
            if steps[-1].commit != self._followed:
                new = takewhile(lambda step: step.commit != self._followed, reversed(steps))
                if self.config.notify and (alert := next(filter(None, map(alert_for, new)), None)):
                    self.app.terminal.call_person(alert.message)
                self._followed, self.scrubbed_to = (
                    steps[-1].commit,
                    self.scrubbed_to if (self.scrubbed_to or 0) < len(steps) else None,
                )
                self._documents.clear()
                self.update_panes()
            self.changed()

    def consult(
        self, key: str, reason: str, job: Callable[[Consultations, int], Awaitable[None]]
    ) -> None:
        """A call that the person asked for, beside whatever the loop is doing."""

        async def run() -> None:
            consultations = Consultations(self.review, self.on_progress, key)
            try:
                await job(consultations, await consultations.at_request(reason))
            finally:
                self.answering.discard(key)
                self._end_call(key)

        self.answering.add(key)
        self.start(run(), "aside")
        self.panes.bring_into_view(self.panes.debate)
        self.panes.debate.action_to_end()
        self.scrub_to(self.live_position)

    def on_progress(self, progress: ProgressEvent) -> None:
        match progress:
            case Streamed(key, Usage() as usage) if key in self.meters:
                self.meters[key].usage = usage
            case Streamed(key, event) if key in self.meters and not isinstance(event, Usage):
                self.meters[key].last_heard = time.monotonic()
                self.panes.debate.add_to_reply(key, event)
            case Committed(step, key, held):
                if key:
                    self._end_call(key, held=held)
                self._alert(step)
                self.update_panes()
            case CallStarted():
                self.storage_error = None
                self.meters[progress.key] = Meter(
                    progress.name, progress.key in self.answering, progress.context_share
                )
                self.panes.debate.start_reply(progress)
                self.changed()
            case RunnerChanged():
                if self.runner.turn is None and self.panes.debate.end_turns():
                    self.update_panes()
                self.changed()

    def _end_call(self, key: str, *, held: bool = False) -> None:
        self.meters.pop(key, None)
        self.panes.debate.end_reply(key, held=held)

    def _alert(self, step: Step) -> None:
        if alert := alert_for(step):
            if self.config.notify:
                self.app.terminal.call_person(alert.message)
            if self.config.hook:
                self.start(run_hook(self.config.hook, alert, self.review.id, step.state), "hook")

    @property
    def position(self) -> int:
        return self.live_position if self.scrubbed_to is None else self.scrubbed_to

    @property
    def live_position(self) -> int:
        """While a turn streams, it is a stop of its own after the last commit."""
        return len(self.review.steps) - (self.runner.turn is None)

    @property
    def step_index(self) -> int:
        return min(self.position, len(self.review.steps) - 1)

    def scrub_to(self, position: int) -> None:
        self._direction = 1 if position > self.position else -1
        self.scrubbed_to = max(0, position) if max(0, position) < self.live_position else None
        self.update_panes()

    def update_panes(self) -> None:
        """The marker moves at once. Keys repeat faster than a step loads, so only the last one asked for is loaded."""
        if not (self._loading or self._show_if_at_hand()):
            self._loading = True
            self.start(self._load(), "load")
        self.changed()

    async def _load(self) -> None:
        try:
            await self.load_panes()
        finally:
            self._loading = False

    async def load_panes(self) -> None:
        while not self._show_if_at_hand():
            await self._fetch(self.review.steps[self.step_index])

    def _show_if_at_hand(self) -> bool:
        steps = self.review.steps
        index = self.scrubbed_to
        step = steps[-1 if index is None else index]
        if (document := self._documents.get(step.version)) is None:
            return False
        self.on_show = step
        self.panes.show(steps, index, document)
        if self._looking_ahead:
            self._looking_ahead.stop()
        if index is not None:
            self._looking_ahead = self.screen.set_timer(
                _PAINTING_SECONDS, lambda: self.start(self._look_ahead(index), "ahead")
            )
        return True

    async def _fetch(self, step: Step) -> Document:
        if (document := self._documents.get(step.version)) is None:
            document = self._documents[step.version] = await self.review.document_at(step)
        return document

    async def _look_ahead(self, index: int) -> None:
        """While the person reads one step, the next in their direction is made ready."""
        with suppress(DraftHouseError):
            if 0 <= (ahead := index + self._direction) < len(steps := self.review.steps):
                for _ in self.panes.prepare(steps, ahead, await self._fetch(steps[ahead])):
                    await asyncio.sleep(0)
                    if self.scrubbed_to != index:
                        return

    async def select_live(self, subject: str | None) -> None:
        self.scrubbed_to = None
        await self.load_panes()
        self.panes.select(subject)

    @property
    def has_work(self) -> bool:
        return self.review.writable and self.runner.has_work

    @property
    def live_point(self) -> Point | None:
        """The selected one, as it stands now."""
        return self.review.state.points.get(self.panes.selected or "")

    def need_point(self) -> Point:
        self.need_writable()
        if self.live_point is None:
            raise InputError(
                f"Select a point first, with {self.app.key('next_point')}, {self.app.key('previous_point')} or a click."
            )
        return self.live_point

    def need_writable(self) -> None:
        if reason := self.review.why_read_only:
            raise InputError(reason)

    async def act(
        self, action: Callable[[Record], Step | None], *, sets_going: bool = False, draft: str = ""
    ) -> Step | None:
        """The `draft` is dropped only once its words are on record."""
        self.need_writable()
        step = await self.runner.act(action, sets_going=sets_going)
        self.unsent_texts.keep(draft, "")
        return step
