"""Describes each kind of text that can be written in the decision dialog."""

import re
from dataclasses import dataclass

from drafthouse_tui.debate.rulings import ruling_text
from drafthouse_tui.debate.state import Point, Question, State
from drafthouse_tui.debate.vocabulary import Decision
from drafthouse_tui.tui.deciding.asking import WHAT_IT_COSTS
from drafthouse_tui.tui.deciding.offers import fixer_in, wants_words
from drafthouse_tui.tui.deciding.queue import asks_to_confirm
from drafthouse_tui.tui.services import unsent_names
from drafthouse_tui.tui.services.unsent_names import PointText

_CHOSEN_OPTION = re.compile(r"\AOption \d,\s*")
_EFFECTS = {
    Decision.FIX: "have it fixed",
    Decision.DISMISS: "dismiss it",
    Decision.DEFER: "defer it",
}


@dataclass(frozen=True)
class Draft:
    """Says what the text in the box is for."""

    name: str
    """What the text is kept under, until it is sent."""
    title: str
    placeholder: str
    decision: Decision | None
    """The ruling that it gives, or None for a question."""
    suggestion: str = ""
    """What the box starts with, if nothing is kept."""
    may_change_decision: bool = False

    @property
    def heading(self) -> str:
        """Return the words above the box, which say what sending it will do."""
        return f"{self.title}: {_EFFECTS[self.decision]}" if self.decision else self.title

    def words_to_store(self, point: Point, typed: str) -> str:
        """Return what a ruling with this text would store. A question stores no ruling."""
        # The comma after a chosen option is ours, and needless if nothing was added.
        words = typed.strip().removesuffix(",")
        return ruling_text(point, self.decision, words) if self.decision else ""


def ruling(point: Point, state: State) -> Draft:
    """Return the draft of a fix in the person's own words."""
    name = PointText.RULING.name_for(point.id)
    if wants_words(point):
        placeholder = f"The {fixer_in(state)} puts it into the spec"
        return Draft(name, "Your answer", placeholder, Decision.FIX)
    placeholder = "How should it be fixed?"
    if asks_to_confirm(point):
        placeholder = "What should the choice have been?"
    elif point.options:
        placeholder += " To add to an option, write “1, and also…”"
    return Draft(name, "Your ruling", placeholder, Decision.FIX)


def with_option(text: str, number: int) -> str:
    """Return a ruling's text with an option at its start, in place of any that was put there."""
    return f"Option {number}, {_CHOSEN_OPTION.sub('', text)}"


def dismissal(point: Point) -> Draft:
    """Return the draft of the reason for a dismissal."""
    name = PointText.REASON_TO_DISMISS.name_for(point.id)
    return Draft(name, "Your ruling", "Why does it need no fix?", Decision.DISMISS)


def deferral(point: Point) -> Draft:
    """Return the draft of the reason for a deferral."""
    name = PointText.REASON_TO_DEFER.name_for(point.id)
    return Draft(name, "Your ruling", "Why can it wait, and until when?", Decision.DEFER)


def question(point: Point, unanswered: str) -> Draft:
    """Return the draft of a question about the point. One that got no answer is offered again."""
    name = PointText.QUESTION.name_for(point.id)
    return Draft(name, "Ask the reviewer", WHAT_IT_COSTS, None, unanswered)


def last_answered(point: Point, state: State) -> Question | None:
    """Return the latest question about the point that has an answer."""
    answered = [each for each in state.conversation_on(point.id) if each.answer]
    return answered[-1] if answered else None


def adoption(answered: Question) -> Draft:
    """Return the draft of a ruling that starts as an answer's proposal, or else as all of it."""
    answer = answered.answer
    assert answer is not None
    return Draft(
        name=unsent_names.ruling_from(answered.id),
        title="Your ruling, from the answer",
        placeholder="Your ruling",
        decision=answer.decision,
        suggestion=answer.proposal or answer.text,
        may_change_decision=True,
    )
