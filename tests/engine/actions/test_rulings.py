"""A person's ruling is one commit, reaches both agents, and cannot be rejected."""

import pytest

from drafthouse_tui.debate.vocabulary import Decision
from drafthouse_tui.engine.actions import person
from drafthouse_tui.errors import InputError
from tests.support.debates import RESOLVE
from tests.support.records import statuses
from tests.support.reviews import answer, escalate, fix, point
from tests.support.screen import REFUNDS, TIMEOUT


def test_a_ruling_reaches_both_agents_earns_a_turn_and_cannot_be_rejected(review, agent, cli):
    assert review("--rounds", 1, r1=point() + REFUNDS, i1=escalate() + escalate("R1-02")).code == 3
    assert cli("decide", "last", "r1-1", "--option", 2).code == 0
    assert cli("decide", "last", "R1-02", "--dismiss", "Finance owns it.").code == 0
    agent.says(
        i2=[answer("R1-01", "REJECTED") + escalate("R1-02"), fix()],
        r3=RESOLVE + answer("R1-02", "CONTESTED"),
    )
    result = cli("resume", "last", "--json")
    assert result.code == 0
    assert result.statuses == {"R1-01": "resolved", "R1-02": "dismissed"}
    for turn in ("i2", "r3"):
        rulings = agent.prompts(turn)[0].partition("# Rulings by the person")[2]
        assert "must be fixed.\n> Hold for review" in rulings
        assert "Finance owns it." in rulings
    assert "cannot be rejected" in agent.prompts("i2")[1]


def test_a_batch_is_one_commit_or_none(reviewed):
    record = reviewed("--rounds", 0, r1=point() + TIMEOUT)
    with pytest.raises(InputError):
        person.rule(record, ["R1-01", "R9-09"], Decision.DEFER)
    person.rule(record, ["R1-01", "R1-02"], Decision.DEFER)
    assert len(record.steps) == 3
    assert statuses(record) == ["deferred"] * 2
