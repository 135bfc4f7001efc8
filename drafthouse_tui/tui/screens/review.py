"""The review screen. It routes keys to the controls, and keeps the bars around the panes up to date."""

import asyncio
from collections.abc import Iterable
from inspect import isawaitable
from typing import Any, ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.screen import Screen

from drafthouse_tui.config.files import Config
from drafthouse_tui.debate.marks import changes_within
from drafthouse_tui.debate.turn_order import budget_stop, next_turn
from drafthouse_tui.engine.review import Review
from drafthouse_tui.engine.run.runner import Mode
from drafthouse_tui.engine.start.estimate import payers
from drafthouse_tui.engine.start.starting import OpenedReview
from drafthouse_tui.errors import InputError
from drafthouse_tui.text import one_line
from drafthouse_tui.tui import keys
from drafthouse_tui.tui.controls.applying import ApplyControls
from drafthouse_tui.tui.controls.opinions import OpinionControls
from drafthouse_tui.tui.controls.passages import PassageControls
from drafthouse_tui.tui.controls.points import PointControls
from drafthouse_tui.tui.controls.revising import RevisingControls
from drafthouse_tui.tui.controls.run import RunControls
from drafthouse_tui.tui.controls.time import TimeControls
from drafthouse_tui.tui.controls.view import ViewControls
from drafthouse_tui.tui.desk import Desk
from drafthouse_tui.tui.dialogs.menu import Finder, Item, Menu
from drafthouse_tui.tui.widgets.banner import Banner
from drafthouse_tui.tui.widgets.hints import Hint, Hints
from drafthouse_tui.tui.widgets.search_bar import SearchBar
from drafthouse_tui.tui.widgets.status_line import Progress, StatusLine, window_title
from drafthouse_tui.tui.widgets.text_view import TextView
from drafthouse_tui.tui.widgets.timeline import Timeline
from drafthouse_tui.tui.widgets.virtual_view import VirtualView

_FOR_A_POINT = (
    "escalate",
    "take_ruling",
    "diff",
    "comment",
    "priority",
    "reopen",
    "revert",
    "arbitrate",
    "check_claim",
    "ask",
    "edit",
    "copy",
    "fold",
)
_FOR_A_PASSAGE = ("raise_point", "ask", "diff", "edit", "copy")
_FOR_A_QUESTION = ("raise_point", "ask", "copy", "fold")


