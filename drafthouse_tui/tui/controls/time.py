"""Moving through the review's history."""

import asyncio

from textual.worker import Worker

from drafthouse_tui.audit.trail import trail
from drafthouse_tui.debate.marks import MarkKind
from drafthouse_tui.engine.run.runner import Mode
from drafthouse_tui.engine.start.starting import OpenedReview
from drafthouse_tui.errors import InputError
from drafthouse_tui.tui.controls.base import Controls
from drafthouse_tui.tui.dialogs.menu import Item, Menu
from drafthouse_tui.tui.render.changes import changes_of_passage, changes_of_point
from drafthouse_tui.tui.render.rows import Caption
from drafthouse_tui.tui.render.steps import step_name
from drafthouse_tui.tui.screens.audit import AuditScreen
from drafthouse_tui.tui.screens.diff import DiffScreen

SECONDS_A_STEP = 3.0
_SPEEDS = (0.25, 0.5, 1, 2, 4, 8, 16)


class TimeControls(Controls):
    speed: float = 1
    _playback: Worker[None] | None = None

    @property
    def playing(self) -> bool:
        return self._playback is not None

    def scrub_to(self, position: int) -> None:
        self._stop()
        self.desk.scrub_to(position)

    def do_back(self) -> None:
        self.scrub_to(self.desk.position - 1)

    def do_forward(self) -> None:
        self.scrub_to(self.desk.position + 1)

    def do_live(self) -> None:
        self.panes.debate.action_to_end()
        self.scrub_to(self.desk.live_position)

    def can_point_back(self) -> bool:
        return self.panes.selected is not None

    can_point_forward = can_point_back

    async def do_point_back(self) -> None:
        await self._go_with_point(
            [index for index in self._steps_of_selection() if index < self.desk.step_index][-1:]
        )

    async def do_point_forward(self) -> None:
        await self._go_with_point(
            [index for index in self._steps_of_selection() if index > self.desk.step_index][:1]
        )

    def _steps_of_selection(self) -> list[int]:
        if (selected := self.panes.selected) is None:
            raise InputError(
                "Select a point first. Then this goes to the steps that raised, fixed and confirmed it."
            )
        return [
            n
            for n, step in enumerate(self.review.steps)
            if any(e.thread_id == selected for e in step.entries)
        ]

    async def _go_with_point(self, indexes: list[int]) -> None:
        for index in indexes:
            self.scrub_to(index)
            await self.desk.load_panes()
            self.panes.select(self.panes.selected)

    def do_play(self) -> None:
        if self.playing:
            self._stop()
        else:
            self._playback = self.desk.start(self._play(self.desk.scrubbed_to or 0), "playback")

    def do_slower(self) -> None:
        self._set_speed(-1)

    def do_faster(self) -> None:
        self._set_speed(1)

    def _set_speed(self, by: int) -> None:
        self.speed = _SPEEDS[max(0, min(_SPEEDS.index(self.speed) + by, len(_SPEEDS) - 1))]
        if not self.playing:
            self.app.toast(f"Playback speed: {self.speed:g}×. {self.app.key('play')} plays.")

    def _stop(self) -> None:
        if self._playback:
            self._playback.cancel()
        self._playback = None

    async def _play(self, position: int) -> None:
        desk = self.desk
        while True:
            desk.scrub_to(position)
            await desk.load_panes()
            seqs = {entry.event.seq for entry in desk.on_show.entries}
            written = [
                m.start
                for m in desk.on_show.state.marks
                if m.seq in seqs and m.kind is not MarkKind.HEADING
            ]
            if written and self.panes.selected is None:
                self.panes.spec.reveal_offset(min(written))
            if desk.scrubbed_to is None:
                break
            # In slices, so that a change of speed is felt at once.
            for _ in range(10):
                await asyncio.sleep(SECONDS_A_STEP / self.speed / 10)
            if desk.scrubbed_to != position:
                break
            position += 1
        self._playback = None

    def do_diff(self) -> None:
        self._stop()
        state = self.panes.state
        spec = self.panes.spec
        changes = None
        if spec.cursor and spec.document:
            if (changes := changes_of_passage(state, spec.document, spec.cursor)) is None:
                raise InputError("The review has not changed this passage.")
        elif point := state.points.get(self.panes.selected or ""):
            changes = changes_of_point(point)
        self.app.push_screen(DiffScreen(self.review, self.desk.step_index, changes))

    async def do_audit(self) -> None:
        self._stop()
        items = await self.review.run(lambda record: trail(record.journal.ledger.lines))
        if not items:
            raise InputError("Another tool ran this review, and keeps no ledger.")
        await self.app.push_screen(
            AuditScreen(self.review, items, self.review.steps[self.desk.step_index])
        )

    def do_fork(self) -> None:
        self._stop()
        index = self.desk.step_index
        step = self.review.steps[index]

        async def fork(_: str) -> None:
            record = await self.review.run(lambda record: record.fork(step))
            if self.desk.runner.turn or self.desk.answering:
                record.close()
                self.app.toast(
                    f"This review is mid-call, so it stays open. The new one: drafthouse open {record.folder.name}"
                )
            else:
                await self.desk.close()
                note = f"This is a new review. It calls no agent until you press {self.app.key('pause')}, or rule."
                self.desk.screen.dismiss(OpenedReview(record, Mode.IDLE, [note]))

        about = Caption(
            f"A new review starts from step {index} ({step_name(step)}). This one stays as it is.\n",
            "plain",
        )
        self.desk.show(
            Menu("Restart from here", [Item("fork", "Make the new review", hotkey="y")], [about]),
            fork,
        )
