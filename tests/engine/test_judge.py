"""The judge advises and may end a debate. It never rules, and never makes anything clean."""

import pytest

from tests.support.reviews import answer, escalate, fix, point
from tests.support.screen import REFUNDS

QUARREL = {
    "r1": point(),
    "i1": answer("R1-01", "REJECTED", "It is rare."),
    "r2": answer("R1-01", "CONTESTED", "It is common."),
}
MENDED = {"i2": fix(), "r3": answer("R1-01", "RESOLVED")}
CONVERGED = "They repeat themselves.\nOUTCOME: CONVERGED"


def test_converged_stops_the_debate_and_closes_nothing(review, new_agent, agent, cli):
    result = review("--judge", new_agent("judge", j2=CONVERGED).name, **QUARREL, **MENDED)
    assert result.code == 1
    assert result.statuses == {"R1-01": "contested"}
    assert agent.calls == ["r1", "i1", "r2"]
    assert result.json["converged"] == "They repeat themselves."
    assert result.json["progress"] == "deadlocked"
    assert "closes nothing" in result.json["reason"]
    assert cli("resume", "last", "--json").outcome == "unresolved"
    assert cli("resume", "last", "--rounds", 4, "--json").outcome == "clean"


def test_a_ruling_is_carried_out_even_after_the_judge_has_ended_the_debate(review, new_agent, cli):
    review("--judge", new_agent("judge", j2=CONVERGED).name, **QUARREL, **MENDED)
    cli("decide", "last", "R1-01", "--fix", "Bound it.")
    assert cli("resume", "last", "--json").outcome == "clean"


@pytest.mark.parametrize(
    "verdict",
    [CONVERGED + "<<EXIT 1>>", "", "Done.\nOUTCOME: not converged", "More.\nOUTCOME: CONTINUE"],
)
def test_any_other_verdict_ends_nothing(review, new_agent, verdict):
    judge = new_agent("judge", j2=verdict)
    result = review("--judge", judge.name, **QUARREL, **MENDED)
    assert result.outcome == "clean"
    assert result.json["converged"] is None
    assert judge.calls == ["j2"]


@pytest.mark.parametrize(
    ("says", "advice", "option"),
    [
        ("Safer.\nOUTCOME: <<PICK Hold for review>>", "option", "Hold for review"),
        ("The first is best.\nOUTCOME: A", "split", ""),
        (["Safer.\nOUTCOME: A", "I cannot say."], "no_verdict", ""),
    ],
)
def test_a_recommendation_must_hold_in_both_orders(
    review, new_agent, cli, agent, says, advice, option
):
    judge = new_agent("judge", j1=says)
    result = review("--judge", judge.name, r1=point(), i1=escalate(), **MENDED)
    (flagged,) = result.json["points"]
    assert flagged["status"] == "flagged"
    assert flagged["recommendation"]["advice"] == advice
    assert flagged["recommendation"]["option"] == option
    cli("resume", "last")
    one, other = (prompt.partition("# Your task")[2] for prompt in judge.prompts("j1"))
    assert one.index("Refund at") < one.index("Hold for")
    assert not (other.index("Refund at") < other.index("Hold for"))
    for name in ("reviewer", "implementer", "recommended", "command:"):
        assert name not in one.lower()
    cli("decide", "last", "R1-01", "--option", 1)
    assert cli("resume", "last", "--json").outcome == "clean"
    assert "Safer" not in agent.prompts("i2")[0]


def test_with_no_options_the_two_sides_are_weighed(review, new_agent):
    judge = new_agent(
        "judge", j2="On.\nOUTCOME: CONTINUE", j3="It is.\nOUTCOME: <<PICK It is common>>"
    )
    result = review("--judge", judge.name, **QUARREL, i2=QUARREL["i1"], r3=QUARREL["r2"])
    assert result.outcome == "needs_human"
    assert result.json["points"][0]["recommendation"]["advice"] == "fix"


def test_the_judge_is_held_to_the_budget(seats, server):
    server.queue(point(), escalate())
    flags = seats.prepare("anthropic")
    one_call = seats.cli(seats.spec, *flags, "--rounds", 0, "--json").json["usage"]["cost_usd"]
    budget = one_call * 1.5
    flags = ["--rounds", 1, "--judge", "anthropic", "--budget", f"{budget:.6f}"]
    result = seats.cli("resume", "last", *flags, "--json")
    assert result.outcome == "needs_human"
    assert len(server.requests) == 2


@pytest.mark.parametrize(
    ("replies", "progress"),
    [
        ({"r1": point() + REFUNDS}, "progressing"),
        (
            {
                "r1": point() + REFUNDS,
                "i1": fix() + fix("R1-02", "later", "soon", "§2"),
                "r2": answer("R1-01", "RESOLVED") + answer("R1-02", "CONTESTED"),
            },
            "converging",
        ),
        (QUARREL, "deadlocked"),
        (QUARREL | MENDED, "done"),
    ],
)
def test_progress_needs_no_model(review, replies, progress):
    assert review(**replies).json["progress"] == progress


def test_the_judge_cannot_end_a_debate_over_a_ruling(review, new_agent, cli, agent):
    judge = new_agent("judge", **dict.fromkeys(["j1", "j2", "j3"], CONVERGED))
    review(
        "--judge",
        judge.name,
        r1=point(),
        i1=escalate(),
        i2=answer("R1-01", "REJECTED"),
        i3=fix(),
        r4=MENDED["r3"],
    )
    cli("decide", "last", "R1-01", "--option", 1)
    assert cli("resume", "last", "--json").outcome == "clean"


def test_a_judge_that_always_picks_the_middle_one_is_split(review, new_agent):
    three = escalate().replace("Which", "OPTION: A third\nWhich")
    result = review(
        "--judge", new_agent("judge", j1="Middling.\nOUTCOME: B").name, r1=point(), i1=three
    )
    assert result.json["points"][0]["recommendation"]["advice"] == "split"
