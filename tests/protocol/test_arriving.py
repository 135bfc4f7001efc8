"""A reply that is still arriving is read as far as it goes, wherever it is cut."""

import json

import pytest

from drafthouse_tui.protocol.arriving import ArrivingReply
from drafthouse_tui.spec.editing.edits import Edit
from tests.support.reviews import answer, fix

EDIT = Edit("waits until the gateway answers", "waits at most 30 s")
FIX = {"id": "R1-01", "verdict": "FIXED", "edits": [{"find": EDIT.find, "replace": EDIT.replace}]}
IN_JSON = json.dumps({"answers": [FIX, {"id": "R1-02", "verdict": "REJECTED"}]})
IN_MARKDOWN = fix() + answer("R1-02", "REJECTED")


@pytest.mark.parametrize("text", [IN_MARKDOWN, IN_JSON], ids=["markdown", "json"])
def test_an_edit_grows_by_whole_words_and_no_move_is_ever_taken_back(text):
    reply = ArrivingReply()
    unfinished = []
    counts = []
    for character in text:
        reply.add(character)
        so_far = reply.so_far()
        counts.append(len(so_far.moves))
        if so_far.unfinished_edit:
            unfinished.append(so_far.unfinished_edit)
    assert counts == sorted(counts)
    assert [move.point_id for move in so_far.moves] == ["R1-01", "R1-02"]
    assert so_far.moves[0].edits == (EDIT,)
    assert {edit.find for edit in unfinished} == {EDIT.find}
    replacements = {edit.replace for edit in unfinished}
    assert {"", "waits", "waits at", "waits at most"} <= replacements
    assert all(f"{EDIT.replace} ".startswith(f"{words} ".lstrip()) for words in replacements)
