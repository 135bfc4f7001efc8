"""Builds the JSON schema that one turn's reply must follow."""

from dataclasses import dataclass

from drafthouse_tui.debate.turn_order import Turn
from drafthouse_tui.debate.vocabulary import Role
from drafthouse_tui.protocol.json_form import fields
from drafthouse_tui.protocol.json_form.field_types import (
    Schema,
    choice_of,
    list_of,
    reply_properties,
    strict_object_of,
    text_of,
)
from drafthouse_tui.protocol.moves import STANCES


@dataclass(frozen=True)
class Bounds:
    """Limits a reply's length. A small model does not stop by itself, so its schema must."""

    points: int
    notes: int
    note_length: int


ROOMY = Bounds(points=60, notes=100, note_length=400)
TIGHT = Bounds(points=12, notes=8, note_length=160)


def reply_schema(
    turn: Turn, bounds: Bounds = ROOMY, *, with_notes: bool = False, with_files: bool = False
) -> Schema:
    """Return the schema of a reply that has only the moves that this turn allows."""
    properties: dict[str, Schema] = {}
    if with_notes:
        properties[fields.NOTES_KEY] = _list_of_notes(bounds)
    if turn.owed:
        answer = _answer_schema(turn, with_files=with_files)
        properties[fields.ANSWERS_KEY] = list_of(answer, len(turn.owed))
    if turn.role is Role.REVIEWER:
        point = strict_object_of(reply_properties(fields.POINT_IN_REPLY))
        properties[fields.POINTS_KEY] = list_of(point, bounds.points)
    return strict_object_of(properties | reply_properties(fields.ENDING_IN_REPLY))


def notes_schema(bounds: Bounds) -> Schema:
    """Return the schema of a free reading that has a call of its own."""
    return strict_object_of({fields.NOTES_KEY: _list_of_notes(bounds)})


def _list_of_notes(bounds: Bounds) -> Schema:
    return list_of(text_of(bounds.note_length), bounds.notes)


def _answer_schema(turn: Turn, *, with_files: bool) -> Schema:
    """Return an answer's schema, narrowed to the points that are owed and the role's verdicts."""
    properties = reply_properties(fields.ANSWER)
    if not with_files:
        properties[fields.EDITS.key] = fields.EDITS_OF_ONE_FILE.reply_schema()
    if turn.role is Role.REVIEWER:
        del properties[fields.EDITS.key]
        if not turn.checks_draft:
            del properties[fields.EVIDENCE.key]
    properties[fields.ID.key] = choice_of(*turn.owed)
    properties[fields.VERDICT.key] = choice_of(*STANCES[turn.role])
    return strict_object_of(properties)
