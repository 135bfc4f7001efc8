"""`resume` repeats only the calls that it must, and can seat another agent."""

from tests.support.debates import CONFIRMED_FIX, RESOLVE
from tests.support.panels import reviewer_flags
from tests.support.reviews import APPROVE, escalate, fix, point


def test_resume_repeats_only_the_turn_that_failed(review, agent, cli):
    failed = review(r1=point(), i1=["<<EXIT 3>>", fix()], r2=RESOLVE)
    assert failed.code == 4
    assert "exited with code 3" in failed.json["reason"]
    assert cli("resume", "last", "--json").outcome == "clean"
    assert agent.calls == ["r1", "i1", "i1", "r2"]


def test_resume_reuses_a_good_reply_whose_repair_failed(review, agent, cli):
    second = point("Second", location="§2", quote="later")
    failed = review(r1=point() + second, i1=[fix(), "<<EXIT 1>>", escalate("R1-02")], r2=RESOLVE)
    assert failed.statuses == {"R1-01": "open", "R1-02": "open"}
    assert cli("resume", "last", "--json").statuses == {"R1-01": "resolved", "R1-02": "flagged"}
    assert ["needs repair" in prompt for prompt in agent.prompts("i1")] == [False, True, True]


def test_a_saved_reply_is_not_reused_once_its_prompt_has_changed(review, agent, cli):
    review(r1=point() + point("Second"), i1=[fix(), "<<EXIT 1>>", escalate()])
    cli("decide", "last", "R1-02", "--dismiss")
    assert cli("resume", "last", "--json").statuses == {"R1-01": "flagged", "R1-02": "dismissed"}


def test_an_unreadable_reply_is_not_reused(review, agent, cli):
    review(r1=["Sorry.", "Sorry.", APPROVE])
    assert cli("resume", "last", "--json").outcome == "clean"
    assert agent.prompts("r1")[2] == agent.prompts("r1")[0]


def test_resume_with_another_agent_seats_it_in_both_roles_unless_one_was_named(cli, spec, agent):
    agent.says(**CONFIRMED_FIX)
    assert cli(spec, "--reviewer", "command:false", "--json").code == 4
    assert cli("resume", "last", "--reviewer", agent.name, "--json").outcome == "clean"
    both_named = cli(
        spec, "--reviewer", "command:false", "--implementer", "command:false", "--json"
    )
    assert both_named.code == 4
    assert "implementer" in cli("resume", "last", "--reviewer", agent.name, "--json").json["reason"]


def test_resume_can_change_the_agents_but_not_the_seats(cli, spec, new_agent):
    good = new_agent("good", r1=APPROVE)
    bad = new_agent("bad")
    better = new_agent("better", r1=APPROVE)
    cli(spec, *reviewer_flags(good, bad))
    for flags in (reviewer_flags(better), ["--pattern", "sequence"], ["--lens", "security"]):
        assert cli("resume", "last", *flags).code == 2
    assert cli("resume", "last", *reviewer_flags(good, better), "--json").outcome == "clean"
    assert good.calls == ["r1"]
