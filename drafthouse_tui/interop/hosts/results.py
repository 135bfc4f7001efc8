"""Puts into a note how the review of a plan stands. It is pure."""

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.outcome import bare_standing, deferred_points, model_notice
from drafthouse_tui.debate.state import Point, State
from drafthouse_tui.debate.vocabulary import Outcome
from drafthouse_tui.interop.hosts.notes import Note
from drafthouse_tui.spec.hook_note import OPEN_POINT, UNCONFIRMED_CHOICE
from drafthouse_tui.text import one_line
from drafthouse_tui.views.choices import choice_words
from drafthouse_tui.views.terms import status_word

_LONGEST_REASON = 300
_CHANGED_SINCE = (
    "NOT reviewed as it now stands. It was changed after the reviewer read it, and those changes "
    "were NOT reviewed. As for the text before them:"
)


def note_on(state: State, review_id: str, why_fixes_are_out: str, *, file_differs: bool) -> Note:
    """Return the note for a plan whose file has all the fixes that it is going to get.

    With `file_differs`, that file has changes which the review never took in.
    """
    result = bare_standing(state)
    is_reviewed = result.outcome is not Outcome.INCOMPLETE
    notice = model_notice(state)
    has_unread_text = file_differs or _has_unread_edits(state)
    if not is_reviewed:
        opening = "NOT reviewed to the end."
    elif notice:
        opening = "NOT reviewed by a model, only by mechanical checks."
    elif has_unread_text:
        opening = _CHANGED_SINCE
    else:
        opening = "reviewed."
    changes = _words_on_changes(state, review_id)
    sentences = [opening, result.reason, changes, why_fixes_are_out]
    sentences.append(f"To see the review: drafthouse open {review_id}")

    details = [_open_point_words(point) for point in (*state.unfinished, *deferred_points(state))]
    for point in state.to_confirm:
        for choice in point.unconfirmed_choices:
            details.append(f"{UNCONFIRMED_CHOICE} {point.id}. {choice_words(choice)}")
    is_in_doubt = bool(notice or has_unread_text or not is_reviewed)
    is_news = bool(changes or details or why_fixes_are_out or is_in_doubt)
    return Note(" ".join(filter(None, sentences)), details, is_reviewed, is_news)


def _has_unread_edits(state: State) -> bool:
    """Tell whether the person has edited the working copy, or merged, since a reviewer read it."""
    last_read = max(state.checked_up_to.values(), default=0)
    edits = [change for change in state.changes.values() if isinstance(change, ev.Edited)]
    return any(edit.seq > last_read and edit.edits for edit in edits)


def _words_on_changes(state: State, review_id: str) -> str:
    """Say which fixes the plan has, and which it lacks."""
    sentences = []
    if state.applied:
        points = dict.fromkeys(point for apply in state.applied for point in apply.points)
        fixes = f" for {', '.join(points)}" if points else ""
        sentences.append(f"The plan has been revised{fixes}.")
        if unchecked := ", ".join(name for name in points if _has_unchecked_fix(state, name)):
            sentences.append(f"No reviewer has accepted what was written for {unchecked}.")
    if missing := ", ".join(point.id for point in state.unapplied_points):
        sentences.append(f"It lacks what was written for {missing} (drafthouse apply {review_id}).")
    return " ".join(sentences)


def _has_unchecked_fix(state: State, point_id: str) -> bool:
    return state.kept_fix_of(point_id) is not None and not state.points[point_id].has_confirmed_fix


def _open_point_words(point: Point) -> str:
    words = [f"{OPEN_POINT} {point.id} ({point.priority}, {status_word(point.status)})"]
    words.append(f"{point.title.rstrip('.')}.")
    if reason := one_line(point.raised.body, _LONGEST_REASON):
        words.append(reason if reason.endswith((".", "?", "!", "…")) else f"{reason}.")
    if point.question:
        words.append(f"For the user to decide: {point.question}")
    words += [f"({number}) {option}" for number, option in enumerate(point.options, 1)]
    if point.ruling:
        words.append(f"The user ruled: {point.ruling.decision}. {point.ruling.text}")
    return " ".join(filter(None, words))
