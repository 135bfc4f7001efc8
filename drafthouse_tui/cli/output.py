"""What commands print on stdout."""

import json

from drafthouse_tui.debate.outcome import model_notice, standing
from drafthouse_tui.debate.state import Entry, State
from drafthouse_tui.debate.turn_order import budget_stop, next_turn, rounds_to_go_on
from drafthouse_tui.debate.vocabulary import Outcome
from drafthouse_tui.store.record import Record
from drafthouse_tui.text import one_line, visible
from drafthouse_tui.views.wording import (
    GIVEN_UP,
    GLYPHS,
    choice_words,
    describe,
    earlier_ruling_words,
    finders_words,
    grouped_points,
    usage_words,
)


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def result_lines(state: State) -> list[str]:
    result = standing(state)
    lines = [f"{result.outcome}: {result.reason}", *filter(None, [model_notice(state)])]
    for _, points in grouped_points(state):
        for point in points:
            lines.append(
                f"  {GLYPHS[point.status]} {point.id} {point.priority:6} {point.status:9} {one_line(point.title)}"
            )
            if not state.is_minor(point):
                lines += [
                    f"      {number}. {one_line(option)}"
                    for number, option in enumerate(point.options, 1)
                ]
            notes = [finders_words(point, state) if point.duplicates else None]
            if state.was_given_up(point):
                notes.append(GIVEN_UP)
            notes += [f"Also asked: {question}" for question in point.added_questions]
            notes += [earlier_ruling_words(point), *map(choice_words, point.choices)]
            if point.advice:
                notes.append(
                    f"Judge: {describe(Entry('', point.advice)).verb} {point.advice.option}"
                )
            lines += [f"      {one_line(note)}" for note in notes if note]
    if state.usage.input_tokens:
        lines.append(f"Used:         {usage_words(state.usage)}")
    return lines


def print_result(record: Record) -> None:
    state = record.state
    lines = result_lines(record.state)
    lines.append(f"Summary:      {record.folder / 'summary.md'}")
    if record.spec_at(record.steps[-1]) != record.original_text():
        lines.append(f"Revised spec: {record.folder / record.manifest.spec_file}")
        if record.manifest.original.path and not record.is_foreign:
            lines.append(f"To take it:   drafthouse apply {record.folder.name}")
    if not record.is_foreign and (command := next_command(state, record.folder.name)):
        lines.append(f"Next:         {command}")
    print(visible("\n".join([*lines, *filter(None, [record.why_files_are_stale()])])))


def next_command(state: State, review_id: str) -> str | None:
    if next_turn(state):
        return f"drafthouse resume {review_id}" + (" --budget USD" if budget_stop(state) else "")
    if state.needing_person:
        return f"drafthouse open {review_id}"
    if standing(state).outcome is not Outcome.UNRESOLVED:
        return f"drafthouse open {review_id}" if state.to_confirm else None
    if rounds := rounds_to_go_on(state):
        return f"drafthouse resume {review_id} --rounds {rounds}"
    return f"drafthouse open {review_id}"
