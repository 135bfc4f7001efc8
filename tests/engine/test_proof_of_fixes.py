"""A fix counts only when the section that it names has changed, and no other fix is undone."""

import pytest

from tests.support.debates import RESOLVE
from tests.support.reviews import SPEC, answer, edit, fix, point
from tests.support.screen import REFUNDS


def test_a_fix_that_is_taken_back_is_flagged_once(review, agent, cli):
    result = review(
        r1=point("Too short", quote="5 s"),
        i1=fix(find="5 s", replace="30 s"),
        r2=RESOLVE + point("Too long", quote="30 s"),
        i2=fix("R2-01", "timeout is 30 s for", "timeout is 5 s for"),
    )
    assert result.outcome == "needs_human"
    assert result.statuses == {"R1-01": "resolved", "R2-01": "flagged"}
    assert "timeout is 30 s" in result.file("spec.md")
    assert agent.calls.count("i2") == 1
    cli("decide", "last", "R2-01", "--fix", "Go back to 5 s.")
    agent.says(i3=fix("R2-01", "30 s", "5 s"), r4=answer("R2-01", "RESOLVED"))
    result = cli("resume", "last", "--json")
    assert [entry["status"] for entry in result.json["points"][1]["thread"]].count("flagged") == 1
    # The person allowed the edit, but has not said that the first fault may stay.
    assert result.outcome == "needs_human"
    assert result.statuses == {"R1-01": "flagged", "R2-01": "resolved"}
    cli("decide", "last", "R1-01", "--dismiss")
    assert cli("show", "last", "--json").outcome == "clean"


def test_a_minor_fix_cannot_quietly_take_back_a_major_one(review):
    result = review(
        r1=point(quote="5 s") + point("Minor", "LOW"),
        i1=fix(find="5 s", replace="30 s") + fix("R1-02", "30 s", "5 s"),
        r2=RESOLVE,
    )
    assert result.statuses == {"R1-01": "resolved", "R1-02": "flagged"}
    assert "timeout is 30 s" in result.file("spec.md")


@pytest.mark.parametrize(
    ("claim", "verdicts"),
    [
        (fix(evidence="§2"), ["unchanged"]),
        (fix(evidence="§1\nEVIDENCE: §2"), ["changed", "unchanged"]),
        (fix(replace="waits   until the\ngateway answers"), ["unchanged"]),
        (fix(replace="waits   until the\ngateway answers", evidence=None), ["unchanged"]),
        (fix(find="## 1 Flow", replace="## 7 Flow", evidence="Flow"), ["unchanged"]),
        (fix(evidence="§9"), ["not_found"]),
        (fix(find=None), ["unchanged"]),
        (fix(find=None, evidence=None), []),
        (fix() + edit("no such words", "x"), []),
    ],
)
def test_an_unproven_fix_keeps_no_edit_and_cannot_be_resolved(review, agent, claim, verdicts):
    result = review(r1=point(), i1=claim, i2=claim, r2=RESOLVE, r3=RESOLVE)
    assert result.statuses == {"R1-01": "flagged"}
    assert result.file("spec.md") == SPEC
    assert [item["verdict"] for item in result.json["points"][0]["evidence"]] == verdicts
    assert agent.calls == ["r1", "i1", "i1", "i2", "i2"]
    assert "Not proven" in agent.prompts("i2")[0]


@pytest.mark.parametrize(
    ("claim", "location"),
    [
        (fix(find=" Support can see them.", replace="", evidence="§2"), "§2"),
        (
            fix(find="Nothing else is planned.", replace="Wallets come next.", evidence="Notes"),
            "Notes",
        ),
        (
            fix(find="# not a heading\nrun", replace="# not a heading\nwalk", evidence="Notes"),
            "Notes",
        ),
        (fix(evidence=None), "1 Flow"),
    ],
)
def test_deletions_unnumbered_headings_and_fenced_comments_are_proven(review, claim, location):
    result = review(r1=point(), i1=claim, r2=RESOLVE)
    assert result.statuses == {"R1-01": "resolved"}
    assert result.json["points"][0]["evidence"] == [{"location": location, "verdict": "changed"}]


def test_a_fix_with_edits_cannot_borrow_the_change_of_another(review):
    borrowed = fix("R1-02", "handled later", "handled  later", evidence="§1")
    result = review("--rounds", 1, r1=point() + REFUNDS, i1=fix() + borrowed, r2=RESOLVE)
    assert result.statuses == {"R1-01": "resolved", "R1-02": "open"}


def test_a_fix_with_no_edits_records_whose_edit_it_relies_on(review, agent):
    result = review(
        r1=point() + point("Twin"),
        i1=fix(find=None) + fix("R1-02"),
        r2=RESOLVE + answer("R1-02", "RESOLVED"),
    )
    assert result.outcome == "clean"
    assert [event["relies_on"] for event in result.events("issue_fixed")] == [["R1-02"], []]
    assert agent.prompts("r2")[0].count("\n+The service waits at most") == 2
    assert "since been edited by R1-02" in result.file("summary.md")


def test_a_contested_fix_cannot_be_claimed_again(review):
    result = review(
        "--rounds", 2, r1=point(), i1=fix(), r2=answer("R1-01", "CONTESTED"), i2=fix(find=None)
    )
    assert result.statuses == {"R1-01": "contested"}
