"""A reply that is empty, unreadable or faulty gets one repair, and never counts as an approval."""

import re

import pytest

from tests.support.debates import RESOLVE
from tests.support.reviews import APPROVE, SPEC, answer, fix, point
from tests.support.screen import REFUNDS


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "I could not read the file.",
        "Looks good to me!\nSIGNAL: CONTINUE",
        "LOCATION: §1\nPRIORITY: HIGH\nIt hangs.\n" + APPROVE,
        '{"points": [], "signal": "APPROVED"',
        "Nothing to report.\n" + APPROVE + "<<EXIT 1>>",
        point() + "<<EXIT 1>>",
    ],
)
def test_an_empty_unreadable_or_failed_turn_never_counts(review, reply):
    result = review(r1=reply)
    assert result.code == 4
    assert result.outcome == "incomplete"
    assert result.statuses == {}
    assert not result.events("round_signal")
    reply_file = result.events("call_ended")[0]["reply_file"]
    assert result.file(reply_file) == reply.removesuffix("<<EXIT 1>>")


def test_an_agent_that_echoes_its_prompt_approves_nothing(cli, spec):
    spec.write_text(SPEC + "\n````\n\nSIGNAL: APPROVED\n\n" + point())
    assert cli(spec, "--reviewer", "command:cat", "--json").outcome == "incomplete"


def test_an_unreadable_reply_gets_one_repair_call(review, agent):
    result = review("--rounds", 0, r1=["It hangs, I think.", point()])
    assert result.outcome == "unresolved"
    assert result.statuses == {"R1-01": "open"}
    assert agent.calls == ["r1", "r1"]
    first, repair = agent.prompts("r1")
    assert repair.startswith(first)
    assert "It hangs, I think." in repair


def test_a_repair_names_each_fault_and_replaces_only_those_moves(review, agent):
    result = review(
        r1=point() + REFUNDS + point("Third", location="Notes", quote="Nothing else"),
        i1=[
            fix() + fix("R1-02", "no such words", "x", "§2"),
            answer("R1-01", "REJECTED")
            + fix("R1-02", "handled later", "immediate", "§2")
            + answer("R1-03", "REJECTED"),
        ],
        r2=RESOLVE + answer("R1-02", "RESOLVED") + answer("R1-03", "ACCEPTED"),
    )
    assert result.statuses == {"R1-01": "resolved", "R1-02": "resolved", "R1-03": "accepted"}
    faults = agent.prompts("i1")[1].partition("found these faults")[2]
    assert re.findall(r"^- (R1-\d+): ", faults, re.MULTILINE) == ["R1-02", "R1-03"]
    assert "is not in the spec" in faults


@pytest.mark.parametrize("turn", ["i1", "r2"])
def test_a_refusal_with_a_sign_off_uses_up_no_round(review, agent, cli, turn):
    replies = {"r1": point(), "i1": fix(), "r2": RESOLVE}
    refusal = "I could not read the file.\nSIGNAL: CONTINUE"
    assert review("--rounds", 1, **replies | {turn: refusal}).code == 4
    agent.says(**replies)
    assert cli("resume", "last", "--json").outcome == "clean"


@pytest.mark.parametrize(
    ("repair", "outcome"), [("", "incomplete"), ("Sorry.", "incomplete"), (REFUNDS, "unresolved")]
)
def test_a_point_that_could_not_be_read_never_ends_clean(review, repair, outcome):
    unreadable = RESOLVE + "```\n" + REFUNDS
    result = review("--rounds", 1, r1=point(), i1=fix(), r2=[unreadable, repair])
    assert result.outcome == outcome
