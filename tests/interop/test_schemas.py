"""The published schemas fit the code and its output, and the manual names all that is in them."""

import json
import re

import pytest
from jsonschema import Draft202012Validator

from drafthouse_tui.interop.schemas import schema_files
from tests.support.debates import DEBATE_WITH_MARKUP
from tests.support.reviews import ROOT


@pytest.fixture
def reviewed(review):
    """Give the result of a finished review whose points end in several ways."""
    return review(**DEBATE_WITH_MARKUP)


def test_the_published_schemas_are_those_of_the_code_and_fit_what_it_writes(reviewed):
    published = {path.name: path.read_text() for path in (ROOT / "schemas").iterdir()}
    assert published == schema_files(), "run: make schemas"
    event, ledger, report, _ = (
        Draft202012Validator(json.loads(text)) for text in schema_files().values()
    )
    report.validate(reviewed.json)
    for validator, name in ((event, "debate.jsonl"), (ledger, "ledger.jsonl")):
        for line in reviewed.file(name).splitlines():
            validator.validate(json.loads(line))
    assert not report.is_valid(reviewed.json | {"outcome": "fine"})
    assert not event.is_valid({**reviewed.events("confirmation")[0], "verdict": "maybe"})


def test_the_manual_names_every_event_and_every_field_of_the_json():
    event, _, report, listing = map(json.loads, schema_files().values())
    names = [
        part["properties"]["event"]["const"]
        for part in event["$defs"].values()
        if "event" in part.get("properties", {})
    ]
    events_page = (ROOT / "docs/read-a-stored-review.md").read_text()
    assert [name for name in names if f"`{name}`" not in events_page] == []
    fields = set()
    for part in (report, *report["$defs"].values(), *listing["$defs"].values()):
        fields.update(part.get("properties", {}))
    commands_page = (ROOT / "docs/commands.md").read_text()
    assert {field for field in fields if not re.search(f'[`"]{field}[`"]', commands_page)} == set()
