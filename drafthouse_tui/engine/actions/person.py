"""Puts on record what a person says in a review. Each action is one commit."""

import getpass
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from drafthouse_tui.config.manifest import Manifest
from drafthouse_tui.debate import events as ev
from drafthouse_tui.debate.draft import Draft
from drafthouse_tui.debate.marks import Mark, MarkKind, marks_after, passages
from drafthouse_tui.debate.rulings import Obstacle, obstacle_to_taking_back, rulings_to_take_back
from drafthouse_tui.debate.state import Question, State
from drafthouse_tui.debate.turn_order import rounds_to_go_on
from drafthouse_tui.debate.vocabulary import Decision, Priority, Role, Status
from drafthouse_tui.engine.queries import find_point
from drafthouse_tui.errors import InputError
from drafthouse_tui.git.identity import git_name
from drafthouse_tui.spec.document import Span
from drafthouse_tui.spec.locations import heading_offset, name_of
from drafthouse_tui.store.history import Step, StepKind
from drafthouse_tui.store.record import Record
from drafthouse_tui.text import AFTER_A_SENTENCE, one_line, well_formed
from drafthouse_tui.views.terms import RECEPTIONS

_LONGEST_TITLE = 120
# The spaces between a full stop and a capital letter, or else the end of a line.
_SENTENCE_BREAK = re.compile(rf"{AFTER_A_SENTENCE}\s+(?=[A-Z])|\n")
_WHY_NOT_TAKEN_BACK = {
    Obstacle.AGENT_ACTED: "an agent has acted on it",
    Obstacle.PERSON_ACTED: "you have changed the point since",
    Obstacle.TEXT_CHANGED: "the spec has changed since",
}


@dataclass(frozen=True)
class Passage:
    """Holds what a person selected, in the version that they were looking at."""

    step: Step
    span: Span


class _Place(NamedTuple):
    """Says where a selected passage is in the latest text."""

    location: str
    quote: str
    offset: int | None
    """None if the words have been changed since they were selected."""


_NO_PLACE = _Place(location="", quote="", offset=None)


def flag(record: Record, point_id: str) -> Step | None:
    """Flag a point for the person's decision, or return None if it is flagged or finished.

    A ruling reopens a finished point, and a mere look at it should not.
    """
    point = find_point(record.state, point_id)
    if point.status is Status.FLAGGED or point.status.finished:
        return None
    draft = new_draft(record)
    draft.add(ev.Escalated(**draft.stamp(), id=point.id))
    return record.commit(draft, StepKind.ACTION)


def add_round(record: Record) -> Step | None:
    """Raise the cap on rounds, or return None if the cap is not what holds the review back."""
    rounds = rounds_to_go_on(record.state)
    if rounds is None:
        return None
    record.change_setup(record.manifest.setup.model_copy(update={"rounds": rounds}))
    return record.steps[-1]


def rule(record: Record, point_ids: Sequence[str], decision: Decision, text: str = "") -> Step:
    """Give one ruling on each of these points. A fix with no text sides with the reviewer."""
    draft = new_draft(record)
    words = _tidied(text)
    batch = draft.stamp()["seq"] if len(point_ids) > 1 else None
    for point_id in point_ids:
        point = find_point(record.state, point_id)
        draft.add(
            ev.Ruling(**draft.stamp(), id=point.id, decision=decision, text=words, batch=batch)
        )
    return record.commit(draft, StepKind.ACTION)


def take_back(record: Record) -> Step:
    """Take back the person's last ruling or confirmation, and any that were given with it."""
    state = record.state
    obstacle = obstacle_to_taking_back(state)
    if obstacle is Obstacle.NO_RULING:
        raise InputError("There is no ruling to take back.")
    if obstacle:
        raise InputError(
            f"Your decision on {state.revocable[-1].event.id} cannot be taken back, because "
            f"{_WHY_NOT_TAKEN_BACK[obstacle]}. To change it, rule on the point again."
        )
    draft = new_draft(record)
    for ruling in reversed(rulings_to_take_back(state)):
        draft.add(ev.TakenBack(**draft.stamp(), id=ruling.id, ruling_seq=ruling.seq))
    return record.commit(draft, StepKind.ACTION)


