"""A sequence, a supervisor or a replaced strategy decides whose turn is next."""

import asyncio
import json
from contextlib import closing
from dataclasses import replace

from drafthouse_tui.debate.strategies import STANDARD, Reasoned
from drafthouse_tui.engine.review import Review
from drafthouse_tui.engine.run.runner import Runner
from tests.support.panels import reviewer_flags
from tests.support.reviews import answer, escalate, fix, point
from tests.support.screen import REFUNDS, new_record


def test_a_sequence_tells_each_lens_of_the_earlier_findings(cli, spec, agent, tmp_path):
    (tmp_path / "money.md").write_text("Follow the money.")
    agent.says(r1=[point(), REFUNDS], i1=fix() + escalate("R1-02"), r2=answer("R1-01", "RESOLVED"))
    lenses = ["--lens", "Failure modes", "--lens", "money.md"]
    result = cli(spec, *reviewer_flags(agent), "--pattern", "sequence", *lenses, "--json")
    first, second = agent.prompts("r1")
    assert "Break each step" in first
    assert "Follow the money" not in first
    assert "Found before you" not in first
    for words in ("Follow the money", "A payment can hang", "> It hurts customers."):
        assert words in second
    assert [seat["lenses"] for seat in result.json["reviewers"]] == [["failure-modes"], ["money"]]
    assert result.statuses == {"R1-01": "resolved", "R1-02": "flagged"}


def test_a_supervisor_orders_the_turns_and_says_why(cli, spec, new_agent):
    one = new_agent("one", i1=fix(), r2=[REFUNDS], i2=escalate("R2-01"))
    two = new_agent("two", r1=point(), r2=answer("R1-01", "RESOLVED"))
    boss = new_agent(
        "boss",
        s1=[
            "Risk first.\nOUTCOME: reviewer 2",
            "Fix it now.\nOUTCOME: IMPLEMENTER",
            "OUTCOME: NOBODY",
        ],
    )
    result = cli(spec, *reviewer_flags(one, two), "--supervisor", boss.name, "--json")
    turns = [
        (call["role"], call["seat"]) for call in result.json["calls"] if call["purpose"] == "turn"
    ]
    assert turns == [
        ("reviewer", 2),
        ("implementer", None),
        ("reviewer", 1),
        ("reviewer", 2),
        ("implementer", None),
    ]
    routes = [(event["next_seat"], event["fallback"]) for event in result.events("turn_routed")]
    assert routes == [(2, False), (None, False), (1, True)]
    for words in ("chose it: Risk first.", "The fixed order stood in"):
        assert words in result.file("ledger.jsonl")
    assert "REVIEWER-1" in boss.prompts("s1")[0]
    assert "waits until" not in boss.prompts("s1")[0]
    assert result.statuses == {"R1-01": "resolved", "R2-01": "flagged"}


async def test_a_strategy_can_be_replaced_and_its_reason_is_on_record(spec, agent):
    agent.says(r1=point())

    def admit(state, _):
        return Reasoned(not state.points, "One reading is enough.")

    with closing(new_record(spec, agent.name)) as record:
        review = Review(record)
        await Runner(review, lambda notice: None, strategies=replace(STANDARD, admit=admit)).run()
        await asyncio.to_thread(review.finish)
    operations = (record.folder / ".git/drafthouse-operations.jsonl").read_text()
    log = [json.loads(line) for line in operations.splitlines()]
    assert agent.calls == ["r1"]
    assert log[-1]["stage"] == "end"
    assert log[-1]["reason"] == "One reading is enough."


def test_one_reviewers_flag_does_not_swallow_anothers_question(cli, spec, new_agent):
    one = new_agent("One", r1="SIGNAL: DECISION_NEEDED: One?")
    two = new_agent("Two", r1="SIGNAL: DECISION_NEEDED: Two?")
    result = cli(spec, *reviewer_flags(one, two), "--pattern", "sequence", "--json")
    assert [point["title"] for point in result.json["points"]] == ["One?", "Two?"]
