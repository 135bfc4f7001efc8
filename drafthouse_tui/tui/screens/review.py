"""Puts the review screen together, routes its keys to the controls, and updates its bars."""

import asyncio
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.screen import Screen

from drafthouse_tui.config.files import Config
from drafthouse_tui.debate.turn_order import budget_stop, next_turn, turn_awaiting_client
from drafthouse_tui.engine.session import Session
from drafthouse_tui.errors import InputError
from drafthouse_tui.files.unsent import UnsentTexts
from drafthouse_tui.text import one_line
from drafthouse_tui.tui import keys
from drafthouse_tui.tui.base_app import app_of
from drafthouse_tui.tui.controls.applying import ApplyControls
from drafthouse_tui.tui.controls.code import CodeControls
from drafthouse_tui.tui.controls.documents import DocumentControls
from drafthouse_tui.tui.controls.drafts import DraftControls
from drafthouse_tui.tui.controls.handler import Controls, Handler, Handlers
from drafthouse_tui.tui.controls.handoff import HandOffs
from drafthouse_tui.tui.controls.menus import MenuControls
from drafthouse_tui.tui.controls.opinions import OpinionControls
from drafthouse_tui.tui.controls.passages import PassageControls
from drafthouse_tui.tui.controls.points import PointControls
from drafthouse_tui.tui.controls.reading import ReadingControls
from drafthouse_tui.tui.controls.revising import RevisingControls
from drafthouse_tui.tui.controls.rulings import RulingControls
from drafthouse_tui.tui.controls.run import RunControls
from drafthouse_tui.tui.controls.time import TimeControls
from drafthouse_tui.tui.controls.view import ViewControls
from drafthouse_tui.tui.controls.widths import WidthControls
from drafthouse_tui.tui.curating.controls import CommentControls
from drafthouse_tui.tui.following.guide import Guide
from drafthouse_tui.tui.keys import Action
from drafthouse_tui.tui.result.controls import ResultControls
from drafthouse_tui.tui.result.exporting import ExportControls
from drafthouse_tui.tui.screens.review_hints import ReviewHints
from drafthouse_tui.tui.services import unsent_names
from drafthouse_tui.tui.services.alerts import Alerts
from drafthouse_tui.tui.services.follower import Follower
from drafthouse_tui.tui.services.jobs import Jobs
from drafthouse_tui.tui.services.live_calls import LiveCalls
from drafthouse_tui.tui.services.own_files import OwnFileWatcher
from drafthouse_tui.tui.services.scrubber import Scrubber
from drafthouse_tui.tui.services.selection import Selection
from drafthouse_tui.tui.timeline.widget import Timeline
from drafthouse_tui.tui.widgets.banner import Banner
from drafthouse_tui.tui.widgets.hints import Hints
from drafthouse_tui.tui.widgets.models.place import Place
from drafthouse_tui.tui.widgets.panes import SETTLING_SECONDS, Panes
from drafthouse_tui.tui.widgets.search_bar import SearchBar
from drafthouse_tui.tui.widgets.spec_pane import SpecPane
from drafthouse_tui.tui.widgets.status_line import ReviewStatus, StatusLine, window_title
from drafthouse_tui.tui.widgets.text_view import TextView
from drafthouse_tui.tui.widgets.virtual_view import VirtualView