def confirm(record: Record, point_id: str, seen: Sequence[str] | None = None) -> Step:
    """Agree to what the point's fixes decided and assumed.

    With `seen`, agree only to the choices that were on show.
    """
    point = find_point(record.state, point_id)
    choices = tuple(
        choice.text for choice in point.unconfirmed_choices if seen is None or choice.text in seen
    )
    if not choices:
        others = ", ".join(other.id for other in record.state.to_confirm)
        where = f"These have: {others}." if others else "No point has."
        raise InputError(f"{point.id} has no choice that waits to be confirmed. {where}")
    draft = new_draft(record)
    draft.add(ev.ChoicesConfirmed(**draft.stamp(), id=point.id, choices=choices))
    return record.commit(draft, StepKind.ACTION)


def comment(record: Record, point_id: str, text: str) -> Step:
    """Add the person's words to a point's thread, without moving the point."""
    point = find_point(record.state, point_id)
    draft = new_draft(record)
    draft.add(ev.Comment(**draft.stamp(), id=point.id, text=_tidied(text)))
    return record.commit(draft, StepKind.ACTION)


def reprioritise(record: Record, point_id: str, priority: Priority) -> Step | None:
    """Give a point another priority, or return None if it has that one already."""
    point = find_point(record.state, point_id)
    if point.priority is priority:
        return None
    draft = new_draft(record)
    draft.add(ev.Reprioritised(**draft.stamp(), id=point.id, priority=priority))
    return record.commit(draft, StepKind.ACTION)


def reopen(record: Record, point_id: str, reason: str = "") -> Step:
    """Send a finished point back to the implementer."""
    point = find_point(record.state, point_id)
    if not point.status.finished:
        raise InputError(
            f"{point.id} is {point.status}, and only a finished point can be reopened."
        )
    draft = new_draft(record)
    draft.add(ev.Reopened(**draft.stamp(), id=point.id, reason=_tidied(reason)))
    return record.commit(draft, StepKind.ACTION)


def hand_off(record: Record, point_id: str, destination: str, response: str = "") -> Step:
    """Note that a point was sent to someone else, with what their command answered."""
    draft = new_draft(record)
    event = ev.HandedOff(
        **draft.stamp(), id=point_id, destination=_tidied(destination), response=_tidied(response)
    )
    draft.add(event)
    return record.commit(draft, StepKind.ACTION)


def steer(record: Record, note: str) -> Step:
    """Leave a note for whichever agent takes the next turn."""
    draft = new_draft(record)
    draft.add(ev.Steered(**draft.stamp(), text=_tidied(note)))
    return record.commit(draft, StepKind.ACTION)


def raise_point(record: Record, passage: Passage | None, title: str, priority: Priority) -> Step:
    """Raise the person's own point, on a passage or else on the whole spec.

    A title that runs on is cut at its first sentence, and the rest is the body.
    """
    place = _place_of(record, passage)
    written = _tidied(title)
    first_sentence, *rest = _SENTENCE_BREAK.split(written, maxsplit=1)
    # A sentence too long for a title is cut short, so the body must have all of it.
    body = "".join(rest) if len(first_sentence) <= _LONGEST_TITLE else written
    return _commit_new_point(
        record,
        title=first_sentence,
        body=body,
        priority=priority,
        location=place.location,
        offsets_by_quote={place.quote: place.offset} if place.quote else {},
    )


def ask(record: Record, passage: Passage | None, text: str, follows: str | None = None) -> Step:
    """Put a question for the reviewer on record. It calls no agent.

    One that `follows` another has the same subject, unless it is given a passage of its own.
    """
    if follows is None:
        return _commit_question(record, text, _place_of(record, passage))
    earlier = _find_question(record.state, follows)
    place = _place_of(record, passage) if passage else _place_of_question(record, earlier)
    return _commit_question(record, text, place, about=earlier.asked.about, follows=earlier.id)


def ask_about(record: Record, point_id: str, text: str) -> Step:
    """Put a question about a point on record, as the next in the conversation on that point."""
    point = find_point(record.state, point_id)
    conversation = record.state.conversation_on(point.id)
    follows = conversation[-1].id if conversation else None
    return _commit_question(record, text, _NO_PLACE, about=point.id, follows=follows)


