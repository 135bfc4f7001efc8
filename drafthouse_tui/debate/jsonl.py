"""`debate.jsonl`: one event a line."""

from collections.abc import Iterable
from datetime import UTC, datetime

from pydantic import TypeAdapter, ValidationError

from drafthouse_tui.debate.events import BaseEvent, StoredEvent, Unreadable
from drafthouse_tui.debate.vocabulary import Role

_EVENT: TypeAdapter[BaseEvent] = TypeAdapter(StoredEvent)
# JSON allows these raw, but many line readers split on them and terminals obey them.
_ESCAPES = {code: f"\\u{code:04x}" for code in (*range(0x7F, 0xA0), 0x2028, 0x2029)}


def escape_controls(json_text: str) -> str:
    return json_text.translate(_ESCAPES)


def dump_events(events: Iterable[BaseEvent]) -> str:
    return "".join(escape_controls(event.model_dump_json()) + "\n" for event in events)


def load_events(text: str) -> list[BaseEvent]:
    """Never raises: a line that is no known event becomes `Unreadable`."""
    lines = text.removesuffix("\n").split("\n") if text else []
    return [_load_event(line, seq) for seq, line in enumerate(lines, 1)]


def _load_event(line: str, seq: int) -> BaseEvent:
    try:
        return _EVENT.validate_json(line)
    except ValidationError as error:
        first = error.errors()[0]
        if first["type"] == "union_tag_invalid":
            problem = f"unknown event '{first['ctx']['tag']}'"
        else:
            problem = " ".join([*map(str, first["loc"]), first["msg"]])
        never = datetime.fromtimestamp(0, UTC)
        return Unreadable(
            seq=seq, round=0, role=Role.ENGINE, actor="drafthouse", time=never, problem=problem
        )
