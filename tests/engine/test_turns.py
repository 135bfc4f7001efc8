"""Turns move points to an outcome, through the command line, a real agent process and real git."""

import pytest

from tests.support.debates import FIXED_SPEC, RESOLVE
from tests.support.reviews import APPROVE, SPEC, answer, fix, point
from tests.support.screen import REFUNDS


def test_a_fix_is_applied_to_the_copy_proven_shown_and_confirmed(review, agent, spec):
    result = review(r1=point(), i1=fix(), r2=RESOLVE)
    assert result.code == 0
    assert result.outcome == "clean"
    assert result.statuses == {"R1-01": "resolved"}
    assert result.json["points"][0]["evidence"] == [{"location": "§1", "verdict": "changed"}]
    assert result.file("spec.md") == FIXED_SPEC
    assert spec.read_text() == SPEC
    assert "\n+The service waits at most 30 s." in agent.prompts("r2")[0]
    assert agent.calls == ["r1", "i1", "r2"]
    assert "R1-01 fixed" in result.err


def test_a_review_with_no_points_needs_an_approval(review):
    assert review(r1=APPROVE).outcome == "clean"


@pytest.mark.parametrize(
    "words", ["not resolved", "not yet accepted", "partially resolved, still open", "resolved?"]
)
def test_a_negated_verdict_leaves_the_review_unresolved(review, words):
    result = review("--rounds", 1, r1=point(), i1=fix(), r2=f"R1-01: {words}\n" + APPROVE)
    assert result.code == 1
    assert result.statuses["R1-01"] in ("contested", "addressed")


def test_silence_closes_nothing(review, agent):
    result = review(r1=point(), i1=fix(), r2=APPROVE)
    assert result.outcome == "unresolved"
    assert result.statuses == {"R1-01": "addressed"}
    assert agent.calls[-2:] == ["r2", "r2"]
    assert "got no answer" in result.json["warnings"][0]


def test_moves_by_the_wrong_role_or_on_unknown_points_are_shown_and_change_nothing(review):
    result = review("--rounds", 1, r1=point(), i1=RESOLVE + fix("R7-07") + REFUNDS)
    assert result.statuses == {"R1-01": "open"}
    assert result.file("spec.md") == SPEC
    assert len(result.json["warnings"]) == 3
    for words in ("no point R7-07", "only a reviewer may raise"):
        assert words in result.file("summary.md")


def test_a_second_contest_flags(review, agent):
    reject = answer("R1-01", "REJECTED")
    contest = answer("R1-01", "CONTESTED")
    result = review(
        "--rounds", 9, r1=point(), i1=reject, r2=contest, i2=reject, r3=contest, i3=reject
    )
    assert result.code == 3
    assert result.statuses == {"R1-01": "flagged"}
    assert agent.calls[-1] == "r3"


def test_a_new_blocker_in_every_round_stops_at_the_cap(review, agent, cli):
    replies = {}
    acceptance = ""
    for number in range(1, 6):
        replies[f"r{number}"] = acceptance + point(f"No. {number}")
        replies[f"i{number}"] = answer(f"R{number}-01", "REJECTED")
        acceptance = answer(f"R{number}-01", "ACCEPTED")
    result = review(**replies)
    assert result.code == 1
    assert result.outcome == "unresolved"
    assert result.json["round"] == 4
    assert len(agent.calls) == 7
    assert "final check" in agent.prompts("r4")[0]
    assert cli("resume", "last", "--rounds", 3, "--json").json["round"] == 4
    assert cli("resume", "last", "--rounds", 4, "--json").json["round"] == 5


def test_depends_are_resolved_to_ids(review):
    result = review("--rounds", 0, r1="### A\nPRIORITY: LOW\nDEPENDS: #2, #9, R5-05\n" + REFUNDS)
    assert result.events("issue_raised")[0]["depends"] == ["R1-02"]


def test_a_question_that_is_asked_again_raises_no_second_point(review):
    signal = "SIGNAL: DECISION_NEEDED: Who pays?"
    result = review(r1=point() + signal, i1=fix() + signal, r2=RESOLVE + signal)
    assert result.code == 3
    assert result.statuses == {"R1-01": "resolved", "R1-02": "flagged"}
    assert result.json["points"][1]["title"] == "Who pays?"


@pytest.mark.parametrize(("fail_on", "code"), [("high", 0), ("medium", 1), ("LOW", 1)])
def test_fail_on(review, fail_on, code):
    assert review("--rounds", 0, "--fail-on", fail_on, r1=point(priority="MEDIUM")).code == code
