"""Carries out the keys that steer the agents."""

from dataclasses import dataclass

from drafthouse_tui.debate.outcome import standing
from drafthouse_tui.debate.turn_order import (
    budget_stop,
    next_turn,
    rounds_to_go_on,
    turn_awaiting_client,
)
from drafthouse_tui.engine.session import Mode, Session
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.unsent import UnsentTexts
from drafthouse_tui.tui.base_app import BaseApp
from drafthouse_tui.tui.controls.handler import Handler, Handlers
from drafthouse_tui.tui.dialogs.prompt import PromptDialog, Written
from drafthouse_tui.tui.keys import Action
from drafthouse_tui.tui.render.rows import Caption
from drafthouse_tui.tui.services import unsent_names
from drafthouse_tui.tui.services.composing import new_composer
from drafthouse_tui.tui.services.jobs import Jobs
from drafthouse_tui.tui.services.live_calls import LiveCalls


@dataclass
class RunControls:
    """Pauses, steps and retries the loop, gives it another round, and leaves notes for it."""

    app: BaseApp
    session: Session
    jobs: Jobs
    calls: LiveCalls
    unsent: UnsentTexts

    def handlers(self) -> Handlers:
        """Return the handlers of the keys that steer the agents."""
        return {
            Action.PAUSE: Handler(self._toggle_pause, lambda: self.session.has_work),
            Action.STEP: Handler(self._step, lambda: self.session.has_work),
            Action.RETRY: Handler(self._retry, lambda: self.problem is not None),
            Action.ADD_ROUND: Handler(self._add_round, self._can_add_round),
            Action.NOTE: Handler(self._write_note),
        }

    @property
    def problem(self) -> str | None:
        """Return the failure that a retry might mend, if the loop has stopped on one."""
        reader = self.session.reader
        state = reader.state
        is_out_of_reach = not reader.writable or self.session.is_held_elsewhere
        if self.session.turn or is_out_of_reach or budget_stop(state):
            return None
        if self.calls.storage_error:
            return self.calls.storage_error
        return standing(state).reason if state.breakdown else None

    def _toggle_pause(self) -> None:
        self._require_work()
        if self.session.mode is Mode.RUNNING:
            self.session.pause()
        else:
            self.session.go_on()

    def _step(self) -> None:
        self._require_work()
        self.session.step()

    def _require_work(self) -> None:
        self.session.require_free()
        if self.session.has_work:
            return
        state = self.session.reader.state
        if turn_awaiting_client(state):
            raise InputError("The next turn is your coding agent's. Ask it to resume the review.")
        raise InputError(budget_stop(state) or "No turn is due.")

    def _retry(self) -> None:
        self.session.require_free()
        if self.problem is None:
            raise InputError("No turn has failed.")
        self.session.retry()

    def _can_add_round(self) -> bool:
        reader = self.session.reader
        return reader.writable and rounds_to_go_on(reader.state) is not None

    async def _add_round(self) -> None:
        if self.session.reader.state.settings.author_revises:
            key = self.app.key(Action.RECHECK)
            raise InputError(f"The author makes the changes here. {key} takes in a new draft.")
        if await self.session.add_round() is None:
            raise InputError("No point is held back for want of a round.")

    def _write_note(self) -> None:
        self.session.require_writable()
        heading = "A note for the next turn"
        about = Caption("The next turn to start will read it, whichever agent's that is.")
        if self.session.reader.state.settings.author_revises:
            heading = "A note for the reviewer"
            about = Caption("The reviewer will read it when it next checks a draft.")
        composer = new_composer(
            self.unsent, unsent_names.NOTE, "Such as: keep edits to one sentence"
        )
        dialog = PromptDialog(heading, [about], composer)
        self.jobs.show_dialog(dialog, self._send_note)

    async def _send_note(self, written: Written) -> None:
        await self.session.steer(written.text)
        self.unsent.keep(unsent_names.NOTE, "")
        if next_turn(self.session.reader.state) is None:
            self.app.toast("No turn is due, so the note waits for one.")
