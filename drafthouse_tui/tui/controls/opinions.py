"""A second opinion on a point, from an agent that has taken no part."""

from drafthouse_tui.debate.state import Point
from drafthouse_tui.debate.strategies import Advise
from drafthouse_tui.debate.vocabulary import Role
from drafthouse_tui.engine.run.consultations import Consultations, require_model
from drafthouse_tui.errors import InputError
from drafthouse_tui.text import one_line
from drafthouse_tui.tui.controls.base import Controls
from drafthouse_tui.tui.dialogs.prompt import PromptDialog, Written
from drafthouse_tui.tui.render.rows import Caption
from drafthouse_tui.tui.widgets.composer import Composer


class OpinionControls(Controls):
    def can_arbitrate(self) -> bool:
        return self.review.writable and self.desk.live_point is not None

    can_check_claim = can_arbitrate

    def _point(self) -> Point:
        point = self.desk.need_point()
        require_model(self.review, Role.JUDGE)
        if point.id in self.desk.answering or self.desk.runner.work == Advise(point.id):
            raise InputError(f"An opinion on {point.id} is on its way.")
        return point

    def do_arbitrate(self) -> None:
        point = self._point()
        reason = f"The person asked for {point.id} to be arbitrated."
        self.desk.consult(
            point.id, reason, lambda consultations, cause: consultations.advise(point.id, cause)
        )
        self.app.toast(
            f"Asking {self.review.setup.agent_for(Role.JUDGE).label} twice, with the sides in each order."
        )

    def do_check_claim(self) -> None:
        point = self._point()
        draft = f"claim about {point.id}"

        async def send(written: Written) -> None:
            claim = written.text.strip() or f"{point.title}\n{point.raised.body}".strip()

            async def check(consultations: Consultations, cause: int) -> None:
                await consultations.check_claim(point.id, claim, cause)
                self.desk.unsent_texts.keep(draft, "")

            require_model(self.review, Role.JUDGE)
            self.desk.consult(
                point.id, f"The person asked for a claim about {point.id} to be checked.", check
            )

        about = [Caption(one_line(point.title), "plain", bold=True), Caption("")]
        composer = Composer(
            self.desk.unsent_texts, draft, "The claim. Leave it empty to check the point itself"
        )
        heading = f"Have {self.review.setup.agent_for(Role.JUDGE).label} check a claim"
        self.desk.show(PromptDialog(heading, about, composer, may_be_empty=True), send)
