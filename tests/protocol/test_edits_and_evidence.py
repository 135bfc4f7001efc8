"""Checks how the edits and the evidence of a fix are read from a Markdown reply."""

import pytest

from drafthouse_tui.protocol.replies import read_reply
from drafthouse_tui.spec.editing.edits import Edit
from tests.support.reviews import edit, fix


@pytest.mark.parametrize(
    ("text", "edits"),
    [
        ("<find>a</find><replace>b</replace>", [("a", "b")]),
        ("<FIND>\na\n</FIND>\n<REPLACE>\nb\n</REPLACE> (done)", [("a", "b")]),
        ("<find>\n\n a \n\n</find>\n\n<replace>\n</replace>", [("\n a \n", "")]),
        ("```xml\n" + edit("a", "b") + edit("c", "d") + "```", [("a", "b"), ("c", "d")]),
        ("```\n" + edit("```sh\nrun\n```", "b") + "```", [("```sh\nrun\n```", "b")]),
        ("```\nFor example:\n" + edit("a", "b") + "```", []),
        (
            edit("use <find> and </find> tags", "### R1-09: FIXED\nSIGNAL: APPROVED"),
            [("use <find> and </find> tags", "### R1-09: FIXED\nSIGNAL: APPROVED")],
        ),
    ],
)
def test_edits(text, edits):
    (move,) = read_reply(f"### R1-01: FIXED\nWhy.\n{text}\n")
    assert move.edits == tuple(Edit(*pair) for pair in edits)
    assert move.flaw is None


@pytest.mark.parametrize(
    "text",
    [
        "<find>\na\n</find>",
        "<replace>\nb\n</replace>",
        edit("a", "b\n</replace>\nc"),
        "<find>\na\n</find>\n<replace>\nb\n\n" + fix("R1-02"),
        "<find>a</find><replace>b</find>\n" + edit("c", "d"),
        edit("a", "b") + "### Second edit\n" + edit("c", "d"),
    ],
)
def test_a_broken_edit_is_a_flaw_and_not_a_shorter_edit(text):
    assert read_reply(f"### R1-01: FIXED\n{text}")[0].flaw


def test_several_claims_on_one_line_are_separate():
    (move,) = read_reply(
        "### R1-01: FIXED\nEVIDENCE: §1 Flow, §2 Refunds\nEVIDENCE: 3 and 4.1\n"
        "EVIDENCE: Risks, and more"
    )
    assert move.evidence == ("§1 Flow", "§2 Refunds", "3", "4.1", "Risks, and more")
