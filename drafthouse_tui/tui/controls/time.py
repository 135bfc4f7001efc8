"""Carries out the keys that move through the review's history, and look into a step of it."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import partial

from textual.worker import Worker

from drafthouse_tui.engine.session import Session
from drafthouse_tui.errors import InputError
from drafthouse_tui.store.history import Step
from drafthouse_tui.tui.base_app import BaseApp
from drafthouse_tui.tui.controls.handler import Handler, Handlers
from drafthouse_tui.tui.dialogs.menu import Item, Menu
from drafthouse_tui.tui.keys import Action
from drafthouse_tui.tui.render.changes import Changes, changes_of_passage, changes_of_point
from drafthouse_tui.tui.render.rows import Caption
from drafthouse_tui.tui.services.jobs import Jobs
from drafthouse_tui.tui.services.live_calls import LiveCalls
from drafthouse_tui.tui.services.scrubber import Scrubber
from drafthouse_tui.tui.step_words import step_name
from drafthouse_tui.tui.themes import Tone
from drafthouse_tui.tui.timeline.rounds import (
    rounds_of,
    start_of_round_after,
    start_of_round_before,
)
from drafthouse_tui.tui.widgets.panes import Panes

SECONDS_A_STEP = 3.0
_SPEEDS = (0.25, 0.5, 1, 2, 4, 8, 16)
# Playback waits in slices, so that a change of speed is felt at once.
_SLICES_A_STEP = 10


@dataclass
class TimeControls:
    """Scrubs and plays the timeline, and opens a step's diff, its audit trail or a fork of it."""

    app: BaseApp
    session: Session
    panes: Panes
    jobs: Jobs
    scrubber: Scrubber
    calls: LiveCalls
    switch_to: Callable[[Session], Awaitable[None]]
    """Closes the review screen, to show another review in its place."""
    speed: float = 1
    _playback: Worker[None] | None = None

    def handlers(self) -> Handlers:
        """Return the handlers of the timeline's keys."""
        return {
            Action.BACK: Handler(lambda: self.scrub_to(self.scrubber.position - 1)),
            Action.FORWARD: Handler(lambda: self.scrub_to(self.scrubber.position + 1)),
            Action.ROUND_BACK: Handler(partial(self._go_by_round, start_of_round_before)),
            Action.ROUND_FORWARD: Handler(partial(self._go_by_round, start_of_round_after)),
            Action.POINT_BACK: Handler(self._go_back_in_thread, self._has_selection),
            Action.POINT_FORWARD: Handler(self._go_forward_in_thread, self._has_selection),
            Action.LIVE: Handler(self._go_live),
            Action.PLAY: Handler(self._toggle_playback),
            Action.SLOWER: Handler(partial(self._change_speed, -1)),
            Action.FASTER: Handler(partial(self._change_speed, 1)),
            Action.DIFF: Handler(self._show_diff),
            Action.AUDIT: Handler(self._show_audit),
            Action.FORK: Handler(self._offer_fork),
        }

    @property
    def is_playing(self) -> bool:
        """Return whether the review is being played back."""
        return self._playback is not None

    def scrub_to(self, position: int) -> None:
        """Move the marker by hand, which ends any playback."""
        self._stop_playback()
        was_live = self.scrubber.scrubbed_to is None
        self.scrubber.scrub_to(position)
        # Only once, so that the person can go on to scrub in another tab.
        if was_live and self.scrubber.scrubbed_to is not None and not self.panes.zoomed:
            self.panes.bring_into_view(self.panes.spec)

    def _go_live(self) -> None:
        self._stop_playback()
        self.scrubber.go_live()

    def _go_by_round(self, find_start: Callable[[Sequence[int], int], int]) -> None:
        rounds = rounds_of(self.session.reader.steps, self.session.turn)
        self.scrub_to(find_start(rounds, min(self.scrubber.position, len(rounds) - 1)))

    def _has_selection(self) -> bool:
        return self.panes.selected is not None

    async def _go_back_in_thread(self) -> None:
        here = self.scrubber.step_index
        if earlier := [index for index in self._steps_of_thread() if index < here]:
            await self._go_with_selection(earlier[-1])

    async def _go_forward_in_thread(self) -> None:
        here = self.scrubber.step_index
        if later := [index for index in self._steps_of_thread() if index > here]:
            await self._go_with_selection(later[0])

    def _steps_of_thread(self) -> list[int]:
        """Return the indexes of the steps that added to the selected thread."""
        selected = self.panes.selected
        if selected is None:
            raise InputError(
                "Select a point first. "
                "Then this goes to the steps that raised, fixed and confirmed it."
            )
        indexes = []
        for index, step in enumerate(self.session.reader.steps):
            if any(entry.thread_id == selected for entry in step.entries):
                indexes.append(index)
        return indexes

    async def _go_with_selection(self, index: int) -> None:
        self.scrub_to(index)
        await self.scrubber.load_panes()
        # Selecting it again scrolls each pane to it.
        self.panes.select(self.panes.selected)

    def _toggle_playback(self) -> None:
        if self.is_playing:
            self._stop_playback()
        else:
            start = self.scrubber.scrubbed_to or 0
            self._playback = self.jobs.start(self._play_from(start), "playback")

    def _change_speed(self, by: int) -> None:
        index = _SPEEDS.index(self.speed) + by
        if 0 <= index < len(_SPEEDS):
            self.speed = _SPEEDS[index]
        if not self.is_playing:
            self.app.toast(f"Playback speed: {self.speed:g}×. {self.app.key(Action.PLAY)} plays.")

    def _stop_playback(self) -> None:
        if self._playback:
            self._playback.cancel()
        self._playback = None

    async def _play_from(self, position: int) -> None:
        """Show each step in turn, until the live one, or until something else moves the marker."""
        scrubber = self.scrubber
        while True:
            scrubber.scrub_to(position)
            await scrubber.load_panes()
            if scrubber.scrubbed_to is None:
                break
            for _ in range(_SLICES_A_STEP):
                await asyncio.sleep(SECONDS_A_STEP / self.speed / _SLICES_A_STEP)
            if scrubber.scrubbed_to != position:
                break
            position += 1
        self._playback = None

    def _show_diff(self) -> None:
        # A viewer is imported when it is opened, so that the launch does not wait for it.
        from drafthouse_tui.tui.viewers.diff import DiffScreen

        self._stop_playback()
        changes = self._changes_of_selection()
        self.app.push_screen(DiffScreen(self.session.reader, self.scrubber.step_index, changes))

    def _changes_of_selection(self) -> Changes | None:
        state = self.panes.state
        spec = self.panes.spec
        if spec.cursor and spec.document:
            changes = changes_of_passage(state, spec.document, spec.cursor)
            if changes is None:
                raise InputError("The review has not changed this passage.")
            return changes
        point = state.points.get(self.panes.selected or "")
        return changes_of_point(point) if point else None

    async def _show_audit(self) -> None:
        from drafthouse_tui.tui.viewers.audit import AuditScreen

        self._stop_playback()
        items = await self.session.audit_trail()
        if not items:
            raise InputError("Another tool ran this review, and keeps no ledger.")
        in_view = self.session.reader.steps[self.scrubber.step_index]
        await self.app.push_screen(AuditScreen(self.session, items, in_view))

    def _offer_fork(self) -> None:
        self._stop_playback()
        index = self.scrubber.step_index
        step = self.session.reader.steps[index]
        about = (
            f"A new review starts from step {index} ({step_name(step)}). This one stays as it is.\n"
        )
        item = Item("fork", "Make the new review", hotkey="y")
        menu = Menu("Restart from here", [item], [Caption(about, Tone.PLAIN)])
        self.jobs.show_dialog(menu, lambda _: self._fork(step))

    async def _fork(self, step: Step) -> None:
        fork = await self.session.fork(step)
        if self.session.turn or self.calls.answering:
            fork.close()
            self.app.toast(
                "This review is mid-call, so it stays open. "
                f"The new one: drafthouse open {fork.reader.id}"
            )
            return
        key = self.app.key(Action.PAUSE)
        note = f"This is a new review. It calls no agent until you press {key}, or rule."
        fork.notes.append(note)
        await self.switch_to(fork)
