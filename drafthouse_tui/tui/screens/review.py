"""The review screen. It routes keys to the engine, and the engine's notices to the widgets."""

import asyncio
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widgets import Footer, Static

from drafthouse_tui.agents.base import Activity, Reset, Text, Thinking
from drafthouse_tui.debate.events import Usage
from drafthouse_tui.debate.routing import budget_stop, next_turn, rounds_to_go_on
from drafthouse_tui.debate.vocabulary import Role
from drafthouse_tui.debate.wording import grouped_points
from drafthouse_tui.engine import person
from drafthouse_tui.engine.history import Step
from drafthouse_tui.engine.notices import CallStarted, Committed, Notice
from drafthouse_tui.engine.outlook import payers
from drafthouse_tui.engine.record import Record
from drafthouse_tui.engine.review import Review
from drafthouse_tui.engine.runner import Mode, Runner
from drafthouse_tui.errors import DraftHouseError, InputError
from drafthouse_tui.spec.text import one_line, visible
from drafthouse_tui.tui.meter import Meter
from drafthouse_tui.tui.render.rows import styled
from drafthouse_tui.tui.screens.decision import Choice, DecisionDialog
from drafthouse_tui.tui.screens.help import HelpScreen
from drafthouse_tui.tui.widgets.panes import Panes
from drafthouse_tui.tui.widgets.status_line import Progress, StatusLine
from drafthouse_tui.tui.widgets.timeline import Timeline
from drafthouse_tui.tui.widgets.virtual_view import VirtualView

_bind = partial(Binding, show=False)
_QUIT = "Quit; 'drafthouse resume' goes on later"


