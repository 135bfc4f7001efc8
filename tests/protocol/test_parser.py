"""Reading replies in the Markdown and JSON forms, well and badly written."""

import json

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st

from drafthouse_tui.debate.turn_order import Turn
from drafthouse_tui.debate.vocabulary import Priority, Role, Scope, Signal
from drafthouse_tui.protocol.json_form import preview_json_reply, reply_schema
from drafthouse_tui.protocol.moves import (
    Answer,
    Assume,
    Garbled,
    NewPoint,
    Remember,
    SendSignal,
    Settle,
    Stance,
)
from drafthouse_tui.protocol.parsing.parser import MarkdownReplyParser, parse_markdown_reply
from drafthouse_tui.protocol.replies import read_reply
from drafthouse_tui.spec.editing.edits import Edit
from tests.support.reviews import answer, edit, escalate, fix, point


def stance_of(text):
    return next((move.stance for move in read_reply(text) if isinstance(move, Answer)), None)


def test_every_kind_of_move():
    reply = (
        "Here is my review.\n\n### A payment can hang\nLOCATION: §4.1 Flow\n"
        "PRIORITY: HIGH\nSCOPE: SYSTEMIC\n"
        "DEPENDS: R1-02, #2\nQUOTE: one\nQUOTE: two\n\nIt hurts.\n\n"
        "#### Detail\nMore.\n\n---\n\n## Overall\nChatter.\n"
        + fix()
        + escalate("R1-02")
        + "ASSUMPTION: One gateway.\nSETTLED: No wallets. (from R1-03)\nMEMO: Look\nagain.\n\n"
        "SIGNAL: DECISION_NEEDED: Who pays?\nThanks!"
    )
    assert read_reply(reply) == [
        NewPoint(
            "A payment can hang",
            "It hurts.\n\n#### Detail\nMore.",
            "§4.1 Flow",
            Priority.HIGH,
            Scope.SYSTEMIC,
            ("R1-02", "#2"),
            ("one", "two"),
        ),
        Answer(
            "R1-01",
            Stance.FIXED,
            "This bounds it.",
            ("§1",),
            (Edit("waits until the gateway answers", "waits at most 30 s"),),
        ),
        Answer(
            "R1-02",
            Stance.ESCALATED,
            "Which do you want?",
            options=("Refund at once", "Hold for review"),
        ),
        Assume("One gateway."),
        Settle("No wallets.", "R1-03"),
        Remember("Look\nagain."),
        SendSignal(Signal.DECISION_NEEDED, "Who pays?"),
    ]


@pytest.mark.parametrize("prefix", ["### ", "- ", "", "**"])
@pytest.mark.parametrize(
    "words",
    [
        "not resolved",
        "not yet accepted",
        "partially resolved, still open",
        "NOT RESOLVED",
        "unresolved",
        "resolved? No.",
        "RESOLVED (partially)",
        "resolved, but the bound is missing",
        "RESOLVED: no",
        "this isn't resolved",
        "cannot be accepted",
        "~~RESOLVED~~",
        "RESOLVED or CONTESTED",
        "RESOLVED | CONTESTED",
        "accepted if a limit is added",
        "almost: resolved",
        "resolved in part",
        "Resolved (incomplete)",
        "RESOLVED (refund path only)",
        "Resolved: still hangs on refunds",
        "Cannot mark as: RESOLVED",
        "RESOLVED → REOPENED",
    ],
)
def test_a_negated_or_hedged_verdict_never_closes(prefix, words):
    assert stance_of(f"{prefix}R1-01: {words}\nBecause.") in (Stance.CONTESTED, None)


@pytest.mark.parametrize(
    "line",
    [
        "### R1-01: **FIXED**",
        "**R1-01: FIXED**",
        "# r1-1 — fixed",
        "- R1-01: Fixed.",
        "###### 1. `R1-01` - FIXED ✅",
        "### ✅ R1‑01: “Fixed”",
        "### [R1-01] FIXED",
        "### R1-01 (A payment can hang): FIXED",
        "### R1-01: A payment can hang — FIXED",
        "* **R1-01**: FIXED — it can no longer hang",
        "### FIXED: R1-01",
        "### R1-01\n**Verdict:** fixed",
        "### R1-01: A payment can hang\n**FIXED**",
        "### R1-01: FIXED\r",
        "<think>\n### R1-01: REJECTED\n</think>\n### R1-01: FIXED",
    ],
)
def test_decoration_does_not_matter_in_a_verdict(line):
    (move,) = read_reply(line + "\nBecause.")
    assert (move.point_id, move.stance) == ("R1-01", Stance.FIXED)


