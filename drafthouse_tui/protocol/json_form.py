"""The JSON form of a reply: its schema for one turn, and reading it into moves."""

import json
import re
from dataclasses import dataclass, replace
from typing import Any

from pydantic_core import from_json

from drafthouse_tui.debate.turn_order import Turn
from drafthouse_tui.debate.vocabulary import Priority, Role, Signal
from drafthouse_tui.protocol.moves import (
    STANCES,
    Answer,
    Assume,
    Garbled,
    Move,
    NewPoint,
    Notes,
    Remember,
    SendSignal,
)
from drafthouse_tui.protocol.parsing import values
from drafthouse_tui.protocol.parsing.hidden import json_points_in
from drafthouse_tui.spec.editing.edits import Edit
from drafthouse_tui.text import one_line, unix_newlines, well_formed

Schema = dict[str, Any]


@dataclass(frozen=True)
class Bounds:
    """How long a reply may be. A small model does not stop by itself, so its schema has to make it."""

    points: int
    notes: int
    note_length: int


ROOMY = Bounds(points=60, notes=100, note_length=400)
TIGHT = Bounds(points=12, notes=8, note_length=160)

_OPENING = re.compile(r"\ufeff?\s*(?:<think>.*?</think>\s*)?(?:```(?:json)?\s*)?(?=\{)", re.DOTALL)
_NOT_EMPTY = {"minLength": 1}
_KEYS = {"answers", "points", "signal"}
_NAMES_FOR_POINTS = {"findings", "issues", "problems", "faults"}


def reply_schema(turn: Turn, bounds: Bounds = ROOMY, *, with_notes: bool = False) -> Schema:
    """The schema of one turn's reply. Every key is required, as strict modes demand."""
    properties: dict[str, Schema] = {}
    if with_notes:
        properties |= notes_schema(bounds)["properties"]
    if turn.owed:
        properties["answers"] = _list(_answer_schema(turn), len(turn.owed))
    if turn.role is Role.REVIEWER:
        point = _object(
            title=_text(120) | _NOT_EMPTY,
            location=_text(200),
            quotes=_list(_text(300), 3),
            body=_text(1200) | _NOT_EMPTY,
            priority=choice_of(*Priority),
        )
        properties["points"] = _list(point, bounds.points)
    notes = _list(_text(300), 3)
    return _object(
        **properties,
        assumptions=notes,
        settled=notes,
        memo=_text(400),
        signal=choice_of(*Signal),
        question=_text(400),
    )


def notes_schema(bounds: Bounds) -> Schema:
    """The schema of a free reading that has a call of its own."""
    return _object(notes=_list(_text(bounds.note_length), bounds.notes))


def _answer_schema(turn: Turn) -> Schema:
    # The reason comes before the verdict, so that a model has argued before it commits itself.
    properties = {
        "id": choice_of(*turn.owed),
        "reason": _text(1200) | _NOT_EMPTY,
        "verdict": choice_of(*STANCES[turn.role]),
    }
    if turn.role is Role.IMPLEMENTER:
        edit = _object(find={"type": "string"}, replace={"type": "string"})
        properties |= {"evidence": _list(_text(200), 8), "edits": _list(edit, 8)}
    return _object(**properties, decides=_list(_text(300), 3), options=_list(_text(300), 4))


def object_of(required: list[str], **properties: Schema) -> Schema:
    return {
        "type": "object",
        "properties": properties,
        "required": required,
        "additionalProperties": False,
    }


def _object(**properties: Schema) -> Schema:
    return object_of(list(properties), **properties)


def _list(items: Schema, most: int) -> Schema:
    return {"type": "array", "items": items, "maxItems": most}


def _text(longest: int) -> Schema:
    return {"type": "string", "maxLength": longest}


def choice_of(*values: str) -> Schema:
    return {"type": "string", "enum": [str(value) for value in values]}


def looks_like_json(reply: str) -> bool:
    opening = _OPENING.match(reply)
    return opening is not None and bool(
        re.match(r'\{\s*("|\}|$)', reply[opening.end() : opening.end() + 200])
    )


def parse_json_reply(reply: str) -> list[Move]:
    try:
        data, _ = _decode(reply)
    except (ValueError, RecursionError) as error:
        return [Garbled(f"the reply is not valid JSON ({error})", json_points_in(reply), reply)]
    if not isinstance(data, dict) or not _KEYS & data.keys():
        return [_unread('the JSON has none of the keys "points", "answers" and "signal"', data)]
    unread = [
        _unread(f'the key "{_string(key)}" is not part of the form', value)
        for key, value in data.items()
        if _may_hold_moves(key, value)
    ]
    return _moves(data) + unread


def _may_hold_moves(key: str, value: object) -> bool:
    """Whether a key that is not read as moves has something under it that could be one."""
    if key in _NAMES_FOR_POINTS:
        return bool(value)
    return key not in _KEYS and any(isinstance(item, dict) for item in _items(value))


def _unread(problem: str, value: object) -> Garbled:
    """A piece of JSON that is no move. Each object in it with a title, at any depth, seems to be a point."""
    points = 0
    texts = []
    waiting = [value]
    while waiting:
        item = waiting.pop()
        if isinstance(item, list):
            waiting += item
        elif isinstance(item, dict):
            if "title" in item:
                points += 1
                texts.append(f"priority: {_string(item.get('priority'))}")
            waiting += item.values()
        else:
            texts.append(_string(item))
    return Garbled(problem, points, "\n".join(texts))


