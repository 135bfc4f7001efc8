"""Checks that a verdict or a signal is read however it is decorated, but never if it is hedged."""

import pytest

from drafthouse_tui.debate.vocabulary import Signal
from drafthouse_tui.protocol.moves import (
    Answer,
    NewPoint,
    SendSignal,
    Stance,
)
from drafthouse_tui.protocol.replies import read_reply
from tests.support.reviews import answer, point


def stance_of(text):
    return next((move.stance for move in read_reply(text) if isinstance(move, Answer)), None)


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
    assert move.point_id == "R1-01"
    assert move.stance == Stance.FIXED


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
    moves = read_reply(point("R1-02: Fixed, and now it races"))
    assert [type(move) for move in moves] == [NewPoint]


def test_two_verdicts_that_differ_are_none():
    repeated = answer("R1-01", "RESOLVED") + "Overview:\n- R1-01: resolved"
    assert stance_of(repeated) is Stance.RESOLVED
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
    moves = read_reply("### R1-01: RESOLVED — Payment can hang\nPRIORITY: HIGH")
    assert [type(move) for move in moves] == [Answer]


def test_a_sign_off_does_not_withdraw_a_question():
    assert read_reply("SIGNAL: DECISION_NEEDED: Who?\nSIGNAL: APPROVED") == [
        SendSignal(Signal.DECISION_NEEDED, "Who?")
    ]
