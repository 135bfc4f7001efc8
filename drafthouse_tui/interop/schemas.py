"""The JSON Schemas in `schemas/`, made from the code: `make schemas`."""

import json
import sys
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from drafthouse_tui.audit.ledger import StoredLine
from drafthouse_tui.debate.events import StoredEvent
from drafthouse_tui.interop.report import Report

_DESCRIBED: dict[str, tuple[Any, str]] = {
    "event": (StoredEvent, "One line of debate.jsonl"),
    "ledger": (StoredLine, "One line of ledger.jsonl"),
    "report": (Report, "What --json prints"),
}


def schema_files() -> dict[str, str]:
    files = {}
    for name, (kind, title) in _DESCRIBED.items():
        schema = TypeAdapter(kind).json_schema()
        schema.pop("discriminator", None)
        for part in schema["$defs"].values():
            if tags := [
                tag
                for tag in ("event", "kind")
                if "const" in part.get("properties", {}).get(tag, {})
            ]:
                part["required"] = [*tags, *part.get("required", [])]
        dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
        files[f"{name}.schema.json"] = (
            json.dumps({**dialect, **_bare(schema), "title": title}, indent=1) + "\n"
        )
    return files


def _bare(schema: Any) -> Any:
    """Without the titles and docstrings that pydantic copies in, which are no part of the contract."""
    if isinstance(schema, dict):
        return {
            key: _bare(value)
            for key, value in schema.items()
            if not (key in ("title", "description") and isinstance(value, str))
        }
    return list(map(_bare, schema)) if isinstance(schema, list) else schema


if __name__ == "__main__":
    for file_name, text in schema_files().items():
        Path(sys.argv[1], file_name).write_text(text)
