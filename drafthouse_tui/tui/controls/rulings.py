"""Carries out the keys that find what waits for the person, and decide it."""

from dataclasses import dataclass

from drafthouse_tui.debate.state import Point, State
from drafthouse_tui.debate.vocabulary import Decision
from drafthouse_tui.engine.session import Session
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.unsent import UnsentTexts
from drafthouse_tui.text import count
from drafthouse_tui.tui.base_app import BaseApp
from drafthouse_tui.tui.controls.code import CodeControls
from drafthouse_tui.tui.controls.handler import Handler, Handlers
from drafthouse_tui.tui.controls.handoff import HandOffs
from drafthouse_tui.tui.deciding.asking import Asker
from drafthouse_tui.tui.deciding.batch import BatchDialog
from drafthouse_tui.tui.deciding.news import News
from drafthouse_tui.tui.deciding.queue import Queue, asks_to_confirm, stop_at, waiting_ids
from drafthouse_tui.tui.deciding.recorder import RULED, Recorder
from drafthouse_tui.tui.deciding.sitting import Sitting
from drafthouse_tui.tui.keys import Action
from drafthouse_tui.tui.services.jobs import Jobs
from drafthouse_tui.tui.services.live_calls import LiveCalls
from drafthouse_tui.tui.services.scrubber import Scrubber
from drafthouse_tui.tui.services.selection import Selection, neighbour
from drafthouse_tui.tui.widgets.panes import Panes
from drafthouse_tui.views.remarks import earlier_ruling_words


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
    code: CodeControls

    def __post_init__(self) -> None:
        self._recorder = Recorder(self.app, self.session, self.unsent)
        self._news = News(self.calls)
        self.session.listen(self._news.on_progress)

    def handlers(self) -> Handlers:
        """Return the handlers of the keys that lead to a ruling."""
        return {
            Action.NEXT_FOR_YOU: Handler(self._select_next_waiting),
            Action.ESCALATE: Handler(self._decide, self._can_decide),
            Action.TAKE_RULING: Handler(self._take_earlier_ruling, self._has_earlier_ruling),
            Action.BATCH: Handler(self._open_batch, self._can_batch),
            Action.TAKE_BACK: Handler(self._take_back, self._recorder.can_take_back),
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
        # It has Textual's text area, which is slow to import, and the panes should not wait.
        from drafthouse_tui.tui.deciding.dialog import DecisionDialog

        was_waiting = point_id in waiting_ids(self._state)
        if not asks_to_confirm(self._state.points[point_id]):
            await self.session.flag(point_id)
        await self.scrubber.select_live(point_id)
        step = self.scrubber.on_show
        document = await self.session.reader.document_at(step)
        queue = Queue(stop_at(step.state.points[point_id]), goes_on=was_waiting)
        sitting = Sitting(self.session, self.scrubber, self._recorder, queue, step.state, document)
        dialog = DecisionDialog(
            sitting,
            self._news,
            Asker(self.session, self.calls),
            self.unsent,
            self.hand_offs.offer,
            self.code.open,
            self._clear_selection,
        )
        self.jobs.show_dialog(dialog)

    async def _take_back(self) -> None:
        point_id, message = await self._recorder.take_back()
        await self.scrubber.select_live(point_id)
        self.app.toast(f"{message}.")

    def _has_earlier_ruling(self) -> bool:
        point = self.selection.point_to_act_on
        return point is not None and earlier_ruling_words(point) is not None

    async def _take_earlier_ruling(self) -> None:
        point = self.selection.require_point()
        if point.resembles is None or earlier_ruling_words(point) is None:
            raise InputError(f"{point.id} shows no earlier ruling of yours to take.")
        earlier = point.resembles
        message = await self._recorder.rule([point.id], earlier.decision, earlier.text)
        await self._clear_selection()
        self._recorder.toast(message)

    async def _clear_selection(self) -> None:
        # Left selected, the point would be taken up again by a key that was meant for the next.
        await self.scrubber.select_live(None)
        self.panes.summary.reveal(0, at_top=True)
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
            await self._recorder.rule(still_open, decision)
            await self._clear_selection()
        message = f"{RULED[decision].capitalize()}: {count(len(still_open), 'point')}."
        if closed := len(ticked) - len(still_open):
            message += f" {closed} had been closed meanwhile."
        self._recorder.toast(message, is_ruling=bool(still_open))
