"""Says in a few words of our own how a point has fared, for a list of points."""

from drafthouse_tui.debate.events import FixAttempt
from drafthouse_tui.debate.state import Point
from drafthouse_tui.debate.vocabulary import Status
from drafthouse_tui.text import count
from drafthouse_tui.views.entries import describe
from drafthouse_tui.views.terms import status_word


def course_of(point: Point) -> list[str]:
    """Return the verb of each entry that changed the point's status or tried to, oldest first."""
    verbs = []
    status = None
    for entry in point.standing_thread:
        is_move = entry.status is not status or isinstance(entry.event, FixAttempt)
        if is_move and not entry.warning:
            verbs.append(describe(entry).short_verb)
            status = entry.status
    return verbs


def standing_phrases(point: Point) -> list[str]:
    """Return ways to say where a point stands, the fullest first. The last is its status."""
    phrases = []
    course = course_of(point)
    if point.status is Status.FLAGGED and point.options:
        phrases.append(count(len(point.options), "option"))
    elif point.status is Status.FLAGGED and point.asks_for:
        phrases += ["asks you for a fact", "asks you"]
    elif len(course) > 1:
        phrases += [", ".join(course), course[-1]]
    return [*phrases, status_word(point.status)]