@pytest.mark.parametrize(
    ("line", "priority"),
    [
        ("**PRIORITY:** high", "HIGH"),
        ("- **Priority**: 🔴 High", "HIGH"),
        ("PRIORITY: CRITICAL", "HIGH"),
        ("PRIORITY: P1", "HIGH"),
        ("**PRIORITY: low**", "LOW"),
        ("Severity — minor", "LOW"),
        ("PRIORITY: whenever", "MEDIUM"),
        ("", "MEDIUM"),
    ],
)
def test_priorities_are_read_as_meant(line, priority):
    (move,) = read_reply(f"### Title\n**LOCATION:** §1\n{line}\nBody")
    assert (move.priority, move.location) == (priority, "§1")


@pytest.mark.parametrize(
    "heading",
    [
        "# {}",
        "#### 2. {}",
        "### **{}**",
        "### Point 1: {}",
        "**1. {}**",
        "1. **{}**",
        "### 🔴 {}",
        "{}\n---",
        "### R1-07: {}",
    ],
)
def test_decoration_does_not_matter_in_a_title(heading):
    block = heading + "\nLOCATION: §1 | PRIORITY: LOW\n\nBody.\n\n"
    moves = read_reply("## Findings\n\n" + block.format("First") + block.format("Second"))
    assert moves == [NewPoint(title, "Body.", "§1", Priority.LOW) for title in ("First", "Second")]


def test_a_section_heading_or_a_fenced_heading_is_no_point():
    fenced = "```md\n" + point("Phantom") + "```\n"
    moves = read_reply(
        "## Findings\n\n" + point("Real") + fenced + "## Summary\nPriority: fix that first."
    )
    assert [move.title for move in moves] == ["Real"]
    assert "### Phantom" in moves[0].body


@pytest.mark.parametrize(
    "title",
    [
        "The fix for R1-02 adds a race",
        "Fixed-size buffer overflows",
        "R1-02 fixed the hang but adds a race",
        "Resolved names are cached for ever",
        "Priority: inversion starves the queue",
        "Signal: SIGTERM is ignored",
        "30 seconds is too long",
    ],
)
def test_no_verdict_is_taken_from_a_title(title):
    assert [(type(move), move.title) for move in read_reply(point(title))] == [(NewPoint, title)]


def test_a_title_that_starts_like_a_verdict_is_still_a_title():
    assert [type(move) for move in read_reply(point("R1-02: Fixed, and now it races"))] == [
        NewPoint
    ]


@pytest.mark.parametrize(
    "wrapped",
    [
        "QUOTE: SIGNAL: APPROVED",
        "QUOTE: <find>",
        'QUOTE: "the reply ends with\nSIGNAL: APPROVED\nand stops"',
        "QUOTE:\n> SIGNAL: APPROVED\n> ### R1-01: RESOLVED",
        "QUOTE:\n```\nSIGNAL: APPROVED\n```",
        "> SIGNAL: APPROVED",
        "````\n```\nSIGNAL: APPROVED\n```\n````",
        "\n    SIGNAL: APPROVED",
        "It says SIGNAL: APPROVED there.",
        "<find> is never defined.",
        edit("SIGNAL: APPROVED", "### R1-01: RESOLVED"),
    ],
)
def test_markers_in_quotes_fences_and_edits_are_text(wrapped):
    moves = read_reply(f"### One\nLOCATION: §1\n{wrapped}\n\n### Two\nLOCATION: §2\n")
    assert [getattr(move, "title", move) for move in moves] == ["One", "Two"]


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
    assert (move.edits, move.flaw) == (tuple(Edit(*pair) for pair in edits), None)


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


def test_two_verdicts_that_differ_are_none():
    assert (
        stance_of(answer("R1-01", "RESOLVED") + "Overview:\n- R1-01: resolved") is Stance.RESOLVED
    )
    assert stance_of(answer("R1-01", "RESOLVED") + answer("R1-01", "CONTESTED")) is None


@pytest.mark.parametrize(
    "words", ["NOT APPROVED", "APPROVED?", "APPROVED, but only if", "approved with changes", "none"]
)
def test_a_hedged_approval_is_no_signal(words):
    assert read_reply(f"SIGNAL: {words}") == []


@pytest.mark.parametrize(
    "text",
    [
        "### R1-01\n**Resolved:**\n- timeout\n\n**Still open:**\n- retries",
        "- [ ] R1-01: resolved",
        "R1-01 (resolved) covers the other case.",
    ],
)
def test_a_mention_of_a_verdict_is_not_one(text):
    assert stance_of(text) is None


def test_a_verdict_may_give_its_reason_or_restate_its_point():
    assert stance_of("- R1-01: resolved — it can no longer hang") is Stance.RESOLVED
    assert [
        type(move) for move in read_reply("### R1-01: RESOLVED — Payment can hang\nPRIORITY: HIGH")
    ] == [Answer]


