"""Carries out the keys that ask for a second opinion, from an agent that has taken no part."""

from dataclasses import dataclass

from drafthouse_tui.debate.state import Point
from drafthouse_tui.debate.vocabulary import Role
from drafthouse_tui.engine.session import Session
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.unsent import UnsentTexts
from drafthouse_tui.tui.base_app import BaseApp
from drafthouse_tui.tui.controls.handler import Handler, Handlers
from drafthouse_tui.tui.controls.points import title_pieces
from drafthouse_tui.tui.dialogs.prompt import PromptDialog, Written
from drafthouse_tui.tui.keys import Action
from drafthouse_tui.tui.services.composing import new_composer
from drafthouse_tui.tui.services.jobs import Jobs
from drafthouse_tui.tui.services.live_calls import LiveCalls
from drafthouse_tui.tui.services.selection import Selection
from drafthouse_tui.tui.services.unsent_names import PointText


@dataclass
class OpinionControls:
    """Has the judge arbitrate the selected point, or check a claim about it."""

    app: BaseApp
    session: Session
    jobs: Jobs
    calls: LiveCalls
    selection: Selection
    unsent: UnsentTexts

    def handlers(self) -> Handlers:
        """Return the handlers of the keys that call the judge."""
        return {
            Action.ARBITRATE: Handler(self._arbitrate, self.selection.can_act_on_point),
            Action.CHECK_CLAIM: Handler(self._check_claim, self.selection.can_act_on_point),
        }

    def _arbitrate(self) -> None:
        point = self._point_to_judge()
        self.calls.consult(point.id, lambda: self.session.arbitrate(point.id))
        judge = self.session.agent_label(Role.JUDGE)
        self.app.toast(f"Asking {judge} twice, with the sides in each order.")

    def _check_claim(self) -> None:
        point = self._point_to_judge()
        unsent_name = PointText.CLAIM.name_for(point.id)

        async def check(claim: str) -> None:
            await self.session.check_claim(point.id, claim)
            self.unsent.keep(unsent_name, "")

        async def send(written: Written) -> None:
            claim = written.text.strip() or f"{point.title}\n{point.raised.body}".strip()
            # The budget may have run out while the dialog was open.
            self.session.require_model(Role.JUDGE)
            self.calls.consult(point.id, lambda: check(claim))

        placeholder = "The claim. Leave it empty to check the point itself"
        composer = new_composer(self.unsent, unsent_name, placeholder)
        heading = f"Have {self.session.agent_label(Role.JUDGE)} check a claim"
        dialog = PromptDialog(heading, title_pieces(point), composer, may_be_empty=True)
        self.jobs.show_dialog(dialog, send)

    def _point_to_judge(self) -> Point:
        point = self.selection.require_point()
        self.session.require_model(Role.JUDGE)
        if point.id in self.calls.answering or self.session.is_advising_on(point.id):
            raise InputError(f"An opinion on {point.id} is on its way.")
        return point
