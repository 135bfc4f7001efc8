"""Holds the decision dialog's keys. One of them rules on a point, and brings the next.

Every key, click and catching up runs in the app's own queue of messages. So they happen one at a
time and in order, and a key that is pressed during a commit waits for it.
"""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from typing import ClassVar

from textual import events, on
from textual.binding import BindingType

from drafthouse_tui.debate.vocabulary import Decision, Role
from drafthouse_tui.errors import DraftHouseError, InputError
from drafthouse_tui.files.unsent import UnsentTexts
from drafthouse_tui.text import count, one_line
from drafthouse_tui.tui import keys
from drafthouse_tui.tui.base_app import app_of
from drafthouse_tui.tui.deciding import drafts
from drafthouse_tui.tui.deciding.asking import Asker
from drafthouse_tui.tui.deciding.drafts import Draft
from drafthouse_tui.tui.deciding.footer import NOTICE_MARGIN, Notice
from drafthouse_tui.tui.deciding.frame import DecisionFrame
from drafthouse_tui.tui.deciding.key_guard import Intent, KeyGuard
from drafthouse_tui.tui.deciding.news import News
from drafthouse_tui.tui.deciding.offers import OPTION_NUMBERS, wants_words, why_not
from drafthouse_tui.tui.deciding.queue import waiting_ids
from drafthouse_tui.tui.deciding.sitting import Sitting
from drafthouse_tui.tui.keys import Action
from drafthouse_tui.tui.themes import Tone
from drafthouse_tui.tui.widgets.virtual_view import VirtualView

_Job = Callable[[], Awaitable[None]]
HandOff = Callable[[str, Callable[[], None]], Awaitable[None]]
"""Offers to hand off the point with this ID, and calls the function once it has been sent."""

_KEYS = (
    *keys.DECIDE,
    *keys.RULE,
    *keys.CHOICE,
    Action.TAKE_RULING,
    Action.TAKE_BACK,
    Action.OPEN_CODE,
)
# These are offered even where other letters begin an answer.
_BESIDE_TYPING = (Action.WRITE_RULING, Action.TAKE_BACK)
_SEND = "send"
_STREAM_BATCH_SECONDS = 0.05
_NEXT_DECISION = {
    Decision.FIX: Decision.DISMISS,
    Decision.DISMISS: Decision.DEFER,
    Decision.DEFER: Decision.FIX,
}