class ReviewScreen(Screen[Session | None]):
    """Shows one review in three panes. It closes with the review to open next, if there is one."""

    AUTO_FOCUS = "#debate"
    DEFAULT_CSS = """
    ReviewScreen { layers: base result search; }
    #payers { max-height: 2; color: $muted; background: $panel; }
    #trouble { color: $error; background: $error 12%; }
    #offer { color: $warning; background: $warning 12%; }
    #trouble:ansi, #offer:ansi { background: transparent; text-style: bold; }
    """
    BINDINGS: ClassVar[list[BindingType]] = keys.bindings(keys.REVIEW, "do('{}')", at_once=True)

    def __init__(self, session: Session, config: Config, place: Place | None = None) -> None:
        super().__init__()
        self._first_place = place
        self.session = session
        self.panes = Panes()
        self.panes.debate.notes = session.notes
        self.status = StatusLine()
        self.timeline = Timeline()
        self.hints = Hints()
        self._search = SearchBar()
        self._payers = Banner("payers")
        self._trouble = Banner("trouble")
        self._offer = Banner("offer")
        self._original_length = 0

        app = app_of(self)
        reader = session.reader
        self.jobs = Jobs(self, self._update_bars)
        self.guide = Guide(session, self.panes, self._update_bars)
        self.scrubber = Scrubber(session, self.panes, self.jobs, self.guide)
        alerts = Alerts(reader.id, config, app.terminal, self.jobs)
        self.calls = LiveCalls(session, self.panes, self.jobs, self.scrubber, alerts)
        self._follower = Follower(session, self.jobs, self.scrubber, alerts)
        self._selection = Selection(app, session, self.panes)
        self._own_files = OwnFileWatcher(session, self.jobs)
        self._unsent = UnsentTexts(reader.folder)
        self.result = ResultControls(
            self, session, self.panes, self.jobs, self.scrubber, self._follower, self._search
        )
        # The guide hears first, so that it has let go of a reply before the panes show its step.
        session.listen(self.guide.on_progress)
        session.listen(self.calls.on_progress)
        session.listen(self._follower.on_progress)

        self.controls = self._make_controls(config)
        self._handlers: dict[Action, Handler] = {}
        for controls in self.controls:
            self._handlers.update(controls.handlers())
        self._footer = ReviewHints(
            session, self.panes, self.scrubber, self.calls, self._selection, self.is_available
        )

    def _make_controls(self, config: Config) -> list[Controls]:
        app = app_of(self)
        session = self.session
        panes = self.panes
        jobs = self.jobs
        scrubber = self.scrubber
        calls = self.calls
        selection = self._selection
        unsent = self._unsent
        hand_offs = HandOffs(app, session, jobs, config.handoff)
        code = CodeControls(session, panes, jobs)
        # The bars show the state of these four.
        self._time = TimeControls(app, session, panes, jobs, scrubber, calls, self._leave)
        self._run = RunControls(app, session, jobs, calls, unsent)
        self._revising = RevisingControls(app, session, panes, jobs, scrubber, self._own_files)
        self._comments = CommentControls(
            app, session, panes, jobs, scrubber, unsent, self.action_do
        )
        return [
            self,
            self._time,
            self._run,
            self._revising,
            DraftControls(app, session, jobs, scrubber, self._own_files),
            RulingControls(
                app, session, panes, jobs, scrubber, calls, selection, unsent, hand_offs, code
            ),
            code,
            PointControls(session, jobs, scrubber, selection, unsent),
            PassageControls(app, session, panes, jobs, scrubber, calls, selection, unsent),
            OpinionControls(app, session, jobs, calls, selection, unsent),
            ApplyControls(app, session, jobs),
            ExportControls(app, session, jobs),
            self._comments,
            self.result,
            ViewControls(app, panes, jobs, self._search),
            DocumentControls(app, session, panes, jobs),
            ReadingControls(app, session, panes, jobs),
            WidthControls(app, panes),
            MenuControls(app, panes, jobs, selection, self.is_available, self.action_do),
        ]

    def compose(self) -> ComposeResult:
        """Lay out the panes, with the bars above and below them."""
        yield self.status
        yield self._payers
        yield self.panes
        yield self._trouble
        yield self._offer
        yield self.timeline
        yield self.hints
        yield self._search

    async def on_mount(self) -> None:
        """Fill the panes, and then run the review, or follow it if it is read-only."""
        await self.jobs.run(self._open())
        app_of(self).release_keys()

    def on_screen_resume(self) -> None:
        """Show the result, if the review stopped while a dialog was open."""
        if self.result.is_due:
            self._update_bars()

    def handlers(self) -> Handlers:
        """Return the handler of the one action that the screen carries out itself."""
        return {Action.QUIT: Handler(self._leave)}

    def is_available(self, action: Action) -> bool:
        """Return whether an action is worth offering at this moment."""
        return self._handlers[action].is_available()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Turn the screen's keys off while the search bar is taking what is typed."""
        return not self._search.display

    async def action_do(self, name: str) -> None:
        """Carry out the action of this name. Every key of the screen is bound to this."""
        await self.jobs.run(self._carry_out(keys.BY_ID[name]))

    async def _carry_out(self, action: Action) -> None:
        handler = self.result.take_key(action) or self._handlers[action]
        pending = handler.run()
        if pending is not None:
            await pending
        await self.jobs.wait_for_dialog()

    async def _leave(self, next_review: Session | None = None) -> None:
        await self.jobs.close()
        # A second press of the quit key finds the screen already gone.
        if next_review or self.is_active:
            self.dismiss(next_review)

    async def _open(self) -> None:
        reader = self.session.reader
        if self.session.can_serve:
            # This is first, so that a quick answer is in the first frame and nothing moves later.
            self.jobs.start(self._say_who_pays(), "payers")
        self._original_length = len(await reader.spec_at(reader.steps[0]))
        await self.scrubber.load_panes()
        if self._first_place:
            self.panes.take_over(self._first_place)
        if not self.session.can_serve:
            await self._follower.start()
            return
        self.jobs.start(self.calls.serve(), "engine")
        self.set_timer(SETTLING_SECONDS, self._own_files.start)
        self._offer_unsent()

    async def _say_who_pays(self) -> None:
        """Name who pays, also for a review that was only opened, since one key can set it going."""
        try:
            line = await asyncio.to_thread(self.session.who_pays)
        except InputError as error:
            line = str(error)
        self._payers.show(one_line(line))

    def _offer_unsent(self) -> None:
        """Tell the person what they left unsent last time, and select the point that it is on."""
        # A name of two lines is only a detail of another text, such as a new point's priority.
        names = [name for name in self._unsent.texts if "\n" not in name]
        kept = [f"your {name}" for name in names]
        if self._revising.scratch.has_edits:
            kept.append("your edit")
        if not kept:
            return
        listed = ", ".join(kept)
        app_of(self).toast(f"Not sent last time, and kept: {listed}. The same key brings it back.")
        points_by_name = unsent_names.points_by_name(self.session.reader.state.points)
        for name in names:
            if name in points_by_name:
                self.panes.select(points_by_name[name])

    @on(Timeline.Chosen)
    def _scrub_to_click(self, message: Timeline.Chosen) -> None:
        self._time.scrub_to(message.step)

    @on(VirtualView.Clicked)
    async def _select_clicked(self, message: VirtualView.Clicked) -> None:
        self.panes.select(message.subject)
        if message.double:
            await self.action_do(Action.ACTIONS)
        else:
            self._update_bars()

    @on(SpecPane.MenuWanted)
    async def _list_documents(self) -> None:
        await self.action_do(Action.DOCUMENTS)

    @on(SpecPane.SightsChanged)
    def _update_hints(self) -> None:
        self.hints.show(self._footer.current(self.result, is_playing=self._time.is_playing))

    @on(Panes.FollowingStopped)
    def _show_the_way_back(self) -> None:
        self.guide.refresh()

    @on(TextView.SelectionChanged)
    def _follow_selection(self) -> None:
        """Deselect the thread once a passage is selected, so that keys act on one thing."""
        panes = self.panes
        if panes.spec.cursor and panes.selected:
            panes.spec.selected = None
            panes.debate.select(None)
            panes.summary.select(None)
        self._update_bars()

    def _update_bars(self) -> None:
        if not self.is_attached:
            return
        panes = self.panes
        scrubbed_to = self.scrubber.scrubbed_to
        progress = self._progress()
        self.status.show(progress)
        panes.make_room_for_lanes(panes.debate.lanes if scrubbed_to is None else 0)
        app_of(self).terminal.set_title(window_title(progress))
        self.timeline.show(self.session.reader.steps, scrubbed_to, progress.turn, panes.selected)
        self._trouble.show(self._trouble_text())
        self._offer.show(self._offer_text())
        self.result.update()
        self._comments.update()
        self._update_hints()

    def _progress(self) -> ReviewStatus:
        reader = self.session.reader
        scrubbed_to = self.scrubber.scrubbed_to
        document = self.panes.spec.document
        return ReviewStatus(
            state=reader.state,
            spec_label=reader.spec_label,
            headway=self.guide.headway,
            mode=self.session.mode,
            turn=self.session.turn,
            writable=reader.writable,
            scrubbed_round=None if scrubbed_to is None else reader.steps[scrubbed_to].round,
            growth=len(document.text) / self._original_length - 1 if document else 0,
            meters=tuple(self.calls.meters.values()),
            speed=self._time.speed if self._time.is_playing else None,
            runs_elsewhere=self._follower.is_held_elsewhere,
        )

    def _trouble_text(self) -> str:
        """Return why the review has stopped short, or nothing if it has not."""
        state = self.session.reader.state
        over_budget = budget_stop(state)
        if over_budget and self.session.turn is None and next_turn(state):
            return f"■ {over_budget}"
        if problem := self._run.problem:
            return f"✗ Press {app_of(self).key(Action.RETRY)} to retry. {problem}"
        return ""

    def _offer_text(self) -> str:
        news = self._own_files.news
        if not news:
            return self._words_on_absent_client()
        key = app_of(self).key
        if self.session.reader.state.settings.author_revises:
            return f"{news} {key(Action.RECHECK)} has the reviewer check the new draft."
        return f"{news} {key(Action.MERGE)} merges that in."

    def _words_on_absent_client(self) -> str:
        reader = self.session.reader
        turn = turn_awaiting_client(reader.state)
        if turn is None or self._follower.is_held_elsewhere or not reader.writable:
            return ""
        return f"The {turn.role} is your coding agent. If it has stopped, ask it to resume."