class ReviewScreen(Screen[OpenedReview | None]):
    """It closes with the review to open next, if there is one."""

    AUTO_FOCUS = "#debate"
    DEFAULT_CSS = """
    ReviewScreen { layers: base search; }
    #payers { max-height: 2; color: $muted; background: $panel; }
    #trouble { color: $error; background: $error 12%; }
    #offer { color: $warning; background: $warning 12%; }
    #trouble:ansi, #offer:ansi { background: transparent; text-style: bold; }
    """
    BINDINGS: ClassVar[list[BindingType]] = keys.bindings(keys.REVIEW, "do('{}')", at_once=True)

    def __init__(self, review: Review, mode: Mode, notes: list[str], config: Config) -> None:
        super().__init__()
        self.desk = desk = Desk(self, review, mode, config, self._update_bars)
        self.status = StatusLine()
        self.timeline = Timeline()
        self.hints = Hints()
        self._search = SearchBar()
        self._payers = Banner("payers")
        self._trouble = Banner("trouble")
        self._offer = Banner("offer")
        self._time = TimeControls(desk)
        self._run = RunControls(desk)
        self._points = PointControls(desk)
        self._revising = RevisingControls(desk)
        self._controls = (
            self,
            self._time,
            self._run,
            self._points,
            self._revising,
            ViewControls(desk),
            PassageControls(desk),
            OpinionControls(desk),
            ApplyControls(desk),
        )
        self._original_length = 0
        desk.panes.debate.notes = notes

    def compose(self) -> ComposeResult:
        yield from (
            self.status,
            self._payers,
            self.desk.panes,
            self._trouble,
            self._offer,
            self.timeline,
            self.hints,
            self._search,
        )

    async def on_mount(self) -> None:
        await self.desk.guarded(self._open())

    async def _open(self) -> None:
        desk = self.desk
        review = self.desk.review
        self._original_length = len(
            await review.run(lambda record: record.spec_at(record.steps[0]))
        )
        await desk.load_panes()
        if review.writable:
            desk.start(desk.serve(), "engine")
            desk.start(self._say_who_pays(), "payers")
            desk.start(self._revising.watch_original(), "original")
            self._offer_unsent()
        else:
            desk.runs_elsewhere = await review.run(lambda record: record.is_running)
            desk.start(desk.follow(), "follow")

    async def _say_who_pays(self) -> None:
        """Also for a review that was only opened, since one key can set it going."""
        try:
            line = await asyncio.to_thread(payers, self.desk.review.setup)
        except InputError as error:
            line = str(error)
        self._payers.show(one_line(line))

    def _offer_unsent(self) -> None:
        desk = self.desk
        app = self.desk.app
        unsent = [f"your {name}" for name in desk.unsent_texts.texts if "\n" not in name] + [
            "your edit"
        ] * self._revising.scratch.has_edits
        if unsent:
            app.toast(
                f"Not sent last time, and kept: {', '.join(unsent)}. The same key brings it back."
            )
        for name in desk.unsent_texts.texts:
            if (point_id := name.rpartition(" ")[2]) in desk.review.state.points:
                desk.panes.select(point_id)

    def _method(self, name: str) -> Any:
        return next(
            (getattr(controls, name) for controls in self._controls if hasattr(controls, name)),
            None,
        )

    def can(self, action: str) -> bool:
        return (check := self._method(f"can_{action}")) is None or check()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not self._search.display

    async def action_do(self, action: str) -> None:
        async def do() -> None:
            if isawaitable(result := self._method(f"do_{action}")()):
                await result
            await self.desk.dialog_is_up()

        await self.desk.guarded(do())

    def do_palette(self) -> None:
        actions = (key.id for key in keys.REVIEW if key.id != "palette")
        self.desk.show(Finder("Commands", self._items(actions, named=True)), self.action_do)

    def do_actions(self) -> None:
        panes = self.desk.panes
        if panes.spec.cursor:
            heading = "The passage"
            actions = list(_FOR_A_PASSAGE)
        elif panes.selected:
            heading = panes.selected
            actions = list(_FOR_A_POINT if self.desk.live_point else _FOR_A_QUESTION)
        else:
            self.do_palette()
            return
        self.desk.show(Menu(heading, self._items(actions)), self.action_do)

    def _items(self, actions: Iterable[str], *, named: bool = False) -> list[Item]:
        app = self.desk.app
        return [
            Item(
                action,
                keys.BY_ID[action].does,
                action.replace("_", " ") * named,
                app.keys_for(action),
            )
            for action in actions
            if named or self.can(action)
        ]

    @on(Timeline.Chosen)
    def _scrub_to_click(self, message: Timeline.Chosen) -> None:
        self._time.scrub_to(message.step)

    @on(VirtualView.Clicked)
    async def _select_clicked(self, message: VirtualView.Clicked) -> None:
        self.desk.panes.select(message.subject)
        await self.action_do("actions") if message.double else self._update_bars()

    @on(TextView.SelectionChanged)
    def _follow_selection(self) -> None:
        panes = self.desk.panes
        if panes.spec.cursor and panes.selected:
            panes.spec.selected = None
            panes.debate.select(None)
            panes.summary.select(None)
        self._update_bars()

    def _update_bars(self) -> None:
        desk = self.desk
        review = self.desk.review
        app = self.desk.app
        if not self.is_attached:
            return
        document = desk.panes.spec.document
        turn = desk.runner.turn
        progress = Progress(
            review.state,
            desk.runner.mode,
            turn,
            review.writable,
            None if desk.scrubbed_to is None else review.steps[desk.scrubbed_to].round,
            len(document.text) / self._original_length - 1 if document else 0,
            tuple(desk.meters.values()),
            self._time.speed if self._time.playing else None,
            desk.runs_elsewhere,
        )
        self.status.show(progress)
        desk.panes.set_class(desk.panes.debate.lanes > 1 and desk.scrubbed_to is None, "-panel")
        app.terminal.set_title(window_title(progress))
        self.timeline.show(review.steps, desk.scrubbed_to, turn, desk.panes.selected)
        problem = self._run.problem and f"✗ Press {app.key('retry')} to retry. {self._run.problem}"
        if turn is None and (stop := budget_stop(review.state)) and next_turn(review.state):
            problem = f"■ {stop}"
        self._trouble.show(problem or "")
        changed = f"Your file, {one_line(review.state.settings.spec_name)}, has changed. {app.key('merge')} merges that in."
        self._offer.show(changed * self._revising.original_changed)
        self.hints.show([*self._hints_now(), ("help", "help")])

    def _hints_now(self) -> list[Hint]:
        """The most useful first."""
        desk = self.desk
        panes = self.desk.panes
        if self._time.playing:
            return [
                ("play", "stop"),
                ("slower faster", "speed"),
                ("diff", "diff"),
                ("live", "live"),
            ]
        if panes.spec.cursor:
            moves = [("row_up row_down", "block"), ("previous_sentence next_sentence", "sentence")]
            return [
                ("raise_point", "raise point"),
                ("ask", "ask"),
                *[("diff", "why changed")]
                * bool(changes_within(panes.state.marks, panes.spec.cursor)),
                *moves,
                ("copy", "copy"),
                ("deselect", "done"),
            ]
        question = desk.review.state.questions.get(panes.selected or "")
        offered = (
            ("copy", "copy", panes.current.dragged),
            ("retry", "retry", self.can("retry")),
            ("back forward", "scrub", True),
            ("live", "live", desk.scrubbed_to is not None),
            ("next_for_you", "next for you", self._points.waiting_ids),
            (
                "next_point previous_point",
                "points",
                panes.state.points and not self._points.waiting_ids,
            ),
            ("escalate", self._points.name_of_escalate, self.can("escalate")),
            ("take_ruling", "as before", self.can("take_ruling")),
            (
                "raise_point",
                "make it a point",
                question and question.answer and not question.became,
            ),
            (
                "ask",
                "ask again",
                question and not question.answer and question.id not in desk.answering,
            ),
            ("pause", "pause" if desk.runner.mode is Mode.RUNNING else "go on", self.can("pause")),
            ("add_round", "one more round", self.can("add_round")),
            ("diff", "diff", panes.state.changes),
            ("apply", "apply", self.can("apply") and desk.review.state.unapplied_points),
            ("actions", "more" if panes.selected else "commands", True),
            ("quit", "quit", True),
        )
        return [(actions, label) for actions, label, is_on in offered if is_on]
