"""What a person may say in a review. Each action is one commit."""

import getpass
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.draft import Draft
from drafthouse_tui.debate.marks import Mark, MarkKind, marks_after, passages
from drafthouse_tui.debate.state import Point, State
from drafthouse_tui.debate.turn_order import rounds_to_go_on
from drafthouse_tui.debate.vocabulary import Decision, Priority, Role, Status
from drafthouse_tui.errors import InputError
from drafthouse_tui.protocol.parsing.values import point_ids
from drafthouse_tui.spec.document import Span
from drafthouse_tui.spec.locations import heading_offset, name_of
from drafthouse_tui.store.history import Step, StepKind
from drafthouse_tui.store.record import Record
from drafthouse_tui.text import count, one_line, well_formed
from drafthouse_tui.views.wording import RECEPTIONS

_LONGEST_TITLE = 120


def find_point(state: State, name: str) -> Point:
    named = point_ids(name)
    if len(named) != 1 or named[0] not in state.points:
        known = (
            f"Its points are {', '.join(state.points)}." if state.points else "It has no points."
        )
        raise InputError(f"This review has no point '{name}'. {known}")
    return state.points[named[0]]


def option_text(point: Point, number: int) -> str:
    if not 1 <= number <= len(point.options):
        raise InputError(
            f"{point.id} has {count(len(point.options), 'option')}, so there is no option {number}. "
            "To rule in your own words, use --fix TEXT."
        )
    return point.options[number - 1]


def flag(record: Record, point_id: str) -> Step | None:
    """None if it is flagged already, or finished: a ruling reopens that, and a look at it should not."""
    point = find_point(record.state, point_id)
    if point.status is Status.FLAGGED or point.status.finished:
        return None
    return _act(record, ev.Escalated, id=point.id)


def add_round(record: Record) -> Step | None:
    """None if the cap is not what holds the review back."""
    if (rounds := rounds_to_go_on(record.state)) is None:
        return None
    record.change_setup(record.manifest.setup.model_copy(update={"rounds": rounds}))
    return record.steps[-1]


def rule(record: Record, point_ids: list[str], decision: Decision, text: str = "") -> Step:
    """A fix ruling with no text sides with the reviewer."""
    draft = new_draft(record)
    for point_id in point_ids:
        draft.add(
            ev.Ruling(
                **draft.stamp(),
                id=find_point(record.state, point_id).id,
                decision=decision,
                text=_words(text),
            )
        )
    return record.commit(draft, StepKind.ACTION)


def confirm(record: Record, point_id: str, seen: Sequence[str] | None = None) -> Step:
    """Agree to what the point's fixes decided and assumed. With `seen`, only to the choices that were on show."""
    point = find_point(record.state, point_id)
    choices = [
        choice.text for choice in point.unconfirmed_choices if seen is None or choice.text in seen
    ]
    if not choices:
        others = ", ".join(other.id for other in record.state.to_confirm)
        where = f"These have: {others}." if others else "No point has."
        raise InputError(f"{point.id} has no choice that waits to be confirmed. {where}")
    return _act(record, ev.ChoicesConfirmed, id=point.id, choices=choices)


def comment(record: Record, point_id: str, text: str) -> Step:
    return _act(record, ev.Comment, id=find_point(record.state, point_id).id, text=_words(text))


def reprioritise(record: Record, point_id: str, priority: Priority) -> Step | None:
    point = find_point(record.state, point_id)
    return (
        None
        if point.priority is priority
        else _act(record, ev.Reprioritised, id=point.id, priority=priority)
    )


def reopen(record: Record, point_id: str, reason: str = "") -> Step:
    point = find_point(record.state, point_id)
    if not point.status.finished:
        raise InputError(
            f"{point.id} is {point.status}, and only a finished point can be reopened."
        )
    return _act(record, ev.Reopened, id=point.id, reason=_words(reason))


def hand_off(record: Record, point_id: str, destination: str, response: str = "") -> Step:
    return _act(
        record,
        ev.HandedOff,
        id=point_id,
        destination=_words(destination),
        response=_words(response),
    )


