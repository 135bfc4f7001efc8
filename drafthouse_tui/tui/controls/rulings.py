"""Carries out the keys that find what waits for the person, and decide it."""

from dataclasses import dataclass
from functools import partial

from drafthouse_tui.debate.state import Point, State
from drafthouse_tui.debate.vocabulary import Decision
from drafthouse_tui.engine.session import Session
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.unsent import UnsentTexts
from drafthouse_tui.text import count
from drafthouse_tui.tui.base_app import BaseApp
from drafthouse_tui.tui.controls.handler import Handler, Handlers
from drafthouse_tui.tui.controls.handoff import HandOffs
from drafthouse_tui.tui.dialogs.batch import BatchDialog, is_a_question
from drafthouse_tui.tui.dialogs.decision import (
    Choice,
    Confirm,
    Decided,
    DecisionDialog,
    HandOff,
    Overrule,
    asks_to_confirm,
)
from drafthouse_tui.tui.keys import Action
from drafthouse_tui.tui.render.decision import choice_pieces, decision_pieces
from drafthouse_tui.tui.services.composing import new_composer
from drafthouse_tui.tui.services.jobs import Jobs
from drafthouse_tui.tui.services.live_calls import LiveCalls
from drafthouse_tui.tui.services.scrubber import Scrubber
from drafthouse_tui.tui.services.selection import Selection, neighbour
from drafthouse_tui.tui.services.unsent_names import PointText
from drafthouse_tui.tui.widgets.panes import Panes
from drafthouse_tui.views.remarks import earlier_ruling_words

_RULED = {Decision.FIX: "To be fixed", Decision.DISMISS: "Dismissed", Decision.DEFER: "Deferred"}


def waiting_ids(state: State) -> list[str]:
    """Return the points that wait for the person, in the order in which to take them.

    Questions come first, then what could go in a batch, and last the choices to confirm.
    """
    flagged = sorted(
        state.needing_person, key=lambda point: (not is_a_question(point), -point.priority.rank)
    )
    return [point.id for point in [*flagged, *_points_to_confirm(state)]]


def _points_to_confirm(state: State) -> list[Point]:
    points = [point for point in state.to_confirm if asks_to_confirm(point)]
    return sorted(points, key=lambda point: -point.priority.rank)


