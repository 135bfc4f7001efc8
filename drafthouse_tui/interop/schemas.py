"""Makes the JSON Schemas in `schemas/` from the code. `make schemas` runs it."""

import json
import sys
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from drafthouse_tui.audit.ledger import StoredLine
from drafthouse_tui.debate.events import StoredEvent
from drafthouse_tui.interop.listing import ListedReview, UnreadableReview
from drafthouse_tui.interop.report import Report

_DIALECT = "https://json-schema.org/draft/2020-12/schema"
_TAG_FIELDS = ("event", "kind")
_PROSE_KEYS = ("title", "description")


def schema_files() -> dict[str, str]:
    """Return the text of each schema, by the name of its file."""
    return {
        "event.schema.json": _schema_text(TypeAdapter(StoredEvent), "One line of debate.jsonl"),
        "ledger.schema.json": _schema_text(TypeAdapter(StoredLine), "One line of ledger.jsonl"),
        "report.schema.json": _schema_text(TypeAdapter(Report), "What --json prints"),
        "list.schema.json": _schema_text(
            TypeAdapter(list[ListedReview | UnreadableReview]), "What list --json prints"
        ),
    }


def _schema_text(adapter: TypeAdapter[Any], title: str) -> str:
    schema = adapter.json_schema()
    schema.pop("discriminator", None)
    for definition in schema["$defs"].values():
        _require_tags(definition)
    whole = {"$schema": _DIALECT, **_without_prose(schema), "title": title}
    return json.dumps(whole, indent=1) + "\n"


def _require_tags(definition: dict[str, Any]) -> None:
    """Require the field that names a line's kind, which pydantic leaves out for its default."""
    properties = definition.get("properties", {})
    tags = [tag for tag in _TAG_FIELDS if "const" in properties.get(tag, {})]
    if tags:
        definition["required"] = [*tags, *definition.get("required", [])]


def _without_prose(schema: Any) -> Any:
    """Drop the titles and docstrings that pydantic copies in, which are no part of the contract."""
    if isinstance(schema, list):
        return [_without_prose(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    # A field that is itself called "title" has a schema as its value, and stays.
    return {
        key: _without_prose(value)
        for key, value in schema.items()
        if not (key in _PROSE_KEYS and isinstance(value, str))
    }


if __name__ == "__main__":
    for file_name, text in schema_files().items():
        Path(sys.argv[1], file_name).write_text(text)
