"""Reads and writes `debate.jsonl`, which has one event on each line."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from typing import get_args

from pydantic import TypeAdapter, ValidationError

from drafthouse_tui.debate.events import AnyEvent, BaseEvent, StoredEvent, Unreadable
from drafthouse_tui.debate.vocabulary import ENGINE_ACTOR, Role

# JSON allows these raw, but many line readers split on them and terminals obey them.
_ESCAPES = {code: f"\\u{code:04x}" for code in (*range(0x7F, 0xA0), 0x2028, 0x2029)}
_NO_TIME = datetime.fromtimestamp(0, UTC)


def escape_controls(json_text: str) -> str:
    """Return the same JSON, with the control characters that it allows raw written as escapes."""
    return json_text.translate(_ESCAPES)


def dump_events(events: Iterable[BaseEvent]) -> str:
    """Return the lines to append to `debate.jsonl` for these events."""
    return "".join(escape_controls(event.model_dump_json()) + "\n" for event in events)


def load_events(text: str) -> list[BaseEvent]:
    """Return an event for each line. It never raises: a bad line becomes `Unreadable`."""
    lines = text.removesuffix("\n").split("\n") if text else []
    return [_load_event(line, seq) for seq, line in enumerate(lines, 1)]


def _load_event(line: str, seq: int) -> BaseEvent:
    # A reader for every kind of event takes longer to build than most records take to read. So a
    # line that begins as we write it goes straight to its own class.
    opening, _, _ = line.partition(",")
    if kind := _kinds_by_opening().get(opening):
        with suppress(ValidationError):
            return kind.model_validate_json(line)
    try:
        return _reader_of_any_event().validate_json(line)
    except ValidationError as error:
        return Unreadable(
            seq=seq,
            round=0,
            role=Role.ENGINE,
            actor=ENGINE_ACTOR,
            time=_NO_TIME,
            problem=_first_problem(error),
        )


@cache
def _kinds_by_opening() -> dict[str, type[BaseEvent]]:
    """Return each stored class of event, by the text before the first comma of its lines."""
    kinds = {}
    for kind in get_args(AnyEvent):
        if kind is not Unreadable:
            name = kind.model_fields["event"].default
            kinds[f'{{"event":"{name}"'] = kind
    return kinds


@cache
def _reader_of_any_event() -> TypeAdapter[BaseEvent]:
    return TypeAdapter(StoredEvent)


def _first_problem(error: ValidationError) -> str:
    first = error.errors()[0]
    if first["type"] == "union_tag_invalid":
        return f"unknown event '{first['ctx']['tag']}'"
    return " ".join([*map(str, first["loc"]), first["msg"]])
