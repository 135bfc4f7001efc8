"""Checks how replies in the JSON form are read, whether whole, unfinished or misshapen."""

import json

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from drafthouse_tui.debate.turn_order import Turn
from drafthouse_tui.debate.vocabulary import Role
from drafthouse_tui.protocol.json_form import preview_json_reply, reply_schema
from drafthouse_tui.protocol.moves import (
    Garbled,
)
from drafthouse_tui.protocol.replies import read_reply
from tests.support.reviews import fix, point


def test_findings_under_an_unknown_json_key_are_reported():
    moves = read_reply('{"findings": [{"title": "T"}], "signal": "APPROVED"}')
    assert any(isinstance(move, Garbled) for move in moves)


ENDING = {"assumptions": [], "settled": [], "memo": "", "signal": "CONTINUE", "question": ""}
JSON_FIX = {
    "id": "R1-01",
    "reason": "This bounds it.",
    "verdict": "FIXED",
    "evidence": ["§1"],
    "edits": [{"find": "waits until the gateway answers", "replace": "waits at most 30 s"}],
    "decides": [],
    "options": [],
    "ask": "",
}
JSON_POINT = {
    "title": "A payment can hang",
    "location": "§1",
    "quotes": ["waits until the gateway answers"],
    "body": "It hurts customers.",
    "priority": "HIGH",
}


@pytest.mark.parametrize(
    ("turn", "data", "markdown"),
    [
        (Turn(Role.REVIEWER, 1), {"points": [JSON_POINT]}, point()),
        (Turn(Role.IMPLEMENTER, 1, ("R1-01",)), {"answers": [JSON_FIX]}, fix()),
    ],
)
def test_a_reply_under_the_schema_gives_the_same_moves_as_markdown(turn, data, markdown):
    jsonschema.validate(data | ENDING, reply_schema(turn))
    for form in ("{}", "```json\n{}\n```"):
        reply = form.format(json.dumps(data | ENDING))
        assert read_reply(reply) == read_reply(markdown + "SIGNAL: CONTINUE")


def test_unfinished_json_can_be_previewed_but_not_used():
    partial = json.dumps({"points": [JSON_POINT]}).partition("customers")[0]
    assert preview_json_reply(partial)[0].body == "It hurts"
    assert [type(move) for move in read_reply(partial)] == [Garbled]


KEYS = st.sampled_from([*JSON_FIX, *JSON_POINT, *ENDING, "points", "answers", "find", "replace"])
VALUES = st.recursive(
    st.none() | st.integers() | st.sampled_from(["R1-01", "FIXED", "\ud800", ""]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=5),
)


@given(st.dictionaries(KEYS, VALUES, max_size=5))
def test_json_of_any_shape_is_read_into_storable_moves(data):
    assert "\\ud800" not in repr(read_reply(json.dumps(data)))
