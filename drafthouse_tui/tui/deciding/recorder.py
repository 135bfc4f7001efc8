"""Puts the person's rulings on record or takes them back, and says in a line what was done."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.rulings import rulings_to_take_back
from drafthouse_tui.debate.vocabulary import Decision
from drafthouse_tui.engine.session import Session
from drafthouse_tui.files.unsent import UnsentTexts
from drafthouse_tui.text import count, one_line
from drafthouse_tui.tui.base_app import BaseApp
from drafthouse_tui.tui.keys import Action
from drafthouse_tui.tui.services import unsent_names

RULED = {Decision.FIX: "to be fixed", Decision.DISMISS: "dismissed", Decision.DEFER: "deferred"}
"""What each ruling makes of a point."""

_LONGEST_RULING_SHOWN = 100


class TakenBack(NamedTuple):
    """Holds the point to return to after a ruling was taken back, and the words that say so."""

    point_id: str
    message: str


@dataclass
class Recorder:
    """Makes and unmakes rulings, for the dialogs and the review screen alike."""

    app: BaseApp
    session: Session
    unsent: UnsentTexts
    _drafts_by_point: dict[str, dict[str, str]] = field(default_factory=dict)
    """The texts that each point's ruling made needless, which come back if it is taken back."""

    async def rule(self, point_ids: Sequence[str], decision: Decision, text: str = "") -> str:
        """Give one ruling on these points, and return the words that say so."""
        await self.session.rule(point_ids, decision, text)
        for point_id in point_ids:
            self._drop_drafts(point_id)
        if len(point_ids) > 1:
            return f"{RULED[decision].capitalize()}: {count(len(point_ids), 'point')}"
        point = self.session.reader.state.points[point_ids[0]]
        message = f"{point.id} {RULED[decision]}"
        if decision is Decision.FIX and self.session.reader.state.settings.author_revises:
            message += " by the author"
        if decision is not Decision.FIX and point.has_proven_fix:
            message += ", and its fix stays in the text"
        if point.ruling and point.ruling.text:
            message += f": {one_line(point.ruling.text, _LONGEST_RULING_SHOWN)}"
        return message

    def can_take_back(self) -> bool:
        """Tell whether `take_back` would succeed."""
        reader = self.session.reader
        return reader.writable and bool(rulings_to_take_back(reader.state))

    async def take_back(self) -> TakenBack:
        """Take back the last ruling, or raise `InputError` to say why that cannot be done."""
        given = rulings_to_take_back(self.session.reader.state)
        await self.session.take_back()
        for event in given:
            for name, text in self._drafts_by_point.pop(event.id, {}).items():
                self.unsent.keep(name, text)
        first = given[0]
        what = "ruling on" if isinstance(first, ev.Ruling) else "confirmation of"
        points = first.id if len(given) == 1 else count(len(given), "point")
        return TakenBack(first.id, f"Took back your {what} {points}")

    def toast(self, message: str, *, is_ruling: bool = True) -> None:
        """Say on the review screen what was just done, and how to take it back if it can be."""
        sentence = message if message.endswith((".", "…", "?", "!")) else f"{message}."
        if is_ruling and self.can_take_back():
            key = self.app.key(Action.TAKE_BACK)
            sentence += f"\n{key} takes it back, until an agent has acted on it."
        self.app.toast(sentence.replace("`", ""))

    def _drop_drafts(self, point_id: str) -> None:
        conversation = self.session.reader.state.conversation_on(point_id)
        names = [kind.name_for(point_id) for kind in unsent_names.RULING_TEXTS]
        names += [unsent_names.ruling_from(question.id) for question in conversation]
        drafts = {name: self.unsent.texts[name] for name in names if name in self.unsent.texts}
        self._drafts_by_point[point_id] = drafts
        for name in drafts:
            self.unsent.keep(name, "")