class ReviewScreen(Screen[None]):
    AUTO_FOCUS = "#debate"
    DEFAULT_CSS = """
    #payers { display: none; height: auto; max-height: 2; padding: 0 1; color: $muted; background: $panel; }
    #trouble { display: none; height: auto; max-height: 5; padding: 0 1; color: $error; background: $error 12%; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(
            "left_square_bracket", "scrub(-1)", "scrub", key_display="[ ]", id="back", tooltip="Show the step before"
        ),
        _bind("right_square_bracket", "scrub(1)", "forward", id="forward", tooltip="Show the step after"),
        Binding("l", "live", "live", id="live", tooltip="Return to the live review, and follow it"),
        Binding("n", "next_for_you", "next for you", id="next_for_you", tooltip="Go to the next point that needs you"),
        Binding("e", "escalate", "escalate", id="escalate", tooltip="Flag the selected point, and decide it"),
        Binding("r", "retry", "retry", id="retry", tooltip="Try a failed turn again"),
        Binding("space", "pause", "pause", id="pause", tooltip="Pause once this turn has finished"),
        Binding("space", "go_on", "go on", id="go_on", tooltip="Go on after a pause"),
        Binding("plus", "add_round", "one more round", id="add_round", tooltip="Allow one more round, once at the cap"),
        _bind("s", "step", "step", id="step", tooltip="Take a single turn, then pause"),
        _bind("j", "select(1)", "next point", id="next_point", tooltip="Select the next point"),
        _bind("k", "select(-1)", "previous point", id="previous_point", tooltip="Select the previous point"),
        _bind("escape", "deselect", "deselect", id="deselect", tooltip="Select no point"),
        _bind("tab", "pane(1)", "next pane", id="next_pane", tooltip="Go to the next pane"),
        _bind("shift+tab", "pane(-1)", "previous pane", id="previous_pane", tooltip="Go to the previous pane"),
        _bind("t", "app.switch_theme", "theme", id="theme", tooltip="Switch between dark and light"),
        Binding("question_mark", "help", "help", id="help", tooltip="Show this help"),
        Binding("q", "app.quit", "quit", id="quit", tooltip=_QUIT),
        _bind("ctrl+c", "app.quit", "quit", id="interrupt", tooltip=_QUIT),
    ]

    def __init__(self, review: Review, mode: Mode, notes: Sequence[str]) -> None:
        super().__init__()
        self.review = review
        self.runner = Runner(review, self._hear, mode)
        self.panes, self.status, self.timeline = Panes(), StatusLine(), Timeline()
        self.scrubbed_to: int | None = None
        self._trouble = Static(id="trouble", markup=False)
        self._payers = Static(id="payers", markup=False)
        self.panes.debate.notes = notes
        self._meter = Meter()
        self._storage_error: str | None = None
        self._original_length = 0
        self._loading = False
        self._stale = False
        self._offered: list[bool | None] = []

    def compose(self) -> ComposeResult:
        yield from (self.status, self._payers, self.panes, self._trouble, self.timeline, Footer())

    async def on_mount(self) -> None:
        self._original_length = len((await self.review.document_at(self.review.steps[0])).text)
        await self._load_panes()
        if self.review.writable:
            self.run_worker(self._serve(), name="engine")
            self.run_worker(self._say_who_pays(), name="payers")

    async def _serve(self) -> None:
        while True:
            try:
                await self.runner.serve()
            except DraftHouseError as error:
                self._storage_error = str(error)
                self.panes.debate.end_reply()
                self.runner.hold()
                self._update_panes()
            except Exception as error:
                self.app.exit(error)
                return

    async def _say_who_pays(self) -> None:
        """Also for a review that was only opened, since one key can set it going."""
        try:
            line = await asyncio.to_thread(payers, self.review.setup)
        except InputError as error:
            line = str(error)
        self._payers.display = bool(line)
        self._payers.update(styled(one_line(line)))

    def _hear(self, notice: Notice) -> None:
        if isinstance(notice, Text | Thinking | Activity | Reset):
            self._meter.last_heard = time.monotonic()
            self.panes.debate.add_to_reply(notice)
        elif isinstance(notice, Usage):
            self._meter.usage = notice
        elif isinstance(notice, Committed):
            if notice.step.role in (Role.REVIEWER, Role.IMPLEMENTER):
                self.panes.debate.end_reply()
                self._meter.usage = None
            self._update_panes()
        else:
            if isinstance(notice, CallStarted):
                self._storage_error, self._meter = None, Meter(notice.context_share)
                self.panes.debate.start_reply(notice)
            self._update_bars()

    def _update_panes(self) -> None:
        """The marker moves at once. Keys repeat faster than a step loads, so only the last one asked for is loaded."""
        self._update_bars()
        self._stale = True
        if not self._loading:
            self._loading = True
            self.run_worker(self._load_while_stale(), name="load")

    async def _load_while_stale(self) -> None:
        try:
            while self._stale:
                self._stale = False
                await self._load_panes()
        except DraftHouseError as error:
            self._toast(str(error))
        finally:
            self._loading = False

    async def _load_panes(self) -> None:
        steps, index = self.review.steps, self.scrubbed_to
        document = await self.review.document_at(steps[-1 if index is None else index])
        if steps is self.review.steps or index is not None:
            self.panes.show(steps, index, document)
            self._update_bars()
        else:
            self._update_panes()

    def _update_bars(self) -> None:
        review, runner, document = self.review, self.runner, self.panes.spec.document
        growth = len(document.text) / self._original_length - 1 if document else 0
        scrubbed = None if self.scrubbed_to is None else review.steps[self.scrubbed_to].round
        self.status.show(
            Progress(review.state, runner.mode, runner.turn, review.writable, scrubbed, growth, self._meter)
        )
        self.timeline.show(review.steps, self.scrubbed_to, runner.turn)
        problem = self._problem and f"✗ Press r to retry. {self._problem}"
        if runner.turn is None and next_turn(review.state) and (stop := budget_stop(review.state)):
            problem = f"■ {stop}"
        if problem or self._trouble.display:
            self._trouble.display = problem is not None
            self._trouble.update(styled(problem or ""))
        offered = [self.check_action(action, ()) for action in ("retry", "pause", "go_on", "add_round")]
        if offered != self._offered:
            self._offered = offered
            self.refresh_bindings()

    @property
    def _problem(self) -> str | None:
        failure = self.review.state.breakdown
        if self.runner.turn or not self.review.writable or budget_stop(self.review.state):
            return None
        return self._storage_error or (f"The {failure.role}'s turn failed: {failure.message}" if failure else None)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        """Asked on every key, so each answer is worked out only for its own action."""
        match action:
            case "retry":
                return self._problem is not None
            case "pause":
                return self.runner.mode is Mode.RUNNING and self._has_work
            case "go_on":
                return self.runner.mode is not Mode.RUNNING and self._has_work
            case "step":
                return self._has_work
            case "add_round":
                return self.review.writable and rounds_to_go_on(self.review.state) is not None
        return True

    @property
    def _has_work(self) -> bool:
        state = self.review.state
        return self.review.writable and next_turn(state) is not None and not budget_stop(state)

    def action_scrub(self, by: int) -> None:
        self._scrub_to((self._live_position if self.scrubbed_to is None else self.scrubbed_to) + by)

    @on(Timeline.Chosen)
    def _scrub_to_click(self, message: Timeline.Chosen) -> None:
        self._scrub_to(message.step)

    @property
    def _live_position(self) -> int:
        """While a turn streams, it is a stop of its own after the last commit."""
        return len(self.review.steps) - (self.runner.turn is None)

    def _scrub_to(self, position: int) -> None:
        position = max(0, position)
        self.scrubbed_to = position if position < self._live_position else None
        self._update_panes()

    def action_live(self) -> None:
        self.scrubbed_to = None
        self.panes.debate.action_to_end()
        self._update_panes()

    def action_pause(self) -> None:
        self.runner.pause()

    def action_go_on(self) -> None:
        self.runner.go_on()

    def action_step(self) -> None:
        self.runner.step()

    def action_retry(self) -> None:
        self.runner.retry()

    async def action_add_round(self) -> None:
        await self._act(person.add_round, sets_going=True)

    def action_pane(self, by: int) -> None:
        self.panes.cycle(by)

    def action_help(self) -> None:
        self.app.push_screen(HelpScreen([*self.BINDINGS, *VirtualView.BINDINGS], DecisionDialog.BINDINGS))

    def action_select(self, by: int) -> None:
        ids = [point.id for _, points in grouped_points(self.panes.state) for point in points]
        self.panes.select(_neighbour(ids, self.panes.selected, by))

    def action_deselect(self) -> None:
        self.panes.select(None)

    @on(VirtualView.PointClicked)
    def _select_clicked(self, message: VirtualView.PointClicked) -> None:
        self.panes.select(message.point_id)

    async def action_next_for_you(self) -> None:
        point_id = _neighbour(self._waiting_ids, self.panes.selected, 1)
        if point_id is None:
            self._toast("Nothing needs you. To step in anyway, select a point with j or k, and press e.")
        else:
            await self._select_live(point_id)

    @property
    def _waiting_ids(self) -> list[str]:
        waiting = self.review.state.waiting_for(Role.PERSON)
        return [point.id for point in sorted(waiting, key=lambda point: -point.priority.rank)]

    async def _select_live(self, point_id: str) -> None:
        self.scrubbed_to = None
        await self._load_panes()
        self.panes.select(point_id)

    async def action_escalate(self) -> None:
        point_id = self.panes.selected or next(iter(self._waiting_ids), None)
        if point_id is None:
            self._toast("Select a point first, with j, k or a click.")
        elif await self._act(partial(person.flag, point_id=point_id)):
            await self._select_live(point_id)
            state = self.review.state
            document = await self.review.document_at(self.review.steps[-1])
            self.app.push_screen(DecisionDialog(state.points[point_id], state, document), partial(self._rule, point_id))

    async def _rule(self, point_id: str, choice: Choice | None) -> None:
        if choice is None:
            return
        ruling = partial(person.rule, point_id=point_id, decision=choice.decision, text=choice.text)
        if await self._act(ruling, sets_going=True):
            # Left selected, the point would be taken up again by an `e` that was meant for the next one.
            self.panes.summary.action_to_start()
            self.panes.select(None)
            self.action_live()

    async def _act(self, action: Callable[[Record], Step | None], *, sets_going: bool = False) -> bool:
        if not self.review.writable:
            self._toast("Another process holds this review, so it is read-only here. Decide there, or quit it.")
            return False
        try:
            await self.runner.act(action, sets_going=sets_going)
        except DraftHouseError as error:
            self._toast(str(error))
            return False
        return True

    def _toast(self, message: str) -> None:
        self.notify(visible(message), markup=False)


def _neighbour(ids: list[str], current: str | None, by: int) -> str | None:
    if not ids:
        return None
    return ids[(ids.index(current) + by) % len(ids)] if current in ids else ids[0 if by > 0 else -1]
