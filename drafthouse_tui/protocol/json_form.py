"""The JSON form of a reply: its schema for one turn, and reading it into moves."""

import json
import re
from typing import Any

from pydantic_core import from_json

from drafthouse_tui.debate.routing import Turn
from drafthouse_tui.debate.vocabulary import Priority, Role, Signal
from drafthouse_tui.protocol import words
from drafthouse_tui.protocol.moves import STANCES, Answer, Assume, Garbled, Move, NewPoint, Remember, SendSignal
from drafthouse_tui.spec.edits import Edit
from drafthouse_tui.spec.text import one_line, unix_newlines, well_formed

Schema = dict[str, Any]

MAX_POINTS = 12
_OPENING = re.compile(r"\ufeff?\s*(?:<think>.*?</think>\s*)?(?:```(?:json)?\s*)?(?=\{)", re.DOTALL)
_NOT_EMPTY = {"minLength": 1}
_KEYS = {"answers", "points", "signal"}


def reply_schema(turn: Turn) -> Schema:
    """Every key is required, as strict modes demand. The bounds make a small model's reply end."""
    properties: dict[str, Schema] = {}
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
        properties["points"] = _list(point, MAX_POINTS)
    notes = _list(_text(300), 3)
    return _object(
        **properties, assumptions=notes, settled=notes, memo=_text(400), signal=choice_of(*Signal), question=_text(400)
    )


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
    return _object(**properties, options=_list(_text(300), 4))


def object_of(required: list[str], **properties: Schema) -> Schema:
    return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}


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
    return opening is not None and bool(re.match(r'\{\s*("|\}|$)', reply[opening.end() : opening.end() + 200]))


def parse_json_reply(reply: str) -> list[Move]:
    try:
        data, _ = _decode(reply)
    except (ValueError, RecursionError) as error:
        return [Garbled(f"the reply is not valid JSON ({error})")]
    if not isinstance(data, dict) or not _KEYS & data.keys():
        return [Garbled('the JSON has none of the keys "points", "answers" and "signal"')]
    unread = [
        key for key, value in data.items() if key not in _KEYS and any(isinstance(v, dict) for v in _items(value))
    ]
    return _moves(data) + [Garbled(f'the key "{_string(key)}" is not part of the form') for key in unread]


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
    return json.JSONDecoder(strict=False).raw_decode(reply, opening.end() if opening else 0)


def preview_json_reply(partial: str) -> list[Move] | str:
    """The moves, or the reason for a choice, in a reply that is still arriving. For display only."""
    opening = _OPENING.match(partial)
    try:
        data = from_json(well_formed(partial[opening.end() if opening else 0 :]), allow_partial="trailing-strings")
    except ValueError:
        return []
    if isinstance(data, dict) and "reason" in data:
        return _string(data["reason"])
    return [move for move in _moves(data) if not isinstance(move, Garbled)] if isinstance(data, dict) else []


def _moves(data: dict[str, Any]) -> list[Move]:
    moves = [_answer(item) for item in _items(data.get("answers"))]
    moves += [_point(item) for item in _items(data.get("points"))]
    moves += [Assume(text) for text in _strings(data.get("assumptions"))]
    moves += [words.read_settled(text) for text in _strings(data.get("settled"))]
    moves += [Remember(text) for text in _strings(data.get("memo"))]
    if signal := words.read_signal(_string(data.get("signal"))):
        question = _string(data.get("question")) if signal.signal is Signal.DECISION_NEEDED else ""
        moves.append(SendSignal(signal.signal, signal.description or question))
    return moves


def _point(item: object) -> Move:
    if not isinstance(item, dict) or not (
        title := _string(item.get("title")) or one_line(_string(item.get("body")), 80)
    ):
        return Garbled('an item of "points" has no "title"')
    return NewPoint(
        " ".join(title.split()),
        _string(item.get("body")),
        _string(item.get("location")),
        words.read_priority(_string(item.get("priority"))) or Priority.MEDIUM,
        words.read_scope(_string(item.get("scope"))),
        tuple(words.read_depends(" ".join(_strings(item.get("depends"))))),
        _strings(item.get("quotes", item.get("quote"))),
    )


def _answer(item: object) -> Move:
    if not isinstance(item, dict) or len(ids := words.point_ids(_string(item.get("id")))) != 1:
        return Garbled('an item of "answers" has no "id" such as "R1-01"')
    edits = [_edit(edit) for edit in _items(item.get("edits"))]
    return Answer(
        ids[0],
        words.read_stance(_string(item.get("verdict"))),
        _string(item.get("reason")),
        tuple(claim for value in _strings(item.get("evidence")) for claim in words.read_locations(value)),
        tuple(edit for edit in edits if edit),
        _strings(item.get("options")),
        None if all(edits) else 'an edit lacks the text for "find" or "replace"',
    )


def _edit(item: object) -> Edit | None:
    if not isinstance(item, dict) or not all(isinstance(item.get(key), str) for key in ("find", "replace")):
        return None
    return Edit(*(well_formed(unix_newlines(item[key])) for key in ("find", "replace")))


def _items(value: object) -> list[object]:
    return value if isinstance(value, list) else [value] if value else []


def _string(value: object) -> str:
    return well_formed(value).strip() if isinstance(value, str) else ""


def _strings(value: object) -> tuple[str, ...]:
    return tuple(text for item in _items(value) if (text := _string(item)))
