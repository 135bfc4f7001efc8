"""Turns a reply in the JSON form into moves. What cannot be read is reported, never dropped."""

from dataclasses import replace
from typing import NamedTuple

from drafthouse_tui.debate.vocabulary import Signal
from drafthouse_tui.protocol.json_form import fields
from drafthouse_tui.protocol.json_form.decoding import DecodeError, decode
from drafthouse_tui.protocol.json_form.field_types import JsonObject, as_list, as_text, as_texts
from drafthouse_tui.protocol.moves import (
    Answer,
    Assume,
    Garbled,
    Move,
    NewPoint,
    Notes,
    Remember,
    SendSignal,
    Stance,
)
from drafthouse_tui.protocol.parsing import values
from drafthouse_tui.protocol.parsing.decoration import without_bullet
from drafthouse_tui.protocol.parsing.point_ids import point_ids
from drafthouse_tui.protocol.parsing.unread_points import has_question_mark, json_points_in
from drafthouse_tui.spec.editing.edits import Edit
from drafthouse_tui.text import one_line, unix_newlines, well_formed

_MAIN_KEYS = {fields.ANSWERS_KEY, fields.POINTS_KEY, fields.SIGNAL.key}
# Names that agents use in place of the right ones.
_OTHER_KEYS_FOR_POINTS = {"findings", "issues", "problems", "faults"}
_OTHER_KEY_FOR_PRIORITY = "severity"
_OTHER_KEY_FOR_QUOTES = "quote"
_LONGEST_TITLE_FROM_BODY = 80


class JsonReply(NamedTuple):
    """Holds the moves of one JSON object, and the text that follows it in the reply."""

    moves: list[Move]
    text_after: str = ""


def parse_json_reply(reply: str) -> JsonReply:
    """Read the JSON object at the start of the reply."""
    try:
        data, text_after = decode(reply)
    except DecodeError as error:
        problem = f"the reply is not valid JSON ({error})"
        return JsonReply([Garbled(problem, json_points_in(reply), reply)])
    if not isinstance(data, dict) or not _MAIN_KEYS & data.keys():
        problem = 'the JSON has none of the keys "points", "answers" and "signal"'
        return JsonReply([_unread(problem, data)], text_after)
    moves = moves_in_object(data)
    for key, value in data.items():
        if _may_hold_moves(key, value):
            moves.append(_unread(f'the key "{as_text(key)}" is not part of the form', value))
    return JsonReply(moves, text_after)


def moves_in_object(data: JsonObject) -> list[Move]:
    """Return the moves under the keys that are part of the form."""
    notes = notes_as_text(data.get(fields.NOTES_KEY))
    moves: list[Move] = [Notes(notes)] if notes else []
    moves += [_answer(item) for item in as_list(data.get(fields.ANSWERS_KEY))]
    moves += [_point(item) for item in as_list(data.get(fields.POINTS_KEY))]
    moves += [Assume(text) for text in fields.ASSUMPTIONS.read(data)]
    moves += [values.read_settled(text) for text in fields.SETTLED.read(data)]
    # The schema asks for one memo, but a list of them is read too.
    moves += [Remember(text) for text in as_texts(data.get(fields.MEMO.key))]
    if signal := _signal(data):
        moves.append(signal)
    return moves


def notes_as_text(notes: object) -> str:
    """Return the value of "notes" as a list in Markdown, or as it is if it is one string."""
    if isinstance(notes, str):
        return as_text(notes)
    return "\n".join(f"- {without_bullet(note)}" for note in as_texts(notes))


def _may_hold_moves(key: str, value: object) -> bool:
    """Return whether a key that is not read as moves has something under it that could be one."""
    if key in _OTHER_KEYS_FOR_POINTS:
        return bool(value)
    return key not in _MAIN_KEYS and any(isinstance(item, dict) for item in as_list(value))


def _unread(problem: str, value: object) -> Garbled:
    """Report JSON that is no move. Each object in it with a title, at any depth, may be a point."""
    points = 0
    texts = []
    waiting = [value]
    while waiting:
        item = waiting.pop()
        if isinstance(item, list):
            waiting += item
        elif isinstance(item, dict):
            if fields.TITLE.key in item:
                points += 1
                texts.append(f"priority: {fields.PRIORITY.read(item)}")
            waiting += item.values()
        else:
            texts.append(as_text(item))
    return Garbled(problem, points, "\n".join(texts))


def _signal(data: JsonObject) -> SendSignal | None:
    move = values.read_signal(fields.SIGNAL.read(data))
    question = fields.QUESTION.read(data)
    is_signalled = move is not None and move.signal is Signal.DECISION_NEEDED
    # A schema makes a small model put something in every field, so beside another signal only a
    # real question asks.
    if not is_signalled and not has_question_mark(question):
        return move
    parts = dict.fromkeys([move.description if move else "", question])
    return SendSignal(Signal.DECISION_NEEDED, " ".join(parts).strip())


def _point(item: object) -> Move:
    point: JsonObject = item if isinstance(item, dict) else {}
    body = fields.BODY.read(point)
    title = fields.TITLE.read(point) or one_line(body, _LONGEST_TITLE_FROM_BODY)
    if not title:
        return replace(_unread('an item of "points" has no "title"', item), points=1)
    priority_given = point.get(fields.PRIORITY.key) or point.get(_OTHER_KEY_FOR_PRIORITY) or ""
    priority, flaw = values.settle_priority([str(priority_given)])
    depends = values.read_depends(" ".join(fields.DEPENDS.read(point)))
    quotes = point.get(fields.QUOTES.key, point.get(_OTHER_KEY_FOR_QUOTES))
    return NewPoint(
        title=" ".join(title.split()),
        body=body,
        location=fields.LOCATION.read(point),
        priority=priority,
        scope=values.read_scope(fields.SCOPE.read(point)),
        depends=tuple(depends),
        quotes=as_texts(quotes),
        flaw=flaw,
    )


def _answer(item: object) -> Move:
    answer: JsonObject = item if isinstance(item, dict) else {}
    named = point_ids(fields.ID.read(answer))
    if len(named) != 1:
        return _unread('an item of "answers" has no "id" such as "R1-01"', item)
    evidence = []
    for value in fields.EVIDENCE.read(answer):
        evidence += values.read_locations(value)
    edits = [_edit(edit) for edit in fields.EDITS.read(answer)]
    choices = [choice for choice in fields.DECIDES.read(answer) if values.says_something(choice)]
    stance = values.read_stance(fields.VERDICT.read(answer))
    ask = fields.ASK.read(answer)
    return Answer(
        point_id=named[0],
        stance=stance,
        body=fields.REASON.read(answer),
        evidence=tuple(evidence),
        edits=tuple(edit for edit in edits if edit),
        options=fields.OPTIONS.read(answer),
        flaw=None if all(edits) else 'an edit lacks the text for "find" or "replace"',
        decides=tuple(choices),
        ask=ask if stance is Stance.ESCALATED and values.says_something(ask) else "",
    )


def _edit(item: object) -> Edit | None:
    """Read an edit. Unlike other text it is not stripped, since its spaces are part of it."""
    if not isinstance(item, dict):
        return None
    old = item.get(fields.FIND.key)
    new = item.get(fields.REPLACE.key)
    if not isinstance(old, str) or not isinstance(new, str):
        return None
    return Edit(
        find=well_formed(unix_newlines(old)),
        replace=well_formed(unix_newlines(new)),
        file=fields.FILE.read(item),
    )
