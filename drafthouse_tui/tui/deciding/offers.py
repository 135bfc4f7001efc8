"""Says what is to be decided about a point, which rulings are offered, and why others are not."""

from collections.abc import Callable
from dataclasses import dataclass

from drafthouse_tui.debate.rulings import sensible_rulings
from drafthouse_tui.debate.state import Point, State
from drafthouse_tui.debate.vocabulary import Decision, FlagCause, Status
from drafthouse_tui.text import count, one_line
from drafthouse_tui.tui import keys
from drafthouse_tui.tui.deciding.queue import asks_to_confirm
from drafthouse_tui.tui.keys import Action
from drafthouse_tui.views.remarks import earlier_ruling_words
from drafthouse_tui.views.terms import FLAG_REASONS, status_word

DECISIONS = {
    Action.SIDE_REVIEWER: Decision.FIX,
    Action.SIDE_IMPLEMENTER: Decision.DISMISS,
    Action.DEFER: Decision.DEFER,
}
"""The ruling that each action of `keys.RULE` stands for."""
OPTION_NUMBERS = {keys.BY_ID[f"option_{number}"]: number for number in range(1, 10)}
"""The option that each of the numbered actions chooses."""

_WHAT_TO_DO = "What should be done about this point?"
_TRY_AGAIN = "Should the {fixer} try again, and how?"
_FIX_AGAIN = "Should this be fixed again, and how?"
_QUESTIONS = {
    FlagCause.CONTESTED_TWICE: _TRY_AGAIN,
    FlagCause.UNPROVEN_TWICE: _TRY_AGAIN,
    FlagCause.UNDOES_A_FIX: "Should this be fixed at the cost of an earlier fix?",
    FlagCause.REVERTED: _FIX_AGAIN,
    FlagCause.FIX_GONE: _FIX_AGAIN,
    FlagCause.FIX_TAKEN_BACK: _FIX_AGAIN,
    FlagCause.AGAINST_A_RULING: "Should this be fixed, given the earlier ruling?",
}
_NO_CHANGE_FROM = {Action.SIDE_IMPLEMENTER: Status.DISMISSED, Action.DEFER: Status.DEFERRED}


@dataclass(frozen=True)
class Offer:
    """Holds one answer to the question, which is listed under it with its key."""

    action: Action
    text: str
    aside: str = ""


def fixer_in(state: State) -> str:
    """Return who changes the text in this review."""
    return "author" if state.settings.author_revises else "implementer"


def question_on(point: Point, state: State) -> str:
    """Return what the person is to decide: an agent's question, or else one in our own words."""
    if asks_to_confirm(point):
        if all(choice.is_assumption for choice in point.unconfirmed_choices):
            return "Is what this fix assumed true?"
        return "Do you agree with what this fix decided for you?"
    if point.question:
        return point.question
    if point.status.finished:
        return "Do you want to change how this point ended?"
    if point.flag_cause is None:
        return _WHAT_TO_DO
    if sensible_rulings(point).implementer:
        return "Should this be fixed, or stay as it is?"
    return _QUESTIONS.get(point.flag_cause, _WHAT_TO_DO).format(fixer=fixer_in(state))


def why_asked(point: Point, state: State) -> str:
    """Return why the point came to the person, or nothing if the question says so by itself."""
    if point.flag_cause is None or point.flag_cause is FlagCause.PERSON:
        waits = state.settings.author_revises and not point.status.finished
        return "A fix waits for the author's next draft. No agent is called." if waits else ""
    if point.flag_cause is FlagCause.ESCALATED and point.question:
        return ""
    return f"It came to you because {FLAG_REASONS[point.flag_cause]}."


def offers_on(point: Point, state: State) -> list[Offer]:
    """Return the answers to list under the question. The footer has the other rulings."""
    if asks_to_confirm(point):
        offers = [
            Offer(Action.CONFIRM, "Confirm it"),
            Offer(Action.OVERRULE, "Overrule it", "takes the fix out, and flags the point"),
        ]
    else:
        offers = [*_answer_offers(point), *_option_offers(point), *_side_offers(point, state)]
    if likeness := earlier_ruling_words(point):
        offers.append(Offer(Action.TAKE_RULING, "Rule as before.", one_line(likeness)))
    return offers


def wants_words(point: Point) -> bool:
    """Tell whether an agent's question can only be answered in the person's own words."""
    if point.asks_for:
        return True
    return bool(point.question) and not point.options and not sensible_rulings(point).plain_fix


def _answer_offers(point: Point) -> list[Offer]:
    if not wants_words(point):
        return []
    aside = "only you know this" if point.asks_for else ""
    return [Offer(Action.WRITE_RULING, "Write your answer", aside)]


def _option_offers(point: Point) -> list[Offer]:
    offers = []
    for action, text in zip(OPTION_NUMBERS, point.options, strict=False):
        is_recommended = action is Action.OPTION_1 and len(point.options) > 1
        offers.append(Offer(action, one_line(text), "recommended" if is_recommended else ""))
    return offers


def _side_offers(point: Point, state: State) -> list[Offer]:
    sides = sensible_rulings(point)
    has_answers = bool(point.options) or wants_words(point)
    offers = []
    if sides.reviewer:
        offers.append(Offer(Action.SIDE_REVIEWER, "Side with the reviewer: have it fixed"))
    elif sides.plain_fix and not has_answers:
        how = f"the {fixer_in(state)} chooses how"
        offers.append(Offer(Action.SIDE_REVIEWER, "Have it fixed", how))
    elif not has_answers:
        offers.append(Offer(Action.WRITE_RULING, "Say what else should change"))
    if is_already(point, Action.SIDE_IMPLEMENTER):
        return offers
    aside = "its fix stays in the text" if point.has_proven_fix else ""
    if sides.implementer:
        offers.append(
            Offer(Action.SIDE_IMPLEMENTER, "Side with the implementer: dismiss it", aside)
        )
    elif not (has_answers or point.question):
        offers.append(Offer(Action.SIDE_IMPLEMENTER, "Dismiss it", aside))
    return offers


def is_already(point: Point, action: Action) -> bool:
    """Tell whether the action would give the point the status that it has."""
    return _NO_CHANGE_FROM.get(action) is point.status


def why_not(action: Action, point: Point, key: Callable[[Action], str]) -> str | None:
    """Return why an action has no meaning for this point, or None if it has one."""
    write = key(Action.WRITE_RULING)
    if action in OPTION_NUMBERS or action is Action.AMEND:
        if not point.options:
            return f"This point has no options. {write} writes a ruling."
        if OPTION_NUMBERS.get(action, 1) > len(point.options):
            return f"This point has only {count(len(point.options), 'option')}."
    # Wherever else a plain fix is not offered, it still leaves the way to the implementer.
    if action is Action.SIDE_REVIEWER and point.asks_for:
        return f"The fix needs your answer. {write} writes it."
    if action is Action.SIDE_REVIEWER and point.ruled_fix and point.status is Status.OPEN:
        return f"It is to be fixed already. {write} says what else should change."
    if action in keys.CHOICE and not asks_to_confirm(point):
        return "There is no choice to confirm or overrule here."
    if action is Action.TAKE_RULING and earlier_ruling_words(point) is None:
        return "This point looks like none that you have ruled on."
    if is_already(point, action):
        return f"It is {status_word(point.status)} already."
    return None