@dataclass
class RulingControls:
    """Opens the decision and batch dialogs, and carries out what the person chooses in them."""

    app: BaseApp
    session: Session
    panes: Panes
    jobs: Jobs
    scrubber: Scrubber
    calls: LiveCalls
    selection: Selection
    unsent: UnsentTexts
    hand_offs: HandOffs

    def handlers(self) -> Handlers:
        """Return the handlers of the keys that lead to a ruling."""
        return {
            Action.NEXT_FOR_YOU: Handler(self._select_next_waiting),
            Action.ESCALATE: Handler(self._decide, self._can_decide),
            Action.TAKE_RULING: Handler(self._take_earlier_ruling, self._has_earlier_ruling),
            Action.BATCH: Handler(self._open_batch, self._can_batch),
        }

    @property
    def _state(self) -> State:
        return self.session.reader.state

    async def _select_next_waiting(self) -> None:
        point_id = neighbour(waiting_ids(self._state), self.panes.selected, 1)
        if point_id is not None:
            await self.scrubber.select_live(point_id)
            return
        select = self.app.key(Action.NEXT_POINT)
        decide = self.app.key(Action.ESCALATE)
        self.app.toast(
            f"Nothing needs you. To step in, select a point ({select}) and press {decide}."
        )

    def _can_decide(self) -> bool:
        if self.panes.selected:
            return self.selection.can_act_on_point()
        return self.session.reader.writable and bool(waiting_ids(self._state))

    async def _decide(self) -> None:
        """Open the dialog on the selected point, or with none selected on the first that waits."""
        waiting = waiting_ids(self._state)
        if waiting and not self.panes.selected:
            await self._open_decision(waiting[0])
        else:
            await self._open_decision(self.selection.require_point().id)

    async def _open_decision(self, point_id: str) -> None:
        if not asks_to_confirm(self._state.points[point_id]):
            await self.session.flag(point_id)
        await self.scrubber.select_live(point_id)
        step = self.scrubber.on_show
        point = step.state.points[point_id]
        unsent_name = PointText.RULING.name_for(point_id)
        composer = new_composer(self.unsent, unsent_name, "How should it be fixed?")
        if asks_to_confirm(point):
            heading = f"Decided for you · {len(_points_to_confirm(self._state))} to confirm"
            dialog = DecisionDialog(point, choice_pieces(point, step.state), composer, heading)
        else:
            document = await self.session.reader.document_at(step)
            dialog = DecisionDialog(point, decision_pieces(point, step.state, document), composer)
        self.jobs.show_dialog(dialog, partial(self._carry_out, point))

    async def _carry_out(self, point: Point, decided: Decided) -> None:
        match decided:
            case HandOff():
                await self.hand_offs.offer(point.id)
            case Choice(decision, text):
                await self._rule([point.id], decision, text)
            case Confirm():
                seen = [choice.text for choice in point.unconfirmed_choices]
                await self.session.confirm(point.id, seen)
                await self._go_to_next_choice()
            case Overrule():
                await self.session.overrule(point.id)
                await self._go_to_next_choice()

    async def _go_to_next_choice(self) -> None:
        """Open the next choice to confirm straight away, so that each takes one key."""
        if waiting := _points_to_confirm(self._state):
            await self._open_decision(waiting[0].id)
            await self.jobs.wait_for_dialog()
        else:
            await self.scrubber.select_live(None)
            self.panes.summary.action_to_start()

    def _has_earlier_ruling(self) -> bool:
        point = self.selection.point_to_act_on
        return point is not None and earlier_ruling_words(point) is not None

    async def _take_earlier_ruling(self) -> None:
        point = self.selection.require_point()
        if point.resembles is None or earlier_ruling_words(point) is None:
            raise InputError(f"{point.id} shows no earlier ruling of yours to take.")
        await self._rule([point.id], point.resembles.decision, point.resembles.text)

    async def _rule(self, point_ids: list[str], decision: Decision, text: str = "") -> None:
        await self.session.rule(point_ids, decision, text)
        for point_id in point_ids:
            self.unsent.keep(PointText.RULING.name_for(point_id), "")
        # Left selected, the point would be taken up again by a key that was meant for the next.
        await self.scrubber.select_live(None)
        self.panes.summary.action_to_start()
        self.panes.debate.action_to_end()

    def _can_batch(self) -> bool:
        return self.session.reader.writable and bool(self._unfinished_points())

    def _unfinished_points(self) -> list[Point]:
        """Return the unfinished points that the filter lets through, in the summary's order."""
        unfinished = []
        for _, points in self.panes.filter.groups(self._state):
            unfinished += [point for point in points if not point.status.finished]
        return unfinished

    def _open_batch(self) -> None:
        self.session.require_writable()
        points = self._unfinished_points()
        if not points:
            where = " under this filter" if self.panes.filter.is_active else ""
            raise InputError(f"No point is unfinished{where}.")
        self.jobs.show_dialog(BatchDialog(points), self._rule_on_batch)

    async def _rule_on_batch(self, ruling: tuple[list[str], Decision]) -> None:
        ticked, decision = ruling
        # An agent may have closed some while the dialog was open. A ruling would reopen or relabel
        # those.
        points = self._state.points
        still_open = [point_id for point_id in ticked if not points[point_id].status.finished]
        if still_open:
            await self._rule(still_open, decision)
        message = f"{_RULED[decision]}: {count(len(still_open), 'point')}."
        if closed := len(ticked) - len(still_open):
            message += f" {closed} had been closed meanwhile."
        self.app.toast(message)