def _find_question(state: State, question_id: str) -> Question:
    if question_id not in state.questions:
        raise InputError(f"This review has no question '{question_id}'.")
    return state.questions[question_id]


def _place_of_question(record: Record, question: Question) -> _Place:
    """Return the passage of an earlier question, with its place if its words are still there."""
    asked = question.asked
    marks = record.state.marks.owned_by(question.id)
    intact = [mark for mark in marks if not mark.edited_by]
    return _Place(asked.location, asked.quote, intact[0].start if intact else None)


def _commit_question(
    record: Record, text: str, place: _Place, about: str | None = None, follows: str | None = None
) -> Step:
    if not text.strip():
        raise InputError("A question needs some words.")
    draft = new_draft(record)
    event = ev.Asked(
        **draft.stamp(),
        question=f"Q{len(record.state.questions) + 1}",
        text=_tidied(text),
        location=place.location,
        quote=place.quote,
        offset=place.offset,
        about=about,
        follows=follows,
    )
    draft.add(event)
    return record.commit(draft, StepKind.ACTION)


def raise_question(record: Record, question_id: str, title: str, priority: Priority) -> Step:
    """Turn a question into a point, which takes the question's passage and answer with it."""
    question = _find_question(record.state, question_id)
    if question.became:
        raise InputError(f"{question.id} has already become {question.became}.")
    body = f"The person asked: {question.asked.text}"
    if answer := question.answer:
        body += f"\n\nThe reviewer {RECEPTIONS[answer.outcome]}: {answer.text}"
    spec = record.spec_at(record.steps[-1])
    spans = passages(record.state.marks, question.id)
    return _commit_new_point(
        record,
        title=_tidied(title),
        body=body,
        priority=priority,
        location=question.asked.location,
        offsets_by_quote={spec[span.start : span.end]: span.start for span in spans},
        from_question=question.id,
    )


def user_name(manifest: Manifest) -> str:
    """Return the name under which the person's actions are recorded: git's, or else their login."""
    if name := git_name(Path(manifest.original.path or ".")):
        return name
    try:
        return well_formed(getpass.getuser())
    except (KeyError, OSError):
        return "person"


def new_draft(record: Record) -> Draft:
    """Begin a commit whose author is the person."""
    return record.draft(Role.PERSON, user_name(record.manifest))


def _commit_new_point(
    record: Record,
    *,
    title: str,
    body: str,
    priority: Priority,
    location: str,
    offsets_by_quote: Mapping[str, int | None],
    from_question: str | None = None,
) -> Step:
    draft = new_draft(record)
    # A point's ID holds its round, and points have no round 0.
    draft.round = max(1, draft.round)
    event = ev.Raised(
        **draft.stamp(),
        id=draft.state.next_point_id(draft.round),
        title=one_line(title, _LONGEST_TITLE),
        body=body,
        priority=priority,
        location=location,
        quotes=tuple(offsets_by_quote),
        offsets=tuple(offsets_by_quote.values()),
        grounded=None not in offsets_by_quote.values(),
        heading_offset=heading_offset(record.document(draft.spec), location),
        from_question=from_question,
    )
    draft.add(event)
    return record.commit(draft, StepKind.ACTION)


def _place_of(record: Record, passage: Passage | None) -> _Place:
    """Follow a passage through the changes that were made after the person saw it."""
    if passage is None:
        return _NO_PLACE
    seen = record.document_at(passage.step)
    start, end = passage.span
    location = name_of(seen, seen.section_at(seen.line_at(start)))
    selected = seen.text[start:end]
    marks: Sequence[Mark] = [Mark(start, end, MarkKind.QUOTE, None, 0, selected)]
    later_changes = list(record.state.changes.items())[passage.step.version :]
    for seq, change in later_changes:
        moved = marks_after(marks, change.edits, None, seq)
        marks = [mark for mark in moved if mark.kind is MarkKind.QUOTE]
    mark = marks[0]
    if mark.edited_by:
        return _Place(location, selected, offset=None)
    latest = record.spec_at(record.steps[-1])
    return _Place(location, latest[mark.start : mark.end], mark.start)


def _tidied(text: str) -> str:
    return well_formed(text).strip()
