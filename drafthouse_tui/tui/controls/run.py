"""Steering the agents."""

from functools import partial

from drafthouse_tui.debate.outcome import standing
from drafthouse_tui.debate.turn_order import budget_stop, next_turn, rounds_to_go_on
from drafthouse_tui.engine.actions import person
from drafthouse_tui.engine.run.runner import Mode
from drafthouse_tui.errors import InputError
from drafthouse_tui.tui.controls.base import Controls
from drafthouse_tui.tui.dialogs.prompt import PromptDialog, Written
from drafthouse_tui.tui.render.rows import Caption
from drafthouse_tui.tui.widgets.composer import Composer


class RunControls(Controls):
    @property
    def problem(self) -> str | None:
        desk = self.desk
        failure = self.review.state.breakdown
        if desk.runner.turn or not self.review.writable or budget_stop(self.review.state):
            return None
        return desk.storage_error or (standing(self.review.state).reason if failure else None)

    def can_pause(self) -> bool:
        return self.desk.has_work

    can_step = can_pause

    def do_pause(self) -> None:
        self._need_work()
        (
            self.desk.runner.pause
            if self.desk.runner.mode is Mode.RUNNING
            else self.desk.runner.go_on
        )()

    def do_step(self) -> None:
        self._need_work()
        self.desk.runner.step()

    def _need_work(self) -> None:
        self.desk.need_writable()
        if not self.desk.has_work:
            raise InputError(budget_stop(self.review.state) or "No turn is due.")

    def can_retry(self) -> bool:
        return self.problem is not None

    def do_retry(self) -> None:
        if not self.can_retry():
            raise InputError("No turn has failed.")
        self.desk.runner.retry()

    def can_add_round(self) -> bool:
        return self.review.writable and rounds_to_go_on(self.review.state) is not None

    async def do_add_round(self) -> None:
        if not await self.desk.act(person.add_round, sets_going=self.can_add_round()):
            raise InputError("No point is held back for want of a round.")

    def do_note(self) -> None:
        self.desk.need_writable()

        async def send(written: Written) -> None:
            await self.desk.act(partial(person.steer, note=written.text), draft="note")
            if next_turn(self.review.state) is None:
                self.app.toast("No turn is due, so the note waits for one.")

        about = [Caption("The next turn to start will read it, whichever agent's that is.")]
        self.desk.show(
            PromptDialog(
                "A note for the next turn",
                about,
                Composer(self.desk.unsent_texts, "note", "Such as: keep edits to one sentence"),
            ),
            send,
        )
