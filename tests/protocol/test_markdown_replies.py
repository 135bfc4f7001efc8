"""Checks how points and their fields are read from Markdown, well and badly written."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from drafthouse_tui.debate.vocabulary import Priority, Scope, Signal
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
from drafthouse_tui.protocol.parsing.parser import MarkdownReplyParser, parse_scanned_reply
from drafthouse_tui.protocol.parsing.scanner import scan
from drafthouse_tui.protocol.replies import read_reply
from drafthouse_tui.spec.editing.edits import Edit
from tests.support.reviews import answer, edit, escalate, fix, point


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
    assert move.priority == priority
    assert move.location == "§1"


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


def test_a_stray_fence_that_hides_nothing_is_harmless():
    assert [type(move) for move in read_reply(point() + "```\nThanks")] == [NewPoint]


FRAGMENTS = [
    point(),
    fix(),
    escalate(),
    answer("R1-02", "not resolved"),
    "## Findings\n",
    "**Bold**\n",
    "LOCATION: x\n",
    "```\n",
    "<find>\n",
    "</find>",
    "<replace>",
    "</replace>\n",
    "QUOTE:\n",
    'QUOTE: "a\n',
    "> q\n",
    "---\n",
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
]


@given(
    st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=8), max_size=25),
    st.lists(st.integers(0, 40), min_size=1),
)
def test_the_moves_do_not_depend_on_how_the_stream_is_chunked(fragments, sizes):
    text = "".join(fragments)
    parser = MarkdownReplyParser()
    moves = []
    offset = 0
    while offset < len(text):
        for size in [*sizes, 1]:
            moves += parser.feed(text[offset : offset + size])
            offset += size
    assert moves + parser.finish() == parse_scanned_reply(scan(text))


def test_a_location_after_a_dropped_title_does_not_crash():
    reply = (
        "### R1-01: FIXED\n**A title**\nMEMO: Look again.\n"
        "```\n<find>a</find><replace>b</replace>\n```\nVERDICT: REJECTED\nLOCATION: §1"
    )
    assert Remember("Look again.\n```") in read_reply(reply)
