"""Says in a few words of our own how a point has fared, for a list of points."""

from drafthouse_tui.debate.events import Confirmation, FixAttempt
from drafthouse_tui.debate.state import Point
from drafthouse_tui.debate.vocabulary import Headway, Status
from drafthouse_tui.text import count
from drafthouse_tui.views.entries import describe
from drafthouse_tui.views.event_words import event_words
from drafthouse_tui.views.terms import status_word


def course_of(point: Point) -> list[str]:
    """Return the verb of each entry that changed the point's status or tried to, oldest first."""
    verbs = []
    status = None
    for entry in point.standing_thread:
        event = entry.event
        judges_a_draft = isinstance(event, Confirmation) and event.headway is not None
        is_move = entry.status is not status or isinstance(event, FixAttempt) or judges_a_draft
        if is_move and not entry.warning:
            verbs.append(describe(entry).short_verb)
            status = entry.status
    return verbs


def headway_of(point: Point) -> Headway | None:
    """Return how far the author's drafts have got with a point, if that is where it stands."""
    verdict = point.verdict_on_draft
    if verdict is None or point.status is not Status.CONTESTED:
        return None
    return Headway.PARTLY_ANSWERED if point.was_partly_answered else verdict.headway


def standing_phrases(point: Point) -> list[str]:
    """Return ways to say where a point stands, the fullest first. The last is its status.

    After a draft, that is the reviewer's verdict on how far the draft got.
    """
    if (headway := headway_of(point)) and (verdict := point.verdict_on_draft):
        is_as_before = headway is not verdict.headway
        return ["still partly answered" if is_as_before else event_words(verdict).verb]
    phrases = []
    course = course_of(point)
    if point.status is Status.FLAGGED and point.options:
        phrases.append(count(len(point.options), "option"))
    elif point.status is Status.FLAGGED and point.asks_for:
        phrases += ["asks you for a fact", "asks you"]
    elif len(course) > 1:
        phrases += [", ".join(course), course[-1]]
    return [*phrases, status_word(point.status)]