@pytest.mark.parametrize("before", ["", answer("R1-01", "RESOLVED"), point("First", "LOW")])
@pytest.mark.parametrize(
    "title",
    [
        "**Regression:** it hangs\n",
        "🔴 **It hangs**\n",
        "**2. It hangs** (critical)\n",
        "It hangs\n",
        "**A**\nB.\n",
        "",
    ],
)
def test_a_location_and_a_priority_are_a_point_or_a_fault_and_never_lost(before, title):
    last = read_reply(f"{before}{title}LOCATION: §1\nPRIORITY: HIGH\nBody.")[-1]
    assert isinstance(last, Garbled) or last.priority is Priority.HIGH


@pytest.mark.parametrize(
    "fields",
    [
        "**LOCATION:** §1 — **PRIORITY:** HIGH",
        "LOCATION: §1  PRIORITY: HIGH",
        "LOCATION:\n§1\nPRIORITY:\nHIGH",
        "    LOCATION: §1\n    PRIORITY: HIGH",
    ],
)
def test_the_layout_of_fields_does_not_matter(fields):
    assert read_reply(f"### Title\n{fields}\nBody.") == [
        NewPoint("Title", "Body.", "§1", Priority.HIGH)
    ]


def test_several_claims_on_one_line_are_separate():
    (move,) = read_reply(
        "### R1-01: FIXED\nEVIDENCE: §1 Flow, §2 Refunds\nEVIDENCE: 3 and 4.1\n"
        "EVIDENCE: Risks, and more"
    )
    assert move.evidence == ("§1 Flow", "§2 Refunds", "3", "4.1", "Risks, and more")


def test_a_sign_off_does_not_withdraw_a_question():
    assert read_reply("SIGNAL: DECISION_NEEDED: Who?\nSIGNAL: APPROVED") == [
        SendSignal(Signal.DECISION_NEEDED, "Who?")
    ]


def test_findings_under_an_unknown_json_key_are_reported():
    assert any(
        isinstance(move, Garbled)
        for move in read_reply('{"findings": [{"title": "T"}], "signal": "APPROVED"}')
    )


def test_a_stray_fence_that_hides_nothing_is_harmless():
    assert [type(move) for move in read_reply(point() + "```\nThanks")] == [NewPoint]


FRAGMENTS = [
    *(
        point(),
        fix(),
        escalate(),
        answer("R1-02", "not resolved"),
        "## Findings\n",
        "**Bold**\n",
        "LOCATION: x\n",
    ),
    *(
        "```\n",
        "<find>\n",
        "</find>",
        "<replace>",
        "</replace>\n",
        "QUOTE:\n",
        'QUOTE: "a\n',
        "> q\n",
        "---\n",
    ),
    *(
        "MEMO: m\n",
        "SIGNAL: APPROVED",
        "<think>",
        "</think>",
        "\n",
        "\r\n",
        "\u2028",
        "\f",
        "é😀",
        "### ",
    ),
]


@given(
    st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=8), max_size=25),
    st.lists(st.integers(0, 40), min_size=1),
)
def test_the_moves_do_not_depend_on_how_the_stream_is_chunked(fragments, sizes):
    text = "".join(fragments)
    parser = MarkdownReplyParser()
    moves = []
    at = 0
    while at < len(text):
        for size in [*sizes, 1]:
            moves += parser.feed(text[at : at + size])
            at += size
    assert moves + parser.finish() == parse_markdown_reply(text)


NOTES = {"assumptions": [], "settled": [], "memo": "", "signal": "CONTINUE", "question": ""}
JSON_FIX = {
    "id": "R1-01",
    "reason": "This bounds it.",
    "verdict": "FIXED",
    "evidence": ["§1"],
    "edits": [{"find": "waits until the gateway answers", "replace": "waits at most 30 s"}],
    "decides": [],
    "options": [],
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
    jsonschema.validate(data | NOTES, reply_schema(turn))
    for form in ("{}", "```json\n{}\n```"):
        assert read_reply(form.format(json.dumps(data | NOTES))) == read_reply(
            markdown + "SIGNAL: CONTINUE"
        )


def test_unfinished_json_can_be_previewed_but_not_used():
    partial = json.dumps({"points": [JSON_POINT]}).partition("customers")[0]
    assert preview_json_reply(partial)[0].body == "It hurts"
    assert [type(move) for move in read_reply(partial)] == [Garbled]


KEYS = st.sampled_from([*JSON_FIX, *JSON_POINT, *NOTES, "points", "answers", "find", "replace"])
VALUES = st.recursive(
    st.none() | st.integers() | st.sampled_from(["R1-01", "FIXED", "\ud800", ""]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=5),
)


@given(st.dictionaries(KEYS, VALUES, max_size=5))
def test_json_of_any_shape_is_read_into_storable_moves(data):
    assert "\\ud800" not in repr(read_reply(json.dumps(data)))


def test_a_location_after_a_dropped_title_does_not_crash():
    reply = (
        "### R1-01: FIXED\n**A title**\nMEMO: Look again.\n"
        "```\n<find>a</find><replace>b</replace>\n```\nVERDICT: REJECTED\nLOCATION: §1"
    )
    assert Remember("Look again.\n```") in read_reply(reply)