def steer(record: Record, note: str) -> Step:
    return _act(record, ev.Steered, text=_words(note))


@dataclass(frozen=True)
class Passage:
    """What a person selected, in the version that they were looking at."""

    step: Step
    span: Span


def raise_point(record: Record, passage: Passage | None, title: str, priority: Priority) -> Step:
    """A title that runs on is cut at its first sentence, and the rest is the body."""
    location, quote, offset = _placed(record, passage)
    first, *rest = re.split(r"(?<=[.?!])\s+(?=[A-Z])|\n", _words(title), maxsplit=1)
    body = "".join(rest) if len(first) <= _LONGEST_TITLE else _words(title)
    return _raise(
        record, first, location, {quote: offset} if quote else {}, priority=priority, body=body
    )


def ask(record: Record, passage: Passage | None, text: str) -> Step:
    location, quote, offset = _placed(record, passage)
    name = f"Q{len(record.state.questions) + 1}"
    return _act(
        record,
        ev.Asked,
        question=name,
        text=_words(text),
        location=location,
        quote=quote,
        offset=offset,
    )


def raise_question(record: Record, question_id: str, title: str, priority: Priority) -> Step:
    question = record.state.questions[question_id]
    text = record.spec_at(record.steps[-1])
    if question.became:
        raise InputError(f"{question.id} has already become {question.became}.")
    body = f"The person asked: {question.asked.text}"
    if answer := question.answer:
        body += f"\n\nThe reviewer {RECEPTIONS[answer.outcome]}: {answer.text}"
    spans = passages(record.state.marks, question.id)
    quotes: dict[str, int | None] = {text[slice(*span)]: span.start for span in spans}
    location = question.asked.location
    return _raise(
        record,
        _words(title),
        location,
        quotes,
        priority=priority,
        body=body,
        from_question=question.id,
    )


def _raise(
    record: Record, title: str, location: str, quotes: Mapping[str, int | None], **fields: Any
) -> Step:
    draft = new_draft(record)
    draft.round = max(1, draft.round)
    draft.add(
        ev.Raised(
            **draft.stamp(),
            id=draft.state.next_point_id(draft.round),
            title=one_line(title, _LONGEST_TITLE),
            location=location,
            quotes=tuple(quotes),
            offsets=tuple(quotes.values()),
            grounded=None not in quotes.values(),
            heading_offset=heading_offset(record.document(draft.spec), location),
            **fields,
        )
    )
    return record.commit(draft, StepKind.ACTION)


def _placed(record: Record, passage: Passage | None) -> tuple[str, str, int | None]:
    """Its location, its words, and where they are now, unless they have been changed since."""
    if passage is None:
        return "", "", None
    seen = record.document_at(passage.step)
    start, end = passage.span
    marks: Sequence[Mark] = [Mark(start, end, MarkKind.QUOTE, None, 0, seen.text[start:end])]
    for seq, change in list(record.state.changes.items())[passage.step.version :]:
        marks = [
            mark
            for mark in marks_after(marks, change.edits, None, seq)
            if mark.kind is MarkKind.QUOTE
        ]
    offset = None if marks[0].edited_by else marks[0].start
    quote = (
        seen.text[start:end]
        if offset is None
        else record.spec_at(record.steps[-1])[slice(*marks[0].span)]
    )
    return name_of(seen, seen.section_at(seen.line_at(start))), quote, offset


def user_name() -> str:
    try:
        return well_formed(getpass.getuser())
    except (KeyError, OSError):
        return "person"


def new_draft(record: Record) -> Draft:
    return record.draft(Role.PERSON, user_name())


def _act(record: Record, kind: type[ev.BaseEvent], **fields: Any) -> Step:
    draft = new_draft(record)
    draft.add(kind(**draft.stamp(), **fields))
    return record.commit(draft, StepKind.ACTION)


def _words(text: str) -> str:
    return well_formed(text).strip()
