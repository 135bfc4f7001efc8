"""Carries out what the person does in the decision dialog, and moves them through the queue."""

from dataclasses import dataclass

from drafthouse_tui.debate.state import Point, State
from drafthouse_tui.debate.vocabulary import Decision
from drafthouse_tui.engine.session import Session
from drafthouse_tui.errors import InputError
from drafthouse_tui.spec.document import Document
from drafthouse_tui.tui.deciding.offers import (
    DECISIONS,
    OPTION_NUMBERS,
    offers_on,
    question_on,
)
from drafthouse_tui.tui.deciding.queue import Queue, Task, stop_at
from drafthouse_tui.tui.deciding.recorder import Recorder
from drafthouse_tui.tui.keys import Action
from drafthouse_tui.tui.services.scrubber import Scrubber

_HEADINGS = {Task.DECIDE: "Your decision", Task.CONFIRM: "Decided for you"}


@dataclass
class Sitting:
    """Holds one visit to the dialog. `state` and `document` are what the person is shown."""

    session: Session
    scrubber: Scrubber
    recorder: Recorder
    queue: Queue
    state: State
    document: Document
    _has_just_overruled: bool = False

    @property
    def point(self) -> Point:
        """Return the point on show, as it is shown."""
        return self.state.points[self.queue.current.point_id]

    @property
    def heading(self) -> str:
        """Return the dialog's heading, such as "Your decision · 2 of 5"."""
        heading = _HEADINGS[self.queue.current.task]
        place, total = self.queue.progress(self.state)
        return f"{heading} · {place} of {total}" if total > 1 else heading

    @property
    def can_take_back(self) -> bool:
        """Tell whether `take_back` would succeed."""
        return self.recorder.can_take_back() and not self._has_just_overruled

    async def catch_up(self) -> bool:
        """Take in the review's latest step, and tell whether it changes what is being asked."""
        before = _what_is_asked(self.point, self.state)
        await self._load()
        return _what_is_asked(self.point, self.state) != before

    async def rule_by_key(self, action: Action) -> str:
        """Give the ruling that one key stands for, and return the words that say so."""
        point = self.point
        if action is Action.CONFIRM:
            seen = [choice.text for choice in point.unconfirmed_choices]
            await self.session.confirm(point.id, seen)
            self._has_just_overruled = False
            return f"{point.id} confirmed"
        if action is Action.OVERRULE:
            await self.session.overrule(point.id)
            self._has_just_overruled = True
            return f"{point.id} overruled: its fix is out, and it needs your decision"
        if action is Action.TAKE_RULING and point.resembles:
            return await self.rule(point.resembles.decision, point.resembles.text)
        if action in OPTION_NUMBERS:
            return await self.rule(Decision.FIX, point.options[OPTION_NUMBERS[action] - 1])
        return await self.rule(DECISIONS[action])

    async def rule(self, decision: Decision, text: str = "") -> str:
        """Rule on the point on show, and return the words that say so."""
        message = await self.recorder.rule([self.point.id], decision, text)
        self._has_just_overruled = False
        return message

    async def take_back(self) -> str:
        """Take back the last ruling, return to its point, and return the words that say so."""
        if self._has_just_overruled:
            # The key would reach past the overrule, to a ruling that the person is content with.
            self._has_just_overruled = False
            raise InputError("An overrule cannot be taken back. Have the point fixed again.")
        point_id, message = await self.recorder.take_back()
        self.queue.return_to(stop_at(self.session.reader.state.points[point_id]))
        await self._show_current()
        return message

    async def advance(self, *, skips: bool = False) -> bool:
        """Go on to the next point, and tell whether there was one."""
        has_next = self.queue.advance(self.session.reader.state, skips=skips)
        if has_next:
            await self._show_current()
        return has_next

    async def _show_current(self) -> None:
        await self._load()
        await self.scrubber.select_live(self.point.id)

    async def _load(self) -> None:
        step = self.session.reader.steps[-1]
        if step.state is not self.state:
            self.document = await self.session.reader.document_at(step)
            self.state = step.state
        self.queue.current = stop_at(self.point)


def _what_is_asked(point: Point, state: State) -> object:
    """Return all that a key's meaning depends on, to compare with what it was."""
    return question_on(point, state), offers_on(point, state), point.unconfirmed_choices
