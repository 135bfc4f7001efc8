"""Puts into a note how the review of a plan stands. It is pure."""

from drafthouse_tui.debate.outcome import bare_standing, deferred_points, model_notice
from drafthouse_tui.debate.state import Point, State
from drafthouse_tui.debate.vocabulary import Outcome
from drafthouse_tui.interop.hosts.notes import Note
from drafthouse_tui.text import one_line
from drafthouse_tui.views.choices import choice_words
from drafthouse_tui.views.terms import status_word

_LONGEST_REASON = 300


def note_on(state: State, review_id: str, why_fixes_are_out: str = "") -> Note:
    """Return the note for a plan whose file has all the fixes that it is going to get."""
    result = bare_standing(state)
    is_reviewed = result.outcome is not Outcome.INCOMPLETE
    notice = model_notice(state)
    if not is_reviewed:
        opening = "this plan was NOT reviewed to the end."
    elif notice:
        opening = "this plan was NOT reviewed by a model, only by mechanical checks."
    else:
        opening = "this plan was reviewed."
    changes = _words_on_changes(state, review_id)
    sentences = [opening, result.reason, changes, why_fixes_are_out]
    sentences.append(f"To see the review: drafthouse open {review_id}")

    details = [_open_point_words(point) for point in (*state.unfinished, *deferred_points(state))]
    for point in state.to_confirm:
        for choice in point.unconfirmed_choices:
            details.append(f"Not confirmed by the user, in {point.id}. {choice_words(choice)}")
    is_news = bool(changes or details or notice or why_fixes_are_out or not is_reviewed)
    return Note(" ".join(filter(None, sentences)), details, is_reviewed, is_news)


def _words_on_changes(state: State, review_id: str) -> str:
    """Say which fixes the plan has, and which it lacks."""
    sentences = []
    if state.applied:
        points = dict.fromkeys(point for apply in state.applied for point in apply.points)
        fixes = f" for {', '.join(points)}" if points else ""
        sentences.append(f"The plan has been revised{fixes}.")
    if missing := ", ".join(point.id for point in state.unapplied_points):
        sentences.append(f"It lacks what was written for {missing} (drafthouse apply {review_id}).")
    return " ".join(sentences)


def _open_point_words(point: Point) -> str:
    words = [f"Still open: {point.id} ({point.priority}, {status_word(point.status)})"]
    words.append(f"{point.title.rstrip('.')}.")
    words.append(one_line(point.raised.body, _LONGEST_REASON))
    if point.question:
        words.append(f"For the user to decide: {point.question}")
    words += [f"({number}) {option}" for number, option in enumerate(point.options, 1)]
    if point.ruling:
        words.append(f"The user ruled: {point.ruling.decision}. {point.ruling.text}")
    return " ".join(filter(None, words))