class DecisionDialog(DecisionFrame):
    """Takes the person through the points that wait for them. The loop is held meanwhile."""

    BINDINGS: ClassVar[list[BindingType]] = [
        *keys.bindings(_KEYS, "decide('{}')", at_once=True),
        *keys.fixed_bindings(keys.FIXED_IN_DECISION, at_once=True),
    ]

    def __init__(
        self,
        sitting: Sitting,
        news: News,
        asker: Asker,
        unsent: UnsentTexts,
        hand_off: HandOff,
        open_code: Callable[[str], Awaitable[None]],
        clear_selection: _Job,
    ) -> None:
        super().__init__(sitting, news, unsent)
        self._asker = asker
        self._hand_off = hand_off
        self._open_code = open_code
        self._clear_selection = clear_selection
        self._guard = KeyGuard()
        self._is_choosing_option = False
        self._is_update_due = False
        self._is_open = False

    # Opening and closing

    def begin(self) -> None:
        """Hold the loop, and start with the box hidden, so that one key rules."""
        self._is_open = True
        self._sitting.session.hold()
        self._news.on_change = self._update_soon
        super().begin()

    def close(self, result: None) -> None:
        """Let the loop go on, and leave. Whatever is being written is kept."""
        self._writing.close()
        self._let_go()
        super().close(result)

    def on_unmount(self) -> None:
        """Let the loop go on however the dialog ended, but start no call as the app exits."""
        if self.app.is_running:
            self._let_go()
        self._is_open = False

    def _let_go(self) -> None:
        if self._is_open:
            self._is_open = False
            self._news.on_change = None
            self._sitting.session.release()

    # Keeping up with the review

    def _update_soon(self) -> None:
        """Show what has been committed or streamed, with whatever else comes in the next moment."""
        if self._is_open and not self._is_update_due:
            self._is_update_due = True
            self.set_timer(_STREAM_BATCH_SECONDS, partial(self._run_in_turn, self._catch_up))

    async def _catch_up(self) -> None:
        self._is_update_due = False
        sitting = self._sitting
        shown = sitting.state
        if await sitting.catch_up():
            self._guard.note_change()
            self._show_new_point(self._notice_of_change())
        elif sitting.state is not shown:
            self.fit()
        else:
            self._redraw()

    def _notice_of_change(self) -> Notice:
        point = self._sitting.point
        if point.id in waiting_ids(self._sitting.state):
            return Notice(f"{point.id} has just changed. Read it again.", Tone.WARNING)
        skip = app_of(self).key(Action.SKIP)
        return Notice(f"{point.id} no longer waits for you. {skip} goes on.", Tone.WARNING)

    def _run_in_turn(self, job: _Job) -> None:
        self.app.call_later(self._run, job)

    async def _run(self, job: _Job) -> None:
        """Run a job, and show in the dialog why it could not be done."""
        if not self._is_open:
            return
        try:
            await job()
        except DraftHouseError as error:
            message = one_line(str(error))
            self._say(Notice(message, Tone.WARNING))
            if len(message) > self._inner_width - NOTICE_MARGIN:
                app_of(self).toast(message, trouble=True)

    # Keys and clicks

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Turn the ruling keys off while the person writes, so that they are typed as letters."""
        return action != "decide" or self._writing.draft is None

    async def action_decide(self, name: str) -> None:
        """Carry out one of the dialog's actions, or say why it has no meaning for this point."""
        await self._run(partial(self._decide, keys.BY_ID[name]))

    async def action_send(self) -> None:
        """Send what is written. Where only words can answer, open the box for them first."""
        await self._run(self._enter)

    def action_next_decision(self) -> None:
        """Offer the other rulings: in place of a fact, or for words that come from an answer."""
        draft = self._writing.draft
        if self._takes_typing:
            self._are_keys_wanted = True
            self._redraw()
        elif draft and draft.decision and draft.may_change_decision:
            self._writing.draft = replace(draft, decision=_NEXT_DECISION[draft.decision])
            self._say(Notice())

    async def action_back(self) -> None:
        """Stop writing and keep the draft or, if the person is not writing, leave."""
        if self._writing.draft:
            await self._writing.composer.take_in_keys()
            self._stop_writing()
        elif self._is_choosing_option:
            self._is_choosing_option = False
            self._say(Notice())
        else:
            self.close(None)

    def on_key(self, event: events.Key) -> None:
        """Where only words can answer, let a character that is no key of the dialog begin them."""
        character = event.character if event.is_printable else None
        if not (self._is_open and character and character.strip()):
            return
        if self._writing.draft:
            # It was already on its way to the page when the box opened.
            self._writing.composer.insert(character)
        elif wants_words(self._sitting.point):
            self._start_answer(character)
        else:
            # It does nothing, but shows that the person is still typing.
            self._guard.judge(event.key)

    @on(VirtualView.Clicked)
    def _choose_by_click(self, message: VirtualView.Clicked) -> None:
        """Select an offer on a click, and choose it on a double click."""
        if self._writing.draft:
            return
        if message.double or self._is_choosing_option:
            self._run_in_turn(partial(self._decide, keys.BY_ID[message.subject]))
        else:
            self.view.selected = message.subject
            self.view.repaint()

    async def _decide(self, action: Action) -> None:
        await self._catch_up()
        intent = self._guard.judge(action)
        point = self._sitting.point
        was_choosing = self._is_choosing_option
        self._is_choosing_option = False
        number = OPTION_NUMBERS.get(action)
        if character := self._character_typed_as(action):
            if intent in (Intent.MEANT, Intent.TYPED_AHEAD):
                self._start_answer(character)
        elif action is Action.TAKE_BACK:
            # It is about the ruling before, so it is meant even if it was typed ahead.
            intent = Intent.MEANT if intent is Intent.TYPED_AHEAD else intent
            await self._if_meant(intent, self._take_back)
        elif number and was_choosing:
            self._amend(action)
        elif action is Action.SKIP:
            await self._skip()
        elif action is Action.OPEN_CODE:
            await self._open_code(point.id)
        elif action is Action.HAND_OFF:
            skip = partial(self._skip, is_handed_off=True)
            await self._hand_off(point.id, partial(self._run_in_turn, skip))
        elif open_box := self._box_openers().get(action):
            open_box()
        else:
            await self._if_meant(intent, partial(self._rule_by_key, action))

    def _character_typed_as(self, action: Action) -> str:
        """Return the character of an action's key, if here it can only be an answer's first."""
        point = self._sitting.point
        if action in OPTION_NUMBERS and wants_words(point) and not point.options:
            return str(OPTION_NUMBERS[action])
        key = app_of(self).key(action)
        is_a_letter = len(key) == 1 and key.isalpha()
        return key if self._takes_typing and is_a_letter and action not in _BESIDE_TYPING else ""

    async def _enter(self) -> None:
        await self._writing.composer.take_in_keys()
        await self._catch_up()
        draft = self._writing.draft
        intent = self._guard.judge(_SEND)
        if draft is None and self.view.selected:
            await self._decide(keys.BY_ID[self.view.selected])
        elif draft is None:
            if wants_words(self._sitting.point):
                self._write_ruling()
        elif draft.decision is None:
            await self._ask(draft)
        else:
            await self._if_meant(intent, partial(self._rule_in_words, draft, draft.decision))

    async def _if_meant(self, intent: Intent, job: _Job) -> None:
        """Run a job that rules, unless its key was held, doubled or pressed too early."""
        if intent is Intent.MEANT:
            await job()
        elif intent is Intent.DOUBTFUL:
            await self._guard.wait_for_repeat()
            self._run_in_turn(partial(self._unless_followed, self._guard.happenings, job))
        elif self._writing.draft:
            raise InputError(f"Not sent, since {self._sitting.point.id} had only just come up.")
        else:
            aside = "repeated key ignored" if intent is Intent.REPEATED else "early key ignored"
            text = self._notice.text or "Nothing was ruled"
            self._say(self._notice._replace(text=text, aside=aside))

    async def _unless_followed(self, happenings: int, job: _Job) -> None:
        await self._catch_up()
        is_alone = self._guard.happenings == happenings
        await self._if_meant(Intent.MEANT if is_alone else Intent.REPEATED, job)

    # Ruling

    async def _rule_by_key(self, action: Action) -> None:
        self._require_meaning(action)
        message = await self._sitting.rule_by_key(action)
        await self._go_on(message, is_ruling=action is not Action.OVERRULE)

    async def _rule_in_words(self, draft: Draft, decision: Decision) -> None:
        words = draft.words_to_store(self._sitting.point, self._writing.composer.text)
        if not words and decision is Decision.FIX:
            return
        self._stop_writing()
        await self._go_on(await self._sitting.rule(decision, words), is_ruling=True)

    async def _go_on(self, message: str, *, is_ruling: bool) -> None:
        if await self._sitting.advance():
            self._arrive(Notice(f"✓ {message}", Tone.GOOD, offers_take_back=is_ruling))
            return
        await self._clear_selection()
        self.close(None)
        self._sitting.recorder.toast(message, is_ruling=is_ruling)

    async def _take_back(self) -> None:
        self._arrive(Notice(await self._sitting.take_back(), Tone.PRIMARY))

    async def _skip(self, *, is_handed_off: bool = False) -> None:
        sitting = self._sitting
        message = f"{sitting.point.id} is left for later"
        if await sitting.advance(skips=True):
            self._arrive(Notice(message))
            return
        self.close(None)
        waiting = len(waiting_ids(sitting.state))
        # A hand-off has said where the point went, which is the better last word.
        if waiting and not is_handed_off:
            app_of(self).toast(f"Left for later: {count(waiting, 'point')}.")

    def _arrive(self, notice: Notice) -> None:
        self._guard.note_new_point()
        self.app.call_later(self._guard.note_keys_drained)
        self._show_new_point(notice)

    def _require_meaning(self, action: Action) -> None:
        if reason := why_not(action, self._sitting.point, app_of(self).key):
            raise InputError(reason)

    # Writing and asking

    def _box_openers(self) -> dict[Action, Callable[[], None]]:
        point = self._sitting.point
        return {
            Action.WRITE_RULING: self._write_ruling,
            Action.DISMISS_BECAUSE: lambda: self._write(drafts.dismissal(point)),
            Action.DEFER_BECAUSE: lambda: self._write(drafts.deferral(point)),
            Action.AMEND: self._choose_option,
            Action.DISCUSS: self._start_asking,
            Action.ADOPT_ANSWER: self._adopt_answer,
        }

    def _write_ruling(self) -> None:
        self._write(drafts.ruling(self._sitting.point, self._sitting.state))

    def _write(self, draft: Draft) -> None:
        self._writing.open(draft)
        # A click on the page must not take the keys away from the box.
        self.view.can_focus = False
        self.set_focus(self._writing.composer)
        if self._notice.tone is Tone.WARNING:
            self._notice = Notice()
        self._redraw()

    def _start_answer(self, character: str) -> None:
        self._write_ruling()
        composer = self._writing.composer
        # Joined to a draft that was kept, 800 would turn 500 into 500800.
        composer.insert(f"\n{character}" if composer.text else character)

    def _stop_writing(self) -> None:
        self._writing.close()
        self._are_keys_wanted = True
        self.view.can_focus = True
        self.set_focus(self.view)
        self._redraw()

    def _choose_option(self) -> None:
        self._require_meaning(Action.AMEND)
        if len(self._sitting.point.options) == 1:
            self._amend(Action.OPTION_1)
        else:
            self._is_choosing_option = True
            self._say(Notice("Which option do you want to add to? Press its number.", Tone.PRIMARY))

    def _amend(self, option: Action) -> None:
        # A number that is no option must leave the person choosing, or the next one would rule.
        self._is_choosing_option = True
        self._require_meaning(option)
        self._is_choosing_option = False
        self._notice = Notice()
        self._write_ruling()
        composer = self._writing.composer
        composer.replace_all(drafts.with_option(composer.text, OPTION_NUMBERS[option]))

    def _start_asking(self) -> None:
        point = self._sitting.point
        # The box opens even if nobody can be asked, or the letters of the question would rule.
        self._write(drafts.question(point, self._asker.unanswered_text(point.id)))
        self._sitting.session.require_model(Role.REVIEWER)

    def _adopt_answer(self) -> None:
        answered = drafts.last_answered(self._sitting.point, self._sitting.state)
        if self._asker.is_answering(self._sitting.point.id):
            raise InputError("The reviewer is still answering.")
        if answered is None:
            ask = app_of(self).key(Action.DISCUSS)
            raise InputError(f"There is no answer to use yet. {ask} asks the reviewer.")
        self._write(drafts.adoption(answered))

    async def _ask(self, draft: Draft) -> None:
        text = self._writing.composer.text
        if not text.strip():
            return
        await self._asker.ask_about(self._sitting.point.id, text)
        self._notice = Notice()
        self._stop_writing()
        self._unsent.keep(draft.name, "")
        self._page_view.start_following()
        await self._catch_up()