def notes_as_text(notes: object) -> str:
    """The value of "notes", as a list in Markdown."""
    if isinstance(notes, str):
        return _string(notes)
    return "\n".join(f"- {values.without_bullet(note)}" for note in _strings(notes))


def text_after_json(reply: str) -> str:
    """What an agent wrote beside its tool calls, or after its JSON."""
    try:
        _, end = _decode(reply)
    except (ValueError, RecursionError):
        return ""
    return (
        re.sub(r"^\s*```\s*$", "", reply[end:], count=1, flags=re.MULTILINE)
        if "```" in reply[: reply.index("{")]
        else reply[end:]
    )


def decode_object(reply: str) -> dict[str, Any] | None:
    try:
        data, _ = _decode(reply)
    except (ValueError, RecursionError):
        return None
    return data if isinstance(data, dict) else None


def _decode(reply: str) -> tuple[object, int]:
    opening = _OPENING.match(reply)
    decoder = json.JSONDecoder(strict=False, object_pairs_hook=_with_repeated_keys)
    return decoder.raw_decode(reply, opening.end() if opening else 0)


def _with_repeated_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """An object in which a key that is given twice loses nothing: lists are joined, and the graver word stands."""
    data: dict[str, Any] = {}
    for key, value in pairs:
        earlier = data.get(key)
        if isinstance(earlier, list):
            data[key] = earlier + _items(value)
        elif key in ("priority", "verdict", "question") and _string(earlier) not in ("", value):
            data[key] = f"{earlier}, {value}"
        elif earlier != Signal.DECISION_NEEDED:
            data[key] = value
    return data


def preview_json_reply(partial: str) -> list[Move] | str:
    """The moves, or the reason for a choice, in a reply that is still arriving. For display only."""
    opening = _OPENING.match(partial)
    try:
        data = from_json(
            well_formed(partial[opening.end() if opening else 0 :]),
            allow_partial="trailing-strings",
        )
    except ValueError:
        return []
    if isinstance(data, dict) and "reason" in data:
        return _string(data["reason"])
    return (
        [move for move in _moves(data) if not isinstance(move, Garbled)]
        if isinstance(data, dict)
        else []
    )


def _moves(data: dict[str, Any]) -> list[Move]:
    notes = notes_as_text(data.get("notes"))
    moves: list[Move] = [Notes(notes)] if notes else []
    moves += [_answer(item) for item in _items(data.get("answers"))]
    moves += [_point(item) for item in _items(data.get("points"))]
    moves += [Assume(text) for text in _strings(data.get("assumptions"))]
    moves += [values.read_settled(text) for text in _strings(data.get("settled"))]
    moves += [Remember(text) for text in _strings(data.get("memo"))]
    if signal := _signal(data):
        moves.append(signal)
    return moves


def _signal(data: dict[str, Any]) -> SendSignal | None:
    signal = values.read_signal(_string(data.get("signal")))
    question = _string(data.get("question"))
    # A schema makes a small model put something in every field, so beside another signal only a real question asks.
    if (signal and signal.signal is Signal.DECISION_NEEDED) or re.search("[?？]", question):
        parts = dict.fromkeys([signal.description if signal else "", question])
        return SendSignal(Signal.DECISION_NEEDED, " ".join(parts).strip())
    return signal


def _point(item: object) -> Move:
    if not isinstance(item, dict) or not (
        title := _string(item.get("title")) or one_line(_string(item.get("body")), 80)
    ):
        return replace(_unread('an item of "points" has no "title"', item), points=1)
    priority, flaw = values.settle_priority(
        [str(item.get("priority") or item.get("severity") or "")]
    )
    return NewPoint(
        " ".join(title.split()),
        _string(item.get("body")),
        _string(item.get("location")),
        priority,
        values.read_scope(_string(item.get("scope"))),
        tuple(values.read_depends(" ".join(_strings(item.get("depends"))))),
        _strings(item.get("quotes", item.get("quote"))),
        flaw,
    )


def _answer(item: object) -> Move:
    if not isinstance(item, dict) or len(ids := values.point_ids(_string(item.get("id")))) != 1:
        return _unread('an item of "answers" has no "id" such as "R1-01"', item)
    edits = [_edit(edit) for edit in _items(item.get("edits"))]
    return Answer(
        ids[0],
        values.read_stance(_string(item.get("verdict"))),
        _string(item.get("reason")),
        tuple(
            claim
            for value in _strings(item.get("evidence"))
            for claim in values.read_locations(value)
        ),
        tuple(edit for edit in edits if edit),
        _strings(item.get("options")),
        None if all(edits) else 'an edit lacks the text for "find" or "replace"',
        tuple(filter(values.says_something, _strings(item.get("decides")))),
    )


def _edit(item: object) -> Edit | None:
    if not isinstance(item, dict) or not all(
        isinstance(item.get(key), str) for key in ("find", "replace")
    ):
        return None
    return Edit(*(well_formed(unix_newlines(item[key])) for key in ("find", "replace")))


def _items(value: object) -> list[object]:
    return value if isinstance(value, list) else [value] if value else []


def _string(value: object) -> str:
    return well_formed(value).strip() if isinstance(value, str) else ""


def _strings(value: object) -> tuple[str, ...]:
    return tuple(text for item in _items(value) if (text := _string(item)))
