"""Words the results that several commands print on stdout."""

import json

from drafthouse_tui.debate.outcome import model_notice, outcome_of, standing
from drafthouse_tui.debate.state import Point, State
from drafthouse_tui.debate.turn_order import (
    budget_stop,
    has_client_seat,
    next_turn,
    rounds_to_go_on,
    turn_awaiting_client,
    waiting_for_author,
)
from drafthouse_tui.debate.vocabulary import Outcome
from drafthouse_tui.store.source import ReviewSource, is_of_pull_request, own_file_path
from drafthouse_tui.text import one_line, visible
from drafthouse_tui.views.choices import choice_words
from drafthouse_tui.views.costs import usage_words
from drafthouse_tui.views.entries import headway_words
from drafthouse_tui.views.event_words import event_words
from drafthouse_tui.views.groups import grouped_points
from drafthouse_tui.views.remarks import GIVEN_UP, earlier_ruling_words, finders_words
from drafthouse_tui.views.terms import GLYPHS, status_word


def print_json(value: object) -> None:
    """Print a value as indented JSON, in ASCII so that any locale can carry it."""
    print(json.dumps(value, indent=2))


def result_lines(state: State) -> list[str]:
    """Return the outcome, a few lines for each point, and what the review used."""
    result = standing(state)
    lines = [f"{result.outcome}: {result.reason}"]
    if notice := model_notice(state):
        lines.append(notice)
    for _, points in grouped_points(state):
        for point in points:
            lines += _point_lines(point, state)
    if state.usage.input_tokens:
        lines.append(f"Used:         {usage_words(state.usage)}")
    return lines


def _point_lines(point: Point, state: State) -> list[str]:
    glyph = GLYPHS[point.status]
    status = status_word(point.status)
    lines = [f"  {glyph} {point.id} {point.priority:6} {status:9} {one_line(point.title)}"]
    if not state.is_minor(point):
        if point.question and point.question != point.title:
            lines.append(f"      {one_line(point.question)}")
        for number, option in enumerate(point.options, 1):
            lines.append(f"      {number}. {one_line(option)}")
    lines += [f"      {one_line(note)}" for note in _notes_on(point, state)]
    return lines


def _notes_on(point: Point, state: State) -> list[str]:
    notes: list[str | None] = []
    if point.duplicates:
        notes.append(finders_words(point, state))
    notes.append(headway_words(point))
    if state.was_given_up(point):
        notes.append(GIVEN_UP)
    notes += [f"Also asked: {text}" for text in point.added_questions if text != point.question]
    notes.append(earlier_ruling_words(point))
    notes += map(choice_words, point.choices)
    if point.advice:
        verb = event_words(point.advice).verb
        notes.append(f"Judge: {verb} {point.advice.option}")
    return [note for note in notes if note]


def print_result(source: ReviewSource) -> None:
    """Print how a stored review stands, where its files are, and what to run next."""
    state = source.state
    review_id = source.folder.name
    lines = result_lines(state)
    lines.append(f"Summary:      {source.folder / 'summary.md'}")
    has_changes = source.spec_at(source.steps[-1]) != source.original_text()
    if source.manifest and has_changes and not is_of_pull_request(source):
        if state.settings.has_documents:
            lines.append(f"Changes:      drafthouse apply {review_id} --patch")
        else:
            lines.append(f"Revised spec: {source.folder / source.manifest.spec_file}")
        if own_file_path(source):
            lines.append(f"To take it:   drafthouse apply {review_id}")
    if not source.is_foreign and (words := next_step(source, is_running=source.is_running)):
        lines.append(f"Next:         {words}")
    if warning := source.why_files_are_stale():
        lines.append(warning)
    print(visible("\n".join(lines)))


def next_step(source: ReviewSource, *, is_running: bool) -> str | None:
    """Return who goes on with a review or else the command that would, or None if it is done.

    `is_running` says that another process holds it.
    """
    state = source.state
    review_id = source.folder.name
    turn = next_turn(state)
    may_have_comments = state.points and (not state.last_posted or state.has_draft_since_posting)
    if turn is None and may_have_comments and is_of_pull_request(source):
        return f"drafthouse post {review_id}, or to curate first: drafthouse open {review_id}"
    if turn is None or budget_stop(state):
        return next_command(state, review_id)
    if turn_awaiting_client(state):
        step = f"the {turn.role}'s turn, which waits for your coding agent."
        return step if is_running else f"{step} If that has stopped, ask it to resume {review_id}."
    if is_running:
        return f"the {turn.role}'s turn, in the process that is running the review."
    if has_client_seat(state):
        # `resume` refuses a review in which a client has a seat.
        return f"the {turn.role}'s turn. If your coding agent has stopped, ask it to resume."
    return next_command(state, review_id)


def next_command(state: State, review_id: str) -> str | None:
    """Return the command that would take a review further, or None if it is done."""
    resume = f"drafthouse resume {review_id}"
    open_on_screen = f"drafthouse open {review_id}"
    if next_turn(state):
        return f"{resume} --budget USD" if budget_stop(state) else resume
    if state.needing_person:
        return open_on_screen
    if outcome_of(state) is not Outcome.UNRESOLVED:
        return open_on_screen if state.to_confirm else None
    if waiting_for_author(state):
        return f"drafthouse recheck {review_id}"
    if rounds := rounds_to_go_on(state):
        return f"{resume} --rounds {rounds}"
    return open_on_screen
